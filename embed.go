package assay

import (
	"cmp"
	"context"

	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/kernel"
)

// EmbedOptions configures an Embedder.
type EmbedOptions struct {
	// Model is a folder, or a name on the Hugging Face hub such as "owner/model" or "owner/model@revision".
	// The default is the built-in one.
	Model string
	// Pool makes one vector of a function's tokens: "mean" (the default), "cls" or "max".
	Pool string
	// Precision is that of the matrix products: "int8" (the default), "int16", "bf16" or "fp32".
	Precision string
	// Workers is how many cores are used. The default is all.
	Workers int
	// Downloading, if set, is told how each download advances. The total is 0 if it is not known.
	Downloading func(file string, done, total int64)
}

// Embedder turns functions into vectors. It remembers those that it has met, and is safe for concurrent use.
type Embedder struct {
	encoder *bert.Embedder
	view    passage.View // that of its training, if assay trained it
}

// Function is a function, a constructor, a modifier or an event, with its vector.
// Its JSON is a line of "assay embed".
type Function = model.Function

// Embedded holds the functions of one file. Unless Status is [OK], Diagnostics says why some may be missing.
type Embedded struct {
	File        string
	Status      Status
	Functions   []Function
	Diagnostics []Diagnostic
}

// NewEmbedder loads a BERT, DistilBERT or RoBERTa model, downloading it if need be.
func NewEmbedder(ctx context.Context, options EmbedOptions) (*Embedder, error) {
	pooling, err := nn.ParsePooling(cmp.Or(options.Pool, "mean"))
	if err != nil {
		return nil, err
	}
	format, err := kernel.ParseFormat(cmp.Or(options.Precision, "int8"))
	if err != nil {
		return nil, err
	}
	source, err := model.Find(ctx, options.Model, options.Downloading)
	if err != nil {
		return nil, err
	}
	loaded, err := source.Load()
	if err != nil {
		return nil, err
	}
	return &Embedder{bert.NewEmbedder(loaded.Encoder, pooling, format, max(options.Workers, 0)), loaded.View}, nil
}

// Embed returns the functions of each file that [Scanner.Scan] would report by default. The only error is ctx's.
// To choose the files, or to get those of a large input as they come, use [Plan.Embed].
func (e *Embedder) Embed(ctx context.Context, inputs ...Input) (files []Embedded, err error) {
	scanner, err := New(Options{NoModel: true})
	if err != nil {
		return nil, err
	}
	plan, err := scanner.Plan(ctx, inputs...)
	if err != nil {
		return nil, err
	}
	err = plan.Embed(ctx, e, func(file Embedded) error {
		files = append(files, file)
		return nil
	})
	return files, err
}

// textPerWorker is how much code is gathered before it is encoded: enough to keep each core equally busy.
const textPerWorker = 32 << 10

// Embed hands the functions of each of the plan's files to emit, on the calling goroutine and in
// the order of [Plan.Run]. It stops at the first error of emit or ctx.
func (p *Plan) Embed(ctx context.Context, e *Embedder, emit func(Embedded) error) error {
	readers := p.functionReaders(e.view)
	for len(readers) > 0 {
		var files []Embedded
		var functions [][]Function
		for size := 0; len(readers) > 0 && size < textPerWorker*p.scanner.input.Workers; readers = readers[1:] {
			file := readers[0]()
			files, functions = append(files, file), append(functions, file.Functions)
			for _, f := range file.Functions {
				size += len(f.Text)
			}
		}
		if err := cmp.Or(ctx.Err(), model.Embed(ctx, e.encoder, functions...)); err != nil {
			return err
		}
		for _, file := range files {
			if err := emit(file); err != nil {
				return err
			}
		}
	}
	return nil
}
