package assay

import (
	"context"
	"fmt"

	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/nn/tokenizer"
)

// Functions lists the functions of each of the plan's files as [Plan.Embed] does, but needs no model and gives no vectors.
// The only error is ctx's.
func (p *Plan) Functions(ctx context.Context) (files []Embedded, err error) {
	for _, read := range p.functionReaders(passage.Functions) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		files = append(files, read())
	}
	return files, nil
}

// Tokenizer cuts text into the tokens that a model reads. It is safe for concurrent use.
type Tokenizer struct{ vocabulary *tokenizer.Tokenizer }

// NewTokenizer loads the tokenizer of a model, named as in [EmbedOptions].
func NewTokenizer(ctx context.Context, name string) (*Tokenizer, error) {
	source, err := model.Find(ctx, name, nil)
	if err != nil {
		return nil, err
	}
	vocabulary, err := tokenizer.Load(source.Files)
	if err != nil {
		return nil, fmt.Errorf("cannot load the tokenizer of %s: %w", name, err)
	}
	return &Tokenizer{vocabulary}, nil
}

// Tokenize returns the IDs of a text's tokens and their spellings, without the markers of its start and end.
func (t *Tokenizer) Tokenize(text string) (ids []int32, tokens []string) {
	ids = append([]int32{}, t.vocabulary.Encode(text)...)
	tokens = make([]string, len(ids))
	for index, id := range ids {
		tokens[index] = t.vocabulary.Token(id)
	}
	return ids, tokens
}
