package bert_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/nntest"
	"github.com/assay-scan/assay/internal/nn/weights"
)

func TestSaveAndLoad(t *testing.T) {
	for _, family := range nntest.Families {
		want := nntest.Model(family)
		wantParams := nntest.Must(want.MaskedLM(nil)).Params()
		for encoding, share := range map[weights.Encoding]float64{weights.Float32: 0, weights.Float16: 1e-3} {
			folder := t.TempDir()
			if err := want.Save(folder, encoding); err != nil {
				t.Fatal(err)
			}
			for i, w := range nntest.Must(nntest.Must(bert.Load(os.DirFS(folder))).MaskedLM(nil)).Params() {
				nntest.Near(t, fmt.Sprint(family, " weight ", i), w.Data, wantParams[i].Data, share)
			}
		}
	}
}

func TestAnEncoderWithoutAHeadIsSavedAndGetsOne(t *testing.T) {
	tiny, folder := nntest.Model(bert.BERT), t.TempDir()
	tiny.Config.Tied = false
	bare := nntest.Must(bert.New(tiny.Config, tiny.Tokenizer, nntest.Random()))
	if err := bare.Save(folder, weights.Float32); err != nil {
		t.Fatal(err)
	}
	loaded := nntest.Must(bert.Load(os.DirFS(folder)))
	nntest.Near(t, "the word vectors", loaded.Params()[0].Data, bare.Params()[0].Data, 0)
	if extra := len(nntest.Must(loaded.MaskedLM(nntest.Random())).Params()) - len(bare.Params()); extra != 6 {
		t.Errorf("the head has %d parameters, want 6", extra)
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	const config, tensors = "config.json", "model.safetensors"
	type files = fstest.MapFS
	replace := func(name, old, replacement string) func(files) {
		return func(f files) { f[name].Data = bytes.ReplaceAll(f[name].Data, []byte(old), []byte(replacement)) }
	}
	cut := func(size int) func(files) { return func(f files) { f[tensors].Data = f[tensors].Data[:size] } }
	rename := func(to string) func(files) { return func(f files) { f[to] = f[tensors]; delete(f, tensors) } }
	folder := nntest.Folder(t, bert.BERT)
	for _, c := range []struct {
		want   string // empty if it loads
		damage func(files)
	}{
		{"", func(f files) { f[config].Data = append([]byte("\xef\xbb\xbf"), f[config].Data...) }},
		{"", replace(tensors, `LayerNorm.weight"`, `LayerNorm.gamma" `)},
		{"model.safetensors is truncated: it has 0 bytes", cut(0)},
		{"model.safetensors is truncated: it has 100 bytes", cut(100)},
		{"model.safetensors is truncated: it has 50000 bytes", cut(50000)},
		{"Git LFS pointer", func(f files) { f[tensors].Data = []byte("version https://git-lfs.github.com/spec/v1\n") }},
		{"not a safetensors file", func(f files) { f[tensors].Data = []byte("<!DOCTYPE html>") }},
		{"damaged header", replace(tensors, `"dtype"`, `"dtypo"`)},
		{"holds I32 values", replace(tensors, `"F32"`, `"I32"`)},
		{"not finite", func(f files) { copy(f[tensors].Data[len(f[tensors].Data)-4:], "\xff\xff\xff\xff") }},
		{"pytorch_model.bin, a pickle", rename("pytorch_model.bin")},
		{"shards", rename("model.safetensors.index.json")},
		{"it has no weights", rename("other")},
		{`(model_type) "gpt2" is not supported`, replace(config, `"bert"`, `"gpt2"`)},
		{"sets hidden_act to relu", replace(config, `"dtype"`, `"hidden_act": "relu", "dtype"`)},
		{"sets is_decoder to [1]", replace(config, `"dtype"`, `"is_decoder": [1], "dtype"`)},
		{"has shape [48 32], but the model needs [64 32]", replace(config, `"intermediate_size": 48`, `"intermediate_size": 64`)},
		{"layer.2.attention.self.query.weight is missing", replace(config, `"num_hidden_layers": 2`, `"num_hidden_layers": 3`)},
		{"more layers than 1", replace(config, `"num_hidden_layers": 2`, `"num_hidden_layers": 1`)},
		{"too small for", replace(config, `"hidden_size": 32`, `"hidden_size": 2000000000`)},
		{"not a multiple of its 5 heads", replace(config, `"num_attention_heads": 2`, `"num_attention_heads": 5`)},
		{"wrong kind of value", replace(config, `"hidden_size": 32`, `"hidden_size": "32"`)},
		{"the tokenizer does not match", replace(config, `"vocab_size": `, `"vocab_size": 9, "was": `)},
		{"config.json is not valid", replace(config, `}`, ``)},
		{"there is no tokenizer", func(f files) { delete(f, "tokenizer.json") }},
	} {
		f := files{}
		for _, name := range []string{config, tensors, "tokenizer.json"} {
			f[name] = &fstest.MapFile{Data: nntest.Must(os.ReadFile(filepath.Join(folder, name)))}
		}
		c.damage(f)
		if _, err := bert.Load(f); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
