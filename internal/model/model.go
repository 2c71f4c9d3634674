// Package model turns contracts into vectors and scores, with an encoder and the heads that read its vectors.
package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/hub"
	"github.com/assay-scan/assay/internal/nn/weights"
)

const (
	// formatVersion covers the files, and the way in which each view writes its texts.
	formatVersion = 1
	// ManifestFile is what tells a folder that assay trained from a bare encoder.
	ManifestFile = "assay.json"
	headsFile    = "heads.safetensors"
)

//go:embed builtin/*.json builtin/*.safetensors
var builtin embed.FS

// Manifest says how a model reads and what it predicts. A bare encoder has the zero Manifest.
type Manifest struct {
	Version int `json:"format_version"`
	// Name is the recipe's, and Digest tells one training of it from another.
	Name   string       `json:"name"`
	Digest string       `json:"digest"`
	View   passage.View `json:"read"`
	// Pool makes one vector of a passage's tokens: mean, cls or max.
	Pool  string  `json:"pool"`
	Heads []*Head `json:"heads"`
	// Seen has, by FileKey, the split of each file that training drew for learning or validation from a table with no splits.
	// It lets an evaluation on that table leave them out.
	Seen map[string]string `json:"seen,omitempty"`
}

// Title names the model for a person.
func (m *Manifest) Title() string { return m.Name + "-" + m.Digest[:min(len(m.Digest), 8)] }

// Labels lists those of all the heads in turn.
func (m *Manifest) Labels() (all []Label) {
	for _, head := range m.Heads {
		all = append(all, head.Labels...)
	}
	return all
}

// Model is an encoder with any number of heads.
type Model struct {
	Manifest
	Encoder *bert.Model
}

// Source is a model that has been found, but whose weights have not been read.
type Source struct {
	Manifest Manifest
	Files    fs.FS

	name string
}

// Find looks for a model in a folder, or by name on the Hugging Face hub. No name means the built-in one.
// If progress is not nil, it is told of each download.
func Find(ctx context.Context, name string, progress func(file string, done, total int64)) (s *Source, err error) {
	s = &Source{name: cmp.Or(name, "that is built in")}
	if name == "" {
		s.Files, err = fs.Sub(builtin, "builtin")
	} else {
		s.Files, err = hub.FromEnvironment(progress).Find(ctx, name)
	}
	if err == nil {
		err = s.readManifest()
	}
	return s, s.explain(err)
}

func (s *Source) explain(err error) error {
	if err != nil {
		return fmt.Errorf("cannot load the model %s: %w", s.name, err)
	}
	return nil
}

func (s *Source) readManifest() error {
	var stamp struct {
		Version int `json:"format_version"`
	}
	switch err := weights.ReadJSON(s.Files, ManifestFile, &stamp); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case stamp.Version != formatVersion:
		return fmt.Errorf("its format is version %d, and this assay reads version %d: use the assay that trained it, or a newer one", stamp.Version, formatVersion)
	}
	m := &s.Manifest
	if err := weights.ReadJSON(s.Files, ManifestFile, m); err != nil {
		return err
	}
	_, err := nn.ParsePooling(m.Pool)
	err = cmp.Or(err, m.View.Check())
	for _, head := range m.Heads {
		if head == nil || len(head.Labels) == 0 {
			return errors.New(ManifestFile + " has a head with no labels")
		}
		err = cmp.Or(err, head.Check())
	}
	return err
}

// Load reads the weights.
func (s *Source) Load() (m *Model, err error) {
	m = &Model{Manifest: s.Manifest}
	if m.Encoder, err = bert.Load(s.Files); err == nil && len(m.Heads) > 0 {
		err = m.readHeads(s.Files)
	}
	return m, s.explain(err)
}

func (m *Model) readHeads(folder fs.FS) error {
	file, err := weights.Open(folder, headsFile)
	if err != nil {
		return err
	}
	defer file.Close()
	for _, head := range m.Heads {
		head.Allocate(m.Encoder.Config.Width)
	}
	return file.Read(m.headTensors()...)
}

func (m *Model) headTensors() (all []weights.Tensor) {
	for _, head := range m.Heads {
		for i, param := range head.Params() {
			all = append(all, param.Tensor(head.Name+"."+strconv.Itoa(i)))
		}
	}
	return all
}

// Save writes the model to an empty folder, in which transformers finds the encoder.
func (m *Model) Save(folder string) error {
	if err := m.Encoder.Save(folder, weights.Float16); err != nil {
		return err
	}
	if len(m.Heads) > 0 {
		if err := weights.Write(filepath.Join(folder, headsFile), m.headTensors(), nil, weights.Float16); err != nil {
			return err
		}
	}
	m.Version, m.Digest = formatVersion, ""
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode(m.Manifest); err != nil {
		return err
	}
	names, _ := fs.Glob(os.DirFS(folder), "*.safetensors") // the pattern is valid
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		digest.Write(content)
	}
	m.Digest = hex.EncodeToString(digest.Sum(nil))
	return weights.WriteJSON(filepath.Join(folder, ManifestFile), m.Manifest)
}

// Sequences cuts a text into what the encoder reads at once. Each sequence is a row of the heads' input.
func (m *Model) Sequences(text string) [][]int32 {
	return m.Encoder.Tokenizer.Windows(text, m.Encoder.Config.MaxLength())
}

// Pooling is Pool, which must be valid.
func (m *Manifest) Pooling() nn.Pooling {
	pooling, _ := nn.ParsePooling(m.Pool)
	return pooling
}
