package model

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/nn"
)

// Shape is a head's architecture. Its input is a row for each passage of a contract.
type Shape struct {
	// First, unless it is 0, is how many rows are read.
	First int `json:"first,omitempty" toml:"first,omitempty"`
	// Standardise gives each feature of a row mean 0 and variance 1, from which a head learns faster.
	Standardise bool `json:"standardise,omitempty" toml:"standardise,omitempty"`
	// Highlight scales the rows that are unlike any common function.
	Highlight *Highlight `json:"highlight,omitempty" toml:"highlight,omitempty"`
	// Words, unless it is 0, is how many features a row gets from its tokens directly, and from runs of up to Runs of them.
	// A frozen encoder drops the single word on which a label may hang.
	Words int `json:"words,omitempty" toml:"words,omitempty"`
	Runs  int `json:"runs,omitempty" toml:"runs,omitempty"`
	// Hidden, unless it is 0, is the width of a layer that each row passes first.
	Hidden int `json:"hidden,omitempty" toml:"hidden,omitempty"`
	// Reader lets a row see the others: none, lstm, bilstm or cnn. Units is its width, each way.
	Reader string `json:"reader" toml:"reader"`
	Units  int    `json:"units,omitempty" toml:"units,omitempty"`
	// Pool makes one of the rows: mean, max, attention, an LSTM's final state, or peak,
	// which scores each row and takes the highest for each label.
	Pool    string  `json:"pool" toml:"pool"`
	Dropout float32 `json:"dropout,omitempty" toml:"dropout,omitempty"`
}

// widest bounds what a damaged manifest can make the program allocate.
const widest = 4096

// Check refuses a shape that cannot be built.
func (s *Shape) Check() error {
	switch recurrent := s.Reader == "lstm" || s.Reader == "bilstm"; {
	case !slices.Contains([]string{"none", "lstm", "bilstm", "cnn"}, s.Reader):
		return fmt.Errorf("unknown reader %q: use none, lstm, bilstm or cnn", s.Reader)
	case !slices.Contains([]string{"mean", "max", "attention", "final", "peak"}, s.Pool):
		return fmt.Errorf("unknown pool %q for a head: use mean, max, attention, final or peak", s.Pool)
	case s.Pool == "final" && !recurrent:
		return fmt.Errorf("the reader %s has no final state: use another pool", s.Reader)
	case min(s.First, s.Hidden, s.Units) < 0 || max(s.Hidden, s.Units) > widest || s.Reader != "none" && s.Units == 0:
		return fmt.Errorf("a head's hidden and units run from 1 to %d, and first cannot be negative", widest)
	case min(s.Words, s.Runs) < 0 || s.Words > 512 || s.Runs > 8:
		return errors.New("words runs from 0 to 512, and runs from 0 to 8")
	case !(s.Dropout >= 0 && s.Dropout < 1):
		return fmt.Errorf("dropout runs from 0 to below 1, not %g", s.Dropout)
	case s.Highlight != nil && (s.Highlight.Clusters < 1 || s.Highlight.Clusters > widest):
		return fmt.Errorf("highlighting takes 1 to %d clusters", widest)
	}
	return nil
}

// Label is one output of a head.
type Label struct {
	Name string       `json:"name"`
	Kind finding.Kind `json:"kind"`
	// Scale and Shift calibrate the logit.
	Scale float64 `json:"scale"`
	Shift float64 `json:"shift"`
	// Suspect is the score from which a finding is reported though the rules read all and found none,
	// and SuspectUnread that for code which they could not read. 0 means never.
	Suspect       float64 `json:"suspect,omitempty"`
	SuspectUnread float64 `json:"suspect_unread,omitempty"`
}

// Probability calibrates a logit.
func (l *Label) Probability(logit float32) float64 {
	return 1 / (1 + math.Exp(-l.Scale*float64(logit)-l.Shift))
}

// Head predicts labels from the vectors of a contract's passages.
type Head struct {
	Name string `json:"name"`
	Shape
	// Facts names rules. Whether each found something is an input beside every row.
	Facts  []string `json:"facts,omitempty"`
	Labels []Label  `json:"labels"`

	centres, spread, words             *nn.Param
	hidden, convolution, score, output nn.Linear
	lstm                               nn.BiLSTM
	params                             []*nn.Param
	initialisers                       []func(*rand.Rand)
}

