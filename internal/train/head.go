package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/fit"
)

const (
	// tunedTokens bounds what one contract puts through an encoder that is learning, and so the memory. The rest of it is not learnt from.
	tunedTokens = 8192
	// watchedFiles is how many validation files give the held-out loss.
	watchedFiles, watchedFilesTuned = 512, 48
	// surveyedVectors is how many vectors K-means and standardising see.
	surveyedVectors = 20_000
)

// headTraining trains one head of one candidate.
type headTraining struct {
	*training
	HeadRecipe
	model *model.Model
	tuned bool
	title string

	head    *model.Head
	columns []int
	frozen  vectors
	curves  []Curve
}

func (h *headTraining) run(ctx context.Context, name string) (figures HeadFigures, err error) {
	h.columns, _ = h.columnsOf(h.HeadRecipe) // search has checked them
	h.newHead(name)
	if !h.tuned {
		if h.frozen, err = h.frozenVectors(ctx, h.model); err != nil {
			return figures, err
		}
	}
	examples := slices.DeleteFunc(h.corpus.in(trainSplit), func(e *example) bool { return !slices.ContainsFunc(h.truthOf(e), isKnown) })
	if len(examples) == 0 {
		return figures, fmt.Errorf("no training file has a label of the head %s", name)
	}
	if !h.tuned {
		ids := h.corpus.textsOf(examples)
		h.random().Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		h.head.Survey(slices.Concat(nn.Pick(h.frozen, ids[:min(len(ids), surveyedVectors)])...), h.random())
	}
	steps, batch := h.firstPhase(examples)
	if err := h.phase(ctx, h.title, h.settings(steps, h.recipe.Seed), batch); err != nil {
		return figures, err
	}
	if steps, batch = h.balancedPhase(examples); steps > 0 {
		second := Schedule{Rate: h.Balanced.Rate, Constant: true, WeightDecay: h.WeightDecay}
		if err := h.phase(ctx, h.title+", balanced", second.settings(steps, h.recipe.Seed), batch); err != nil {
			return figures, err
		}
	}
	return h.judge(ctx)
}

func (h *headTraining) newHead(name string) {
	h.head = &model.Head{Name: name, Shape: h.Shape}
	for _, label := range nn.Pick(h.corpus.labels, h.columns) {
		h.head.Labels = append(h.head.Labels, model.Label{Name: label, Kind: kindOf(label), Scale: 1, Suspect: h.Suspect[label]})
	}
	if h.Facts && !h.corpus.byRules { // the rules' own labels could be read off them
		for _, rule := range allRules() {
			h.head.Facts = append(h.head.Facts, rule.ID)
		}
	}
	h.head.Allocate(h.model.Encoder.Config.Width)
	h.head.Initialise(h.random())
}

func (h *headTraining) truthOf(e *example) []float32 { return nn.Pick(e.truth, h.columns) }

// batcher returns the examples of a step.
type batcher func(step int) []*example

func (h *headTraining) firstPhase(examples []*example) (steps int, batch batcher) {
	if h.Chunk == 0 || h.Chunk >= len(examples) {
		return inTurn([][]*example{examples}, h.Schedule, h.recipe.Seed)
	}
	shuffled := nn.Pick(examples, h.random().Perm(len(examples)))
	return inTurn(slices.Collect(slices.Chunk(shuffled, h.Chunk)), h.Schedule, h.recipe.Seed)
}

func (h *headTraining) balancedPhase(examples []*example) (steps int, batch batcher) {
	holders := make([][]*example, len(h.columns))
	for _, e := range examples {
		for label, holds := range h.truthOf(e) {
			if holds == 1 {
				holders[label] = append(holders[label], e)
			}
		}
	}
	rounds, random := make([][]*example, h.Balanced.Rounds), h.random()
	for i := range rounds {
		for _, own := range holders {
			rounds[i] = append(rounds[i], nn.Pick(own, random.Perm(len(own))[:min(len(own), h.Balanced.PerLabel)])...)
		}
	}
	rounds = slices.DeleteFunc(rounds, func(round []*example) bool { return len(round) == 0 })
	return inTurn(rounds, Schedule{Epochs: float64(h.Balanced.Epochs), Batch: h.Batch}, h.recipe.Seed)
}

// inTurn spends all the schedule's epochs on each group before the next.
func inTurn(groups [][]*example, s Schedule, seed uint64) (steps int, batch batcher) {
	starts, epochs := make([]int, len(groups)), make([]fit.Epochs, len(groups))
	for i, group := range groups {
		starts[i], epochs[i] = steps, fit.Epochs{Examples: len(group), BatchSize: s.Batch, Seed: seed}
		steps += s.steps(len(group))
	}
	return steps, func(step int) []*example {
		next, _ := slices.BinarySearch(starts, step+1)
		return nn.Pick(groups[next-1], epochs[next-1].Batch(step-starts[next-1]))
	}
}

