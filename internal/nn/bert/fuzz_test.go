package bert_test

import (
	"encoding/binary"
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/nntest"
)

// FuzzLoad damages a model's configuration and the header of its weights. What still loads must run.
func FuzzLoad(f *testing.F) {
	folder := os.DirFS(nntest.Folder(f, bert.BERT))
	read := func(name string) []byte { return nntest.Must(fs.ReadFile(folder, name)) }
	words, stored := read("tokenizer.json"), read("model.safetensors")
	end := 8 + binary.LittleEndian.Uint64(stored)
	f.Add(read("config.json"), stored[8:end], int64(0), uint16(0))
	f.Fuzz(func(t *testing.T, config, header []byte, misstated int64, cut uint16) {
		weights := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(int64(len(header))+misstated)), header, stored[end:])
		model, err := bert.Load(fstest.MapFS{
			"config.json": {Data: config}, "tokenizer.json": {Data: words},
			"model.safetensors": {Data: weights[:max(len(weights)-int(cut), 0)]},
		})
		if err != nil {
			return
		}
		vectors, err := bert.NewEmbedder(model, nn.MeanPooling, kernel.FP32, 1).Texts(t.Context(), nntest.Texts[:1])
		if err != nil || len(vectors[0]) != model.Config.Width {
			t.Fatalf("got %v, %v", vectors, err)
		}
	})
}