// Allocate makes the layers, of zeros, for vectors of a width.
func (h *Head) Allocate(width int) {
	h.params, h.initialisers = nil, nil
	linear := func(in, out int) nn.Linear {
		layer := nn.NewLinear(in, out)
		h.params, h.initialisers = append(h.params, layer.Params()...), append(h.initialisers, layer.Initialise)
		return layer
	}
	if h.Standardise {
		h.spread = nn.NewMatrix(2, width)
		h.spread.Frozen, h.params = true, append(h.params, h.spread)
	}
	if h.Highlight != nil {
		h.centres = nn.NewMatrix(h.Highlight.Clusters, width)
		h.centres.Frozen, h.params = true, append(h.params, h.centres)
	}
	if h.Words > 0 {
		h.words = nn.NewMatrix(wordRows, h.Words)
		h.params, h.initialisers = append(h.params, h.words), append(h.initialisers, func(random *rand.Rand) { h.words.Normal(random, 0.05) })
	}
	if width += h.Words + len(h.Facts); h.Hidden > 0 {
		h.hidden, width = linear(width, h.Hidden), h.Hidden
	}
	read := 0
	switch h.Reader {
	case "lstm":
		h.lstm.Ahead, read = nn.NewLSTM(width, h.Units), h.Units
		h.params, h.initialisers = append(h.params, h.lstm.Ahead.Params()...), append(h.initialisers, h.lstm.Ahead.Initialise)
	case "bilstm":
		h.lstm, read = nn.NewBiLSTM(width, h.Units), 2*h.Units
		h.params, h.initialisers = append(h.params, h.lstm.Params()...), append(h.initialisers, h.lstm.Initialise)
	case "cnn":
		h.convolution, read = linear(3*width, h.Units), h.Units
	}
	if h.keepsRows() {
		read += width
	}
	if h.Pool == "attention" {
		h.score = linear(read, 1)
	}
	h.output = linear(read, len(h.Labels))
}

// keepsRows reports whether the rows themselves go on, beside what the reader makes of them.
func (h *Head) keepsRows() bool { return h.Reader == "none" || h.Pool == "peak" }

// Params lists the weights.
func (h *Head) Params() []*nn.Param { return h.params }

// Initialise draws the weights afresh.
func (h *Head) Initialise(random *rand.Rand) {
	for _, initialise := range h.initialisers {
		initialise(random)
	}
	if h.Pool == "peak" {
		const rarely = -5 // most rows hold nothing
		copy(h.output.Bias.Data, slices.Repeat([]float32{rarely}, len(h.Labels)))
	}
}

// Reads is how many of a contract's rows the head takes.
func (h *Head) Reads(rows int) int {
	if h.First > 0 {
		return min(rows, h.First)
	}
	return rows
}

// FactsOf returns the head's inputs for a contract in which these rules found something.
func (h *Head) FactsOf(found map[string]bool) []float32 {
	facts := make([]float32, len(h.Facts))
	for i, rule := range h.Facts {
		if found[rule] {
			facts[i] = 1
		}
	}
	return facts
}

// Batch is some contracts as a head takes them.
type Batch struct {
	// Sequences has the contracts' rows in turn, and Lengths how many each has, which is at least one.
	Sequences [][]int32
	Lengths   []int
	// Facts has FactsOf each contract.
	Facts [][]float32
}

// Forward returns a row of logits for each contract, and under the peak pool one for each row too. x has the rows' vectors.
func (h *Head) Forward(p *nn.Pass, x *nn.Tensor, batch Batch) (logits, byRow *nn.Tensor) {
	lengths, facts := batch.Lengths, batch.Facts
	if h.Words > 0 {
		x = nn.Concat(p, x, h.readWords(p, batch.Sequences))
	}
	if len(h.Facts) > 0 {
		var repeated [][]float32
		for i, n := range lengths {
			repeated = append(repeated, slices.Repeat(facts[i:i+1], n)...)
		}
		x = nn.Concat(p, x, p.Input(repeated))
	}
	if h.Hidden > 0 {
		x = h.hidden.ForwardGELU(p, x)
	}
	var pooled *nn.Tensor
	switch h.Pool {
	case "peak":
		byRow = h.output.Forward(p, nn.Dropout(p, h.read(p, x, lengths), h.Dropout))
		return nn.Pool(p, byRow, lengths, nn.MaxPooling), byRow
	case "final":
		if pooled = h.lstm.Ahead.Final(p, x, lengths); h.Reader == "bilstm" {
			pooled = nn.Concat(p, pooled, h.lstm.Back.Final(p, x, lengths))
		}
	case "attention":
		x = h.read(p, x, lengths)
		pooled = nn.PoolWeighted(p, x, h.score.Forward(p, x), lengths)
	case "max":
		pooled = nn.Pool(p, h.read(p, x, lengths), lengths, nn.MaxPooling)
	default:
		pooled = nn.Pool(p, h.read(p, x, lengths), lengths, nn.MeanPooling)
	}
	return h.output.Forward(p, nn.Dropout(p, pooled, h.Dropout)), nil
}

func (h *Head) read(p *nn.Pass, x *nn.Tensor, lengths []int) (read *nn.Tensor) {
	switch h.Reader {
	case "none":
		return x
	case "lstm":
		read = h.lstm.Ahead.Forward(p, x, lengths)
	case "bilstm":
		read = h.lstm.Forward(p, x, lengths)
	case "cnn":
		before, after := nn.Gather(p, x, neighbours(lengths, -1)), nn.Gather(p, x, neighbours(lengths, 1))
		read = h.convolution.ForwardGELU(p, nn.Concat(p, nn.Concat(p, before, x), after))
	}
	if h.keepsRows() {
		return nn.Concat(p, x, read)
	}
	return read
}

// neighbours has for each row the one at an offset within its contract, or -1.
func neighbours(lengths []int, offset int) (rows []int) {
	for _, n := range lengths {
		start := len(rows)
		for at := offset; at < n+offset; at++ {
			if at < 0 || at >= n {
				rows = append(rows, -1)
			} else {
				rows = append(rows, start+at)
			}
		}
	}
	return rows
}
