package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/mat"
)

// LSTM is one direction of a long short-term memory. Its weights are laid out as PyTorch's: the
// input, forget, cell and output gates in turn.
type LSTM struct {
	Input, Hidden Linear
	// Reverse makes it read each sequence from the last row to the first.
	Reverse bool
}

// NewLSTM returns a layer of zeros.
func NewLSTM(in, units int) LSTM {
	return LSTM{Input: NewLinear(in, 4*units), Hidden: NewLinear(units, 4*units)}
}

// Params lists the weights.
func (l LSTM) Params() []*Param { return slices.Concat(l.Input.Params(), l.Hidden.Params()) }

// Initialise draws weights as PyTorch does.
func (l LSTM) Initialise(random *rand.Rand) {
	for _, w := range l.Params() {
		w.uniform(random, float32(1/math.Sqrt(float64(l.Hidden.Weight.Cols))))
	}
}

// Final returns the state in which each sequence ends. That of an empty sequence is zeros.
func (l LSTM) Final(p *Pass, x *Tensor, lengths []int) *Tensor {
	last := Starts(lengths)
	for i, n := range lengths {
		if n == 0 {
			last[i] = -1
		} else if !l.Reverse {
			last[i] += n - 1
		}
	}
	return Gather(p, l.Forward(p, x, lengths), last)
}

// Forward returns the state after each row of x.
func (l LSTM) Forward(p *Pass, x *Tensor, lengths []int) *Tensor {
	z, units := l.Input.Forward(p, x), l.Hidden.Weight.Cols
	r := recurrence{
		LSTM: l, times: schedule(lengths, l.Reverse),
		gates: p.matrix(x.Rows, 4*units), hiddenBefore: p.zeros(x.Rows, units),
		cellBefore: p.zeros(x.Rows, units), squashed: p.matrix(x.Rows, units),
	}
	y := p.matrix(x.Rows, units)
	r.forward(p, y, z.Matrix)
	return p.result(y, z.tracked || !l.Hidden.Weight.Frozen || !l.Hidden.Bias.Frozen, func(d mat.Matrix) {
		p.give(z, r.backward(p, d))
		p.recycle(d)
	})
}

// schedule lists for each time the rows that are read then, longest sequence first, so that a
// sequence keeps its position in the batch until it ends.
func schedule(lengths []int, reverse bool) (times [][]int) {
	starts := Starts(lengths)
	for _, i := range longestFirst(lengths) {
		for t := range lengths[i] {
			if t == len(times) {
				times = append(times, nil)
			}
			row := starts[i] + t
			if reverse {
				row = starts[i] + lengths[i] - 1 - t
			}
			times[t] = append(times[t], row)
		}
	}
	return times
}

// recurrence is one run of an LSTM. Its matrices are in the order of times, so that each step's rows lie together.
type recurrence struct {
	LSTM
	times                    [][]int
	gates                    mat.Matrix
	hiddenBefore, cellBefore mat.Matrix
	squashed                 mat.Matrix // tanh of the new cell
}

func quarters(row []float32) (input, forget, candidate, output []float32) {
	n := len(row) / 4
	return row[:n], row[n : 2*n], row[2*n : 3*n], row[3*n:]
}

func batch(m mat.Matrix, first, n int) mat.Matrix { return m.Part(first, n, 0, m.Cols) }

func (r *recurrence) forward(p *Pass, y, z mat.Matrix) {
	weights, cell, first := r.Hidden.Weight.packedT(p), p.matrix(1, y.Cols).Data, 0
	for t, rows := range r.times {
		n := len(rows)
		p.work.MulPacked(batch(r.gates, first, n), batch(r.hiddenBefore, first, n).N(), weights, mat.Repeat(r.Hidden.Bias.Data, n))
		for s, row := range rows {
			at, hidden := first+s, y.Row(row)
			gates := r.gates.Row(at)
			kernel.Add(gates, gates, z.Row(row))
			input, forget, candidate, output := quarters(gates)
			kernel.Sigmoid(gates[:2*y.Cols], gates)
			kernel.Tanh(candidate, candidate)
			kernel.Sigmoid(output, output)
			for j, before := range r.cellBefore.Row(at) {
				cell[j] = forget[j]*before + input[j]*candidate[j]
			}
			kernel.Tanh(r.squashed.Row(at), cell)
			for j, squashed := range r.squashed.Row(at) {
				hidden[j] = output[j] * squashed
			}
			if t+1 < len(r.times) && s < len(r.times[t+1]) {
				copy(r.hiddenBefore.Row(at+n), hidden)
				copy(r.cellBefore.Row(at+n), cell)
			}
		}
		first += n
	}
}

// backward overwrites the gates with their gradients, and returns those in the order of the input.
func (r *recurrence) backward(p *Pass, dy mat.Matrix) mat.Matrix {
	weights, dz, first := r.Hidden.Weight.packedN(p), p.matrix(dy.Rows, r.gates.Cols), dy.Rows
	dHidden, dCell := p.zeros(len(r.times[0]), dy.Cols), p.zeros(len(r.times[0]), dy.Cols)
	for _, rows := range slices.Backward(r.times) {
		first -= len(rows)
		for s, row := range rows {
			at := first + s
			input, forget, candidate, output := quarters(r.gates.Row(at))
			before, direct, later, carried := r.cellBefore.Row(at), dy.Row(row), dHidden.Row(s), dCell.Row(s)
			for j, squashed := range r.squashed.Row(at) {
				i, f, g, o := input[j], forget[j], candidate[j], output[j]
				dh := flushed(direct[j] + later[j])
				dc := flushed(carried[j] + dh*o*(1-squashed*squashed))
				input[j], forget[j] = dc*g*i*(1-i), dc*before[j]*f*(1-f)
				candidate[j], output[j] = dc*i*(1-g*g), dh*squashed*o*(1-o)
				carried[j] = dc * f
			}
			copy(dz.Row(row), r.gates.Row(at))
		}
		p.work.MulPacked(batch(dHidden, 0, len(rows)), batch(r.gates, first, len(rows)).N(), weights, mat.Matrix{})
	}
	r.Hidden.addGrads(p, r.gates, r.hiddenBefore)
	return dz
}

// flushed ends a gradient that is fading through time before it becomes subnormal, which is slow.
func flushed(x float32) float32 {
	if math.Abs(float64(x)) < 1e-16 {
		return 0
	}
	return x
}

// BiLSTM reads each sequence both ways.
type BiLSTM struct{ Ahead, Back LSTM }

// NewBiLSTM returns a layer of zeros, with the given number of units each way.
func NewBiLSTM(in, units int) BiLSTM {
	b := BiLSTM{NewLSTM(in, units), NewLSTM(in, units)}
	b.Back.Reverse = true
	return b
}

// Params lists the weights.
func (b BiLSTM) Params() []*Param { return slices.Concat(b.Ahead.Params(), b.Back.Params()) }

// Initialise draws weights as PyTorch does.
func (b BiLSTM) Initialise(random *rand.Rand) {
	b.Ahead.Initialise(random)
	b.Back.Initialise(random)
}

// Final returns the two final states of each sequence, side by side.
func (b BiLSTM) Final(p *Pass, x *Tensor, lengths []int) *Tensor {
	return Concat(p, b.Ahead.Final(p, x, lengths), b.Back.Final(p, x, lengths))
}

// Forward returns the two states at each row, side by side.
func (b BiLSTM) Forward(p *Pass, x *Tensor, lengths []int) *Tensor {
	return Concat(p, b.Ahead.Forward(p, x, lengths), b.Back.Forward(p, x, lengths))
}