func (h *headTraining) phase(ctx context.Context, name string, settings fit.Settings, batch batcher) error {
	params, watched := h.head.Params(), watchedFiles
	if h.tuned {
		params, watched = slices.Concat(params, h.model.Encoder.Params()), watchedFilesTuned
	}
	held := h.corpus.in(validationSplit)
	held = nn.Pick(held, h.random().Perm(len(held))[:min(len(held), watched)])
	curve, err := h.fit(ctx, stage{
		name: name, params: params, tunes: h.tuned, settings: settings, heldOut: h.parts(held),
		batch: func(step int, _ *rand.Rand) []fit.Part { return h.parts(batch(step)) },
	})
	h.curves = append(h.curves, curve)
	return err
}

// feed is some examples with their targets. It has no vectors for an encoder that is learning.
type feed struct {
	model.Batch
	vectors        [][]float32
	truth, located []float32
}

func (h *headTraining) feed(examples []*example, encoded vectors) (f feed) {
	for _, e := range examples {
		sequences, passages := rowsOf(h.tokenise(h.model), e)
		if encoded == nil {
			passages = passages[:h.head.Reads(fitting(sequences))]
		} else {
			rows, _ := rowsOf(encoded, e)
			passages = passages[:h.head.Reads(len(rows))]
			f.vectors = append(f.vectors, h.head.Rows(rows[:len(passages)])...)
		}
		f.Sequences, f.Lengths = append(f.Sequences, sequences[:len(passages)]...), append(f.Lengths, len(passages))
		f.Facts, f.truth = append(f.Facts, h.head.FactsOf(e.found)), append(f.truth, h.truthOf(e)...)
		if h.Located > 0 && h.corpus.byRules {
			f.located = h.appendLocated(f.located, e, passages)
		}
	}
	return f
}

// fitting is how many sequences tunedTokens holds.
func fitting(sequences [][]int32) int {
	tokens := 0
	for i, ids := range sequences {
		if tokens += len(ids); tokens > tunedTokens && i > 0 {
			return i
		}
	}
	return len(sequences)
}

// appendLocated leaves unknown a function that is only evidence, since it is neither where the finding is nor innocent.
func (h *headTraining) appendLocated(targets []float32, e *example, passages []*part) []float32 {
	for _, p := range passages {
		for _, label := range h.columns {
			switch {
			case slices.Contains(p.tags, locatedTag(label)):
				targets = append(targets, 1)
			case !isKnown(e.truth[label]) || slices.Contains(p.tags, evidenceTag(label)):
				targets = append(targets, unknown)
			default:
				targets = append(targets, 0)
			}
		}
	}
	return targets
}

func (h *headTraining) forward(p *nn.Pass, f feed) (logits, byRow *nn.Tensor) {
	if f.vectors != nil {
		return h.head.Forward(p, p.Input(f.vectors), f.Batch)
	}
	encoded, lengths := h.model.Encoder.Encode(p, f.Sequences)
	return h.head.Forward(p, nn.Pool(p, encoded, lengths, h.model.Pooling()), f.Batch)
}

// parts splits a batch for the workers. Their losses sum to the mean over its files and labels.
func (h *headTraining) parts(batch []*example) (parts []fit.Part) {
	loss, weight := nn.BinaryCrossEntropy, 1/float64(len(batch)*len(h.columns))
	if h.Loss == "focal" {
		loss = nn.Focal{Gamma: h.Gamma, Alpha: h.Alpha}.Loss
	}
	for _, pack := range h.packs(batch) {
		parts = append(parts, func(p *nn.Pass) float64 {
			f := h.feed(nn.Pick(batch, pack), h.frozen)
			logits, byRow := h.forward(p, f)
			total := loss(p, logits, f.truth, weight)
			if f.located != nil {
				total += loss(p, byRow, f.located, h.Located*weight)
			}
			return total
		})
	}
	return parts
}

func (h *headTraining) packs(batch []*example) [][]int {
	tokens, work := h.tokenise(h.model), make([]int, len(batch))
	for i, e := range batch {
		for _, p := range e.passages {
			if work[i] += len(tokens[p.id]); h.tuned {
				work[i] += len(tokens[p.id]) * len(tokens[p.id][0])
			}
		}
	}
	return nn.Packs(work, h.workers)
}
