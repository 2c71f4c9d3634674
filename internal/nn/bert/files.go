package bert

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/assay-scan/assay/internal/nn/tokenizer"
	"github.com/assay-scan/assay/internal/nn/weights"
	"github.com/assay-scan/assay/internal/parallel"
)

const weightsFile = "model.safetensors"

// Load reads a model as transformers saves it. Heads other than that for masked words are left out.
func Load(folder fs.FS) (*Model, error) {
	// The weights come last, so that a model that cannot be used is not downloaded.
	c, err := readConfig(folder)
	if err != nil {
		return nil, err
	}
	t, err := tokenizer.Load(folder)
	if err != nil {
		return nil, err
	}
	if t.Size() > c.Vocabulary {
		return nil, fmt.Errorf("the tokenizer does not match config.json: it has %d tokens, and the encoder %d", t.Size(), c.Vocabulary)
	}
	file, err := weights.Open(folder, weightsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, whyNoWeights(folder, err)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if 2*c.matrixWeights() > float64(file.Size()) {
		return nil, fmt.Errorf("%s does not match config.json: it is too small for %.0f weights", weightsFile, c.matrixWeights())
	}
	m := allocate(c, t)
	return m, m.read(file)
}

func whyNoWeights(folder fs.FS, missing error) error {
	const remedy = "load it in transformers and call save_pretrained, which writes " + weightsFile
	if _, err := fs.Stat(folder, "pytorch_model.bin"); err == nil {
		return errors.New("its weights are only in pytorch_model.bin, a pickle, which can run code and is not read: " + remedy)
	}
	if _, err := fs.Stat(folder, weightsFile+".index.json"); err == nil {
		return errors.New("its weights are split into shards, which are not read: " + remedy + " if max_shard_size allows")
	}
	return fmt.Errorf("it has no weights: %w", missing)
}

var oldNames = strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta")

func (m *Model) read(file *weights.File) error {
	n, prefix := namings[m.Config.Family], m.prefix()
	if file.Has(wordsName) {
		prefix = ""
	}
	if file.Has(fmt.Sprint(prefix, n.layer, len(m.layers), ".", n.merge, ".weight")) {
		return fmt.Errorf("%s does not match config.json: it has more layers than %d", weightsFile, len(m.layers))
	}
	if file.Has(n.transform+".weight") && file.Has(n.decoderBias) {
		m.allocateHead()
	}
	tensors := m.tensors(prefix)
	failures := make([]error, len(tensors))
	parallel.Each(len(tensors), runtime.GOMAXPROCS(0), func(i int) {
		t := tensors[i]
		if old := oldNames.Replace(t.Name); file.Has(old) {
			t.Name = old
		}
		failures[i] = file.Read(t)
	})
	return cmp.Or(failures...)
}

// prefix stands before the encoder's names in a file that also has a head.
func (m *Model) prefix() string { return string(m.Config.Family) + "." }

// Save writes the model and its tokenizer to a folder, for Load and for transformers.
func (m *Model) Save(folder string, encoding weights.Encoding) error {
	prefix, class := "", "Model"
	if m.head != nil {
		prefix, class = m.prefix(), "ForMaskedLM"
	}
	config := map[string]any{}
	maps.Copy(config, m.Config.others)
	maps.Copy(config, m.Config.fields())
	config["architectures"] = []string{namings[m.Config.Family].class + class}
	// The type to compute in, whatever the file holds. transformers renamed the key.
	config["dtype"] = "float32"
	delete(config, "torch_dtype")
	if err := weights.Write(filepath.Join(folder, weightsFile), m.tensors(prefix), map[string]string{"format": "pt"}, encoding); err != nil {
		return err
	}
	return errors.Join(
		m.Tokenizer.Save(folder, m.Config.MaxLength()),
		weights.WriteJSON(filepath.Join(folder, "config.json"), config),
	)
}
