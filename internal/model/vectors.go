package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/hub"
)

// LoadEncoder reads an encoder from a folder, or by name from the Hugging Face hub.
// If progress is not nil, it is told of each download.
func LoadEncoder(ctx context.Context, name string, progress func(file string, done, total int64)) (encoder *bert.Model, err error) {
	files, err := hub.FromEnvironment(progress).Find(ctx, name)
	if err == nil {
		encoder, err = bert.Load(files)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load the model %s: %w", name, err)
	}
	return encoder, nil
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
