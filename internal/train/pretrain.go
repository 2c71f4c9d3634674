package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/fit"
)

// mostHeldOut is enough sequences for a steady loss.
const mostHeldOut = 1024

// lesson is a distinct function. Its tags have, for each tag, the share of its reachable copies that carry it;
// it is nil if the rules have judged no copy.
type lesson struct {
	text    string
	tags    map[tag]float32
	heldOut bool
}

// lessons returns the training files' functions, then some that only the validation files have.
func (c *corpus) lessons() (all []lesson) {
	seen := make([]bool, len(c.texts))
	for _, split := range splits[:2] {
		examples := c.in(split)
		copies, tagged := map[int]float32{}, map[int]map[tag]float32{}
		for _, e := range examples {
			for _, p := range e.passages {
				if !e.ruled || !p.reachable {
					continue
				}
				if copies[p.id]++; tagged[p.id] == nil {
					tagged[p.id] = map[tag]float32{}
				}
				for _, t := range p.tags {
					tagged[p.id][t]++
				}
			}
		}
		ids := slices.DeleteFunc(c.textsOf(examples), func(id int) bool { return seen[id] })
		for i, id := range ids {
			seen[id] = true
			for t := range tagged[id] {
				tagged[id][t] /= copies[id]
			}
			if held := split == validationSplit; !held || i%(1+len(ids)/mostHeldOut) == 0 {
				all = append(all, lesson{text: c.texts[id], tags: tagged[id], heldOut: held})
			}
		}
	}
	return all
}

// repeatsOf says how often an epoch has each lesson. Findings are in a few of every hundred functions,
// and a short training would hardly meet the rare ones.
func repeatsOf(lessons []lesson, favour int) []int {
	const mostForRarity = 4
	counts, repeats := make([]float64, len(ruleLabels)), make([]int, len(lessons))
	for _, l := range lessons {
		for label := range counts {
			counts[label] += float64(l.tags[locatedTag(label)])
		}
	}
	commonest := slices.Max(counts)
	for i, l := range lessons {
		if repeats[i] = 1; len(l.tags) > 0 {
			repeats[i] = max(1, favour/2)
		}
		for label, count := range counts {
			if l.tags[locatedTag(label)] > 0 {
				repeats[i] = max(repeats[i], int(float64(favour)*min(mostForRarity, math.Sqrt(commonest/count))))
			}
		}
	}
	return repeats
}

// pretraining is masked language modelling, and perhaps the tags beside it.
type pretraining struct {
	*Pretraining
	model  *model.Model
	words  *bert.MaskedLM
	tagger nn.Linear
}

type sequence struct {
	ids  []int32
	tags map[tag]float32
}

func (t *training) pretrain(ctx context.Context, m *model.Model) (err error) {
	p := &pretraining{Pretraining: t.recipe.Pretrain, model: m, tagger: nn.NewLinear(m.Encoder.Config.Width, tagCount())}
	if p.words, err = m.Encoder.MaskedLM(t.random()); err != nil {
		return err
	}
	p.words.Share = p.Masked
	const rarely = -6 // the logit of most tags
	copy(p.tagger.Bias.Data, slices.Repeat([]float32{rarely}, tagCount()))

	var learnt, held []sequence
	lessons := t.corpus.lessons()
	repeats := repeatsOf(lessons, p.Favour)
	for i, l := range lessons {
		for _, ids := range m.Sequences(l.text) {
			if l.heldOut {
				held = append(held, sequence{ids, l.tags})
			} else {
				learnt = append(learnt, slices.Repeat([]sequence{{ids, l.tags}}, repeats[i])...)
			}
		}
	}
	if len(held) == 0 {
		return errors.New("the validation files have no function of their own, so no loss can be held out: give more contracts")
	}
	epochs := fit.Epochs{Examples: len(learnt), BatchSize: p.Batch, Seed: t.recipe.Seed}
	curve, err := t.fit(ctx, stage{
		name: "pre-training", params: append(p.words.Params(), p.tagger.Params()...), tunes: true,
		settings: p.settings(p.steps(len(learnt)), t.recipe.Seed),
		batch: func(step int, random *rand.Rand) []fit.Part {
			return p.parts(nn.Pick(learnt, epochs.Batch(step)), t.workers, random)
		},
		heldOut: p.parts(held, t.workers, t.random()),
	})
	t.card.Curves = append(t.card.Curves, curve)
	return err
}

func (p *pretraining) parts(batch []sequence, workers int, random *rand.Rand) (parts []fit.Part) {
	masked, lengths, hidden := make([]bert.Masked, len(batch)), make([]int, len(batch)), 0
	for i, s := range batch {
		masked[i], lengths[i] = p.words.Mask(s.ids, random), len(s.ids)
		hidden += len(masked[i].Answers)
	}
	for _, pack := range nn.Packs(lengths, workers) {
		parts = append(parts, func(pass *nn.Pass) float64 {
			loss, encoded := p.words.Encode(pass, nn.Pick(masked, pack), 1/float64(hidden))
			if p.Findings == 0 {
				return loss
			}
			logits := p.tagger.Forward(pass, nn.Pool(pass, encoded, nn.Pick(lengths, pack), p.model.Pooling()))
			return loss + nn.BinaryCrossEntropy(pass, logits, tagTargets(nn.Pick(batch, pack)), p.Findings/float64(len(batch)))
		})
	}
	return parts
}

func tagTargets(batch []sequence) (targets []float32) {
	for _, s := range batch {
		row := make([]float32, tagCount())
		if s.tags == nil {
			row = slices.Repeat([]float32{unknown}, len(row))
		}
		for t, share := range s.tags {
			row[t] = share
		}
		targets = append(targets, row...)
	}
	return targets
}
