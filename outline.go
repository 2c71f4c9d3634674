package assay

import (
	"context"
	"fmt"

	"github.com/assay-scan/assay/internal/nn/hub"
	"github.com/assay-scan/assay/internal/nn/tokenizer"
)

// Functions lists the functions of each of the plan's files as [Plan.Embed] does, but needs no model and gives no vectors.
// The only error is ctx's.
func (p *Plan) Functions(ctx context.Context) (files []Embedded, err error) {
	for _, read := range p.functionReaders() {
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
func NewTokenizer(ctx context.Context, model string) (*Tokenizer, error) {
	t := &Tokenizer{}
	files, err := hub.FromEnvironment(nil).Find(ctx, model)
	if err == nil {
		t.vocabulary, err = tokenizer.Load(files)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load the tokenizer of %s: %w", model, err)
	}
	return t, nil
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
