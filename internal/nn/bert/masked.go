package bert

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/fit"
)

// MaskedLM trains an encoder to restore hidden words.
type MaskedLM struct {
	// Share is the part of the words that is hidden.
	Share float64

	model    *Model
	ordinary []int32 // the ids that may stand in for a hidden word
}

// MaskedLM returns the task with the papers' share of 15%. If the model has no head for it, it gets an untrained one.
func (m *Model) MaskedLM(random *rand.Rand) (*MaskedLM, error) {
	if m.Tokenizer.Mask < 0 {
		return nil, errors.New("the tokenizer has no mask token, so the model cannot learn from masked words")
	}
	if m.head == nil {
		m.allocateHead()
		for _, w := range params(m.headParts()) {
			if !w.IsVector() {
				w.Normal(random, initialDeviation)
			}
		}
	}
	task := &MaskedLM{Share: 0.15, model: m}
	for id := range int32(m.Tokenizer.Size()) {
		if !m.Tokenizer.IsSpecial(id) {
			task.ordinary = append(task.ordinary, id)
		}
	}
	return task, nil
}

// Params lists the weights of the encoder and the head.
func (t *MaskedLM) Params() []*nn.Param {
	return append(t.model.Params(), params(t.model.headParts())...)
}

// Masked is a sequence with some words hidden.
type Masked struct {
	IDs []int32
	// Answers has the original id at each of the Positions.
	Positions []int
	Answers   []int32
}

// Mask hides words as BERT does: of those chosen, 80% become the mask, 10% another word, and 10% stay.
func (t *MaskedLM) Mask(ids []int32, random *rand.Rand) Masked {
	m := Masked{IDs: slices.Clone(ids)}
	for at, id := range ids {
		if t.model.Tokenizer.IsSpecial(id) || random.Float64() >= t.Share {
			continue
		}
		m.Positions, m.Answers = append(m.Positions, at), append(m.Answers, id)
		switch random.IntN(10) {
		case 0:
		case 1:
			m.IDs[at] = t.ordinary[random.IntN(len(t.ordinary))]
		default:
			m.IDs[at] = t.model.Tokenizer.Mask
		}
	}
	return m
}

// Parts masks a batch and splits it for the workers. Their losses sum to the mean over its hidden words.
func (t *MaskedLM) Parts(sequences [][]int32, workers int, random *rand.Rand) []fit.Part {
	batch, hidden := make([]Masked, len(sequences)), 0
	for i, ids := range sequences {
		batch[i] = t.Mask(ids, random)
		hidden += len(batch[i].Answers)
	}
	var parts []fit.Part
	for _, pack := range nn.Packs(Lengths(sequences), workers) {
		parts = append(parts, func(p *nn.Pass) float64 { return t.Loss(p, nn.Pick(batch, pack), 1/float64(hidden)) })
	}
	return parts
}

// Loss is the cross-entropy summed over the hidden words, times a weight. The head sees only those words.
func (t *MaskedLM) Loss(p *nn.Pass, batch []Masked, weight float64) float64 {
	loss, _ := t.Encode(p, batch, weight)
	return loss
}

// Encode is Loss, and also returns the encoder's output, so that another task can learn from the same pass.
func (t *MaskedLM) Encode(p *nn.Pass, batch []Masked, weight float64) (float64, *nn.Tensor) {
	var (
		sequences [][]int32
		rows      []int
		answers   []int32
		start     int
	)
	for _, m := range batch {
		sequences, answers = append(sequences, m.IDs), append(answers, m.Answers...)
		for _, at := range m.Positions {
			rows = append(rows, start+at)
		}
		start += len(m.IDs)
	}
	encoded, _ := t.model.Encode(p, sequences)
	if len(rows) == 0 {
		return 0, encoded
	}
	head := t.model.head
	x := head.norm.Forward(p, head.transform.ForwardGELU(p, nn.Gather(p, encoded, rows)), nil)
	return nn.CrossEntropy(p, head.decoder.Forward(p, x), answers, weight), encoded
}
