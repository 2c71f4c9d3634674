// Package train makes models from recipes: it pre-trains encoders, and trains heads on them.
package train

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/tokenizer"
)

// Options says where a training reads and writes.
type Options struct {
	Folders []string
	// Output becomes the model's folder. Until then the work lies beside it, where another run takes it up.
	Output string
	// Replace allows an Output that holds a model.
	Replace bool
	// Workers is how many cores are used. The default is all.
	Workers int
	// Progress, if set, is told of each step, and Downloading of each download.
	Progress    func(Step)
	Downloading func(file string, done, total int64)
}

// Step says how far a stage has come.
type Step struct {
	Stage       string
	Done, Total int
	Note        string
}

type training struct {
	recipe     *Recipe
	candidates []candidate
	workers    int
	progress   func(Step)

	source *model.Source // nil for a new encoder
	words  *tokenizer.Tokenizer
	corpus *corpus
	card   *Card

	work, frozenWork string
	stages           int
	sequences        sequences
	vectors          map[string]vectors // by pool, of the frozen encoder
}

// Run trains, writes the model with its card, and returns the card.
func Run(ctx context.Context, recipe *Recipe, options Options) (card *Card, err error) {
	started := time.Now()
	t := &training{recipe: recipe, workers: cmp.Or(options.Workers, runtime.GOMAXPROCS(0)), progress: options.Progress, vectors: map[string]vectors{}}
	if t.progress == nil {
		t.progress = func(Step) {}
	}
	out, err := newOutput(options.Output, options.Replace)
	if err != nil {
		return nil, err
	}
	if err := t.prepare(ctx, options); err != nil {
		return nil, err
	}
	if err := out.lock(); err != nil {
		return nil, err
	}
	defer out.unlock()
	if err := t.nameWork(out.work); err != nil {
		return nil, err
	}
	var m *model.Model
	if recipe.Pretrain == nil {
		m, err = t.search(ctx)
	} else if m, err = t.newModel(recipe); err == nil {
		err = t.pretrain(ctx, m)
	}
	if err != nil {
		return nil, err
	}
	t.card.Minutes = time.Since(started).Minutes()
	return t.card, out.commit(func(folder string) error { return t.save(ctx, m, folder) })
}

func (t *training) save(ctx context.Context, m *model.Model, folder string) (err error) {
	if m.Seen, err = t.corpus.seen(); err != nil {
		return err
	}
	if err := m.Save(folder); err != nil {
		return err
	}
	saved, err := model.Find(ctx, folder, nil)
	if err == nil {
		_, err = saved.Load()
	}
	if err != nil { // its weights have outgrown the 16 bits in which they are kept
		return fmt.Errorf("training gave a model that cannot be used, so lower the learning rate: %w", err)
	}
	t.card.Model = m.Title()
	return t.card.write(folder)
}

func (t *training) prepare(ctx context.Context, options Options) (err error) {
	if t.candidates, err = t.recipe.candidates(); err != nil {
		return err
	}
	if t.recipe.Encoder != NewEncoder {
		if t.source, err = model.Find(ctx, t.recipe.Encoder, options.Downloading); err != nil {
			return err
		}
	}
	listed, err := t.list(ctx, options.Folders)
	if err != nil {
		return err
	}
	if t.corpus, err = t.readCorpus(ctx, listed); err != nil {
		return err
	}
	t.card = t.newCard(options.Folders, listed.missing)
	if t.source == nil {
		t.words, err = tokenizer.TrainBPE(slices.Values(nn.Pick(t.corpus.texts, t.corpus.textsOf(t.corpus.in(trainSplit)))), t.recipe.New.Vocabulary)
	}
	return err
}

// nameWork keeps a run with other settings or files from resuming this one's.
// The frozen vectors outlast a change to the heads' settings.
func (t *training) nameWork(root string) error {
	named := func(settings ...any) string {
		digest := sha256.Sum256(fmt.Appendln(nil, settings...))
		return filepath.Join(root, hex.EncodeToString(digest[:8]))
	}
	encoder := fmt.Sprint(t.recipe.New, t.recipe.Seed)
	if t.source != nil {
		content, err := fs.ReadFile(t.source.Files, "model.safetensors")
		if err != nil {
			_, why := t.source.Load()
			return cmp.Or(why, err)
		}
		encoder = fmt.Sprint(sha256.Sum256(content))
	}
	t.frozenWork = named(encoder, t.corpus.digest())
	t.work = named(t.frozenWork[len(root):], t.recipe)
	return nil
}

func (t *training) random() *rand.Rand { return rand.New(rand.NewPCG(t.recipe.Seed, 0)) }

// newModel returns the encoder as it was before any training of this run, with no heads.
func (t *training) newModel(recipe *Recipe) (m *model.Model, err error) {
	if t.source != nil {
		m, err = t.source.Load()
	} else {
		config, shape := bert.Compact(), recipe.New
		config.Layers, config.Width, config.Heads, config.Inner = shape.Layers, shape.Width, shape.Heads, shape.Inner
		config.Dropout, config.AttentionDropout = shape.Dropout, shape.Dropout
		m = &model.Model{}
		m.Encoder, err = bert.New(config, t.words, t.random())
	}
	if err != nil {
		return nil, err
	}
	m.Manifest = model.Manifest{Name: recipe.Name, View: recipe.Read, Pool: recipe.Pool}
	return m, nil
}
