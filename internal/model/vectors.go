package model

import (
	"context"
	"slices"

	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// Function is a function, a constructor, a modifier or an event, as an encoder reads it.
type Function struct {
	passage.Passage
	Vector []float32 `json:"vector"`
}

// Functions lists those of a file in source order, with or without a body, and as yet without vectors.
// Their texts are written for an encoder that was trained on a view, which may be empty.
func Functions(tree *syntax.File, view passage.View) []Function {
	var all []Function
	for _, p := range passage.Declared(tree, view.Condensed()) {
		all = append(all, Function{Passage: p})
	}
	return all
}

// Embed gives each function its vector. The functions of several files are best given together, to fill all cores.
func Embed(ctx context.Context, embedder *bert.Embedder, files ...[]Function) error {
	var texts []string
	for _, functions := range files {
		for _, f := range functions {
			texts = append(texts, f.Text)
		}
	}
	vectors, err := embedder.Texts(ctx, texts)
	if err != nil {
		return err
	}
	for _, functions := range files {
		for i := range functions {
			functions[i].Vector, vectors = slices.Clone(vectors[0]), vectors[1:]
		}
	}
	return nil
}
