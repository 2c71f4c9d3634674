package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/kernel"
)

const (
	// MaxText is the most bytes of passages that get one set of scores. Real contracts stay under a tenth of it.
	MaxText = 4 << 20
	// scorerMemory holds the functions that a chain's contracts mostly share.
	scorerMemory = 64 << 20
	mostWeighed  = 3
)

// Scorer adds a model's opinion to results. It is safe for concurrent use.
type Scorer struct {
	Manifest *Manifest

	labels []Label
	cache  *diskCache
	// loaded is late, since a project that has not changed needs no weights.
	loaded func() (*running, error)
}

type running struct {
	*Model
	embedder *bert.Embedder
	passes   sync.Pool
}

// NewScorer refuses a bare encoder. If cacheDir is not empty, opinions are kept there.
func NewScorer(source *Source, cacheDir string, workers int) (*Scorer, error) {
	s := &Scorer{Manifest: &source.Manifest, labels: source.Manifest.Labels(), cache: newDiskCache(cacheDir)}
	if len(s.labels) == 0 {
		return nil, fmt.Errorf("the model %s is only an encoder and gives no scores: train a head on it with assay train", source.name)
	}
	s.loaded = sync.OnceValues(func() (*running, error) {
		m, err := source.Load()
		if err != nil {
			return nil, err
		}
		r := &running{Model: m, embedder: bert.NewEmbedder(m.Encoder, m.Pooling(), kernel.Int8, workers)}
		r.embedder.Memory, r.passes.New = scorerMemory, func() any { return nn.NewPass(kernel.FP32) }
		return r, nil
	})
	return s, nil
}

// Load reads the weights now, so that a fault in them is known before any work.
func (s *Scorer) Load() error {
	_, err := s.loaded()
	return err
}

// NeedsRules reports whether what the rules found is among the model's inputs.
func (s *Scorer) NeedsRules() bool {
	return slices.ContainsFunc(s.Manifest.Heads, func(head *Head) bool { return len(head.Facts) > 0 })
}

// opinion is what the model makes of one label.
type opinion struct {
	Score   float64
	Weighed []weight `json:",omitempty"`
}

type weight struct {
	Passage int
	Weight  float64
}

// Score gives a result its scores and the functions that weigh in them. The result has the rules' findings.
func (s *Scorer) Score(ctx context.Context, subject passage.Subject, result *finding.Result) error {
	passages, size := s.Manifest.View.Read(subject), 0
	for _, p := range passages {
		size += len(p.Text)
	}
	if size > MaxText {
		return fmt.Errorf("it has more than the %d MiB of code that a model reads", MaxText>>20)
	}
	var found map[string]bool
	if s.NeedsRules() {
		found = RulesIn(result.Findings)
	}
	key := cacheKey(s.Manifest, passages, found)
	opinions := s.cache.get(key)
	if len(opinions) != len(s.labels) {
		model, err := s.loaded()
		if err != nil {
			return err
		}
		if opinions, err = model.judge(ctx, passages, found); err != nil {
			return err
		}
		s.cache.put(key, opinions)
	}
	result.Scores, result.Weighed = make(map[string]float64, len(s.labels)), map[string][]finding.Weighed{}
	for i, label := range s.labels {
		result.Scores[label.Name] = opinions[i].Score
		for _, w := range opinions[i].Weighed {
			result.Weighed[label.Name] = append(result.Weighed[label.Name], finding.Weighed{Location: passages[w.Passage].Shown(), Weight: w.Weight})
		}
	}
	return nil
}

// RulesIn returns the IDs of the rules behind some findings.
func RulesIn(findings []finding.Finding) map[string]bool {
	found := map[string]bool{}
	for _, f := range findings {
		found[f.Rule] = true
	}
	return found
}

func (r *running) judge(ctx context.Context, passages []passage.Passage, found map[string]bool) (all []opinion, err error) {
	var sequences [][]int32
	var passageOf []int
	for i := range passages {
		for _, ids := range r.Sequences(passages[i].Text) {
			sequences, passageOf = append(sequences, ids), append(passageOf, i)
		}
	}
	vectors, err := r.embedder.Sequences(ctx, sequences)
	if err != nil {
		return nil, err
	}
	p := r.passes.Get().(*nn.Pass)
	defer r.passes.Put(p)
	for _, head := range r.Heads {
		p.Infer()
		rows, facts := head.Reads(len(vectors)), [][]float32{head.FactsOf(found)}
		x := p.Input(head.Rows(vectors[:rows]))
		logits, byRow := head.Forward(p, x, Batch{sequences[:rows], []int{rows}, facts})
		if byRow == nil { // a row then weighs what the head makes of it alone
			byRow, _ = head.Forward(p, x, Batch{sequences[:rows], slices.Repeat([]int{1}, rows), slices.Repeat(facts, rows)})
		}
		for column, label := range head.Labels {
			o := opinion{Score: rounded(label.Probability(logits.Data[column]))}
			if o.Score >= finding.Likely {
				weights := make([]weight, rows)
				for row := range weights {
					weights[row] = weight{passageOf[row], label.Probability(byRow.Row(row)[column])}
				}
				o.Weighed = heaviest(weights, passages)
			}
			all = append(all, o)
		}
	}
	return all, nil
}

// heaviest keeps a few functions, and none that is far behind the first.
func heaviest(weights []weight, passages []passage.Passage) (kept []weight) {
	slices.SortStableFunc(weights, func(a, b weight) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, w := range weights {
		if len(kept) == mostWeighed || len(kept) > 0 && w.Weight < kept[0].Weight/2 {
			break
		}
		if passages[w.Passage].Line > 0 && !slices.ContainsFunc(kept, func(k weight) bool { return k.Passage == w.Passage }) {
			kept = append(kept, weight{w.Passage, rounded(w.Weight)})
		}
	}
	return kept
}

func rounded(probability float64) float64 { return math.Round(probability*1e4) / 1e4 }
