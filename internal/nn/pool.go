package nn

import (
	"fmt"
	"math"
	"slices"

	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/mat"
)

// Pooling is a way to make one vector of a sequence.
type Pooling uint8

// The poolings.
const (
	MeanPooling  Pooling = iota
	FirstPooling         // the first row, which for an encoder is that of the start token
	MaxPooling
)

// ParsePooling reads mean, cls or max.
func ParsePooling(name string) (Pooling, error) {
	i := slices.Index([]string{"mean", "cls", "max"}, name)
	if i < 0 {
		return 0, fmt.Errorf("unknown pooling %q: use mean, cls or max", name)
	}
	return Pooling(i), nil
}

// Starts returns the first row of each packed sequence.
func Starts(lengths []int) []int {
	starts := make([]int, len(lengths))
	for i := 1; i < len(starts); i++ {
		starts[i] = starts[i-1] + lengths[i-1]
	}
	return starts
}

// Pool returns a row for each sequence. That of an empty sequence is zeros.
func Pool(p *Pass, x *Tensor, lengths []int, how Pooling) *Tensor {
	starts := Starts(lengths)
	switch how {
	case MeanPooling:
		return poolMean(p, x, starts, lengths)
	case MaxPooling:
		return poolMax(p, x, starts, lengths)
	}
	for i, n := range lengths {
		if n == 0 {
			starts[i] = -1
		}
	}
	return Gather(p, x, starts)
}

// PoolWeighted is a mean in which each row counts by the softmax, within its sequence, of its score.
// No sequence may be empty.
func PoolWeighted(p *Pass, x, scores *Tensor, lengths []int) *Tensor {
	y, shares, starts := p.zeros(len(lengths), x.Cols), p.clone(scores.Matrix).Data, Starts(lengths)
	for i, n := range lengths {
		own := shares[starts[i]:][:n]
		top, sum := slices.Max(own), float32(0)
		for row := range own {
			own[row] = flushed(float32(math.Exp(float64(own[row] - top))))
			sum += own[row]
		}
		for row := range own {
			own[row] /= sum
			for col, v := range x.Row(starts[i] + row) {
				y.Row(i)[col] += own[row] * v
			}
		}
	}
	return p.result(y, x.tracked || scores.tracked, func(d mat.Matrix) {
		dx, dScores := p.matrix(x.Rows, x.Cols), p.matrix(x.Rows, 1)
		for i, n := range lengths {
			mean := kernel.Dot(d.Row(i), y.Row(i))
			for row := starts[i]; row < starts[i]+n; row++ {
				kernel.Scale(dx.Row(row), d.Row(i), shares[row])
				dScores.Data[row] = shares[row] * (kernel.Dot(d.Row(i), x.Row(row)) - mean)
			}
		}
		p.give(x, dx)
		p.give(scores, dScores)
		p.recycle(d)
	})
}

func poolMean(p *Pass, x *Tensor, starts, lengths []int) *Tensor {
	y := p.zeros(len(lengths), x.Cols)
	for i, n := range lengths {
		for row := range n {
			kernel.Add(y.Row(i), y.Row(i), x.Row(starts[i]+row))
		}
		kernel.Scale(y.Row(i), y.Row(i), 1/float32(max(n, 1)))
	}
	return p.result(y, x.tracked, func(d mat.Matrix) {
		dx := p.matrix(x.Rows, x.Cols)
		for i, n := range lengths {
			for row := range n {
				kernel.Scale(dx.Row(starts[i]+row), d.Row(i), 1/float32(n))
			}
		}
		p.give(x, dx)
		p.recycle(d)
	})
}

func poolMax(p *Pass, x *Tensor, starts, lengths []int) *Tensor {
	y, winners := p.zeros(len(lengths), x.Cols), make([]int, len(lengths)*x.Cols)
	for i, n := range lengths {
		best := y.Row(i)
		for row := starts[i]; row < starts[i]+n; row++ {
			for col, v := range x.Row(row) {
				if v > best[col] || row == starts[i] {
					best[col], winners[i*x.Cols+col] = v, row
				}
			}
		}
	}
	return p.result(y, x.tracked, func(d mat.Matrix) {
		dx := p.zeros(x.Rows, x.Cols)
		for at, row := range winners {
			if lengths[at/x.Cols] > 0 {
				dx.Row(row)[at%x.Cols] = d.Data[at]
			}
		}
		p.give(x, dx)
		p.recycle(d)
	})
}
