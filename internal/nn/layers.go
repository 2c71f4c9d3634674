package nn

import (
	"math"
	"math/rand/v2"

	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/mat"
)

// Linear computes x×Weightᵀ + Bias.
type Linear struct {
	Weight *Param // out×in
	Bias   *Param
}

// NewLinear returns a layer of zeros.
func NewLinear(in, out int) Linear { return Linear{NewMatrix(out, in), NewVector(out)} }

// Initialise draws weights as PyTorch does.
func (l Linear) Initialise(random *rand.Rand) {
	for _, w := range l.Params() {
		w.uniform(random, float32(1/math.Sqrt(float64(l.Weight.Cols))))
	}
}

// Params lists the weights.
func (l Linear) Params() []*Param { return []*Param{l.Weight, l.Bias} }

// Forward applies the layer to each row.
func (l Linear) Forward(p *Pass, x *Tensor) *Tensor {
	if p.calibrating && !x.sparse {
		l.Weight.calibrate(p, x.Matrix)
	}
	y := p.matrix(x.Rows, l.Weight.Rows)
	p.work.MulPacked(y, x.N(), l.Weight.packedT(p), mat.Repeat(l.Bias.Data, x.Rows))
	return p.result(y, x.tracked || !l.Weight.Frozen || !l.Bias.Frozen, func(d mat.Matrix) {
		l.addGrads(p, d, x.Matrix)
		if x.tracked {
			earlier := x.grad
			if earlier.Data == nil {
				x.grad = p.matrix(x.Rows, x.Cols)
			}
			p.work.MulPacked(x.grad, d.N(), l.Weight.packedN(p), earlier)
		}
		p.recycle(d)
	})
}

func (l Linear) addGrads(p *Pass, d, x mat.Matrix) {
	if !l.Weight.Frozen {
		grad := p.Grad(l.Weight)
		p.work.Mul(grad, d.T(), x.N(), grad, p.format)
	}
	if !l.Bias.Frozen {
		grad := p.Grad(l.Bias).Data
		for i := range d.Rows {
			kernel.Add(grad, grad, d.Row(i))
		}
	}
}

// ForwardGELU is Forward followed by the exact GELU.
func (l Linear) ForwardGELU(p *Pass, x *Tensor) *Tensor {
	z := l.Forward(p, x)
	y := z.Matrix
	if z.tracked {
		y = p.matrix(z.Rows, z.Cols)
	}
	kernel.GELU(y.Data, z.Data)
	out := p.result(y, z.tracked, func(d mat.Matrix) {
		kernel.GELUGrad(d.Data, z.Data)
		p.give(z, d)
	})
	out.sparse = true
	return out
}

// LayerNorm brings each row to mean 0 and variance 1, then applies a gain and a bias.
type LayerNorm struct {
	Gain, Bias *Param
	Epsilon    float32
}

// NewLayerNorm returns a layer with gain 1 and bias 0.
func NewLayerNorm(width int, epsilon float32) LayerNorm {
	l := LayerNorm{NewVector(width), NewVector(width), epsilon}
	for i := range l.Gain.Data {
		l.Gain.Data[i] = 1
	}
	return l
}

// Forward normalises x + residual. The residual may be nil.
func (l LayerNorm) Forward(p *Pass, x, residual *Tensor) *Tensor {
	if residual == nil {
		residual = &Tensor{Matrix: mat.Repeat(p.zeros(1, x.Cols).Data, x.Rows)}
	}
	y := p.matrix(x.Rows, x.Cols)
	unit, factors := y, p.matrix(1, x.Rows).Data
	if p.training() {
		unit = p.matrix(x.Rows, x.Cols)
	}
	for i := range x.Rows {
		factors[i] = kernel.LayerNorm(y.Row(i), unit.Row(i), x.Row(i), residual.Row(i), l.Gain.Data, l.Bias.Data, l.Epsilon)
	}
	return p.result(y, x.tracked || residual.tracked || !l.Gain.Frozen || !l.Bias.Frozen, func(d mat.Matrix) {
		dGain, dBias := p.Grad(l.Gain).Data, p.Grad(l.Bias).Data
		for i := range x.Rows {
			kernel.LayerNormGrad(d.Row(i), unit.Row(i), l.Gain.Data, dGain, dBias, factors[i])
		}
		if residual.tracked {
			p.give(residual, p.clone(d))
		}
		p.give(x, d)
	})
}

// Dropout zeroes a share of x in training, and scales up the rest. Otherwise it returns x.
func Dropout(p *Pass, x *Tensor, rate float32) *Tensor {
	if !p.training() || rate == 0 {
		return x
	}
	y, key := p.matrix(x.Rows, x.Cols), p.random.Uint32()
	kernel.Dropout(y.Data, x.Data, key, rate)
	return p.result(y, x.tracked, func(d mat.Matrix) {
		kernel.Dropout(d.Data, d.Data, key, rate)
		p.give(x, d)
	})
}

// Lookup names rows of a table.
type Lookup struct {
	Table *Param
	Rows  []int32
	// Fixed is a row that training leaves alone (that of the padding token), or -1.
	Fixed int32
}

// Embed sums lookups of the same length.
func Embed(p *Pass, lookups ...Lookup) *Tensor {
	y, tracked := p.zeros(len(lookups[0].Rows), lookups[0].Table.Cols), false
	for _, l := range lookups {
		tracked = tracked || !l.Table.Frozen
		for i, row := range l.Rows {
			kernel.Add(y.Row(i), y.Row(i), l.Table.Row(int(row)))
		}
	}
	return p.result(y, tracked, func(d mat.Matrix) {
		for _, l := range lookups {
			if l.Table.Frozen {
				continue
			}
			grad := p.Grad(l.Table)
			for i, row := range l.Rows {
				if row != l.Fixed {
					kernel.Add(grad.Row(int(row)), grad.Row(int(row)), d.Row(i))
				}
			}
		}
		p.recycle(d)
	})
}

// Gather returns the given rows of x. Row -1 is zeros.
func Gather(p *Pass, x *Tensor, rows []int) *Tensor {
	y := p.zeros(len(rows), x.Cols)
	for i, row := range rows {
		if row >= 0 {
			copy(y.Row(i), x.Row(row))
		}
	}
	return p.result(y, x.tracked, func(d mat.Matrix) {
		dx := p.zeros(x.Rows, x.Cols)
		for i, row := range rows {
			if row >= 0 {
				kernel.Add(dx.Row(row), dx.Row(row), d.Row(i))
			}
		}
		p.give(x, dx)
		p.recycle(d)
	})
}

// Concat puts b's columns after a's.
func Concat(p *Pass, a, b *Tensor) *Tensor {
	y := p.matrix(a.Rows, a.Cols+b.Cols)
	for i := range y.Rows {
		copy(y.Row(i), a.Row(i))
		copy(y.Row(i)[a.Cols:], b.Row(i))
	}
	return p.result(y, a.tracked || b.tracked, func(d mat.Matrix) {
		da, db := p.matrix(a.Rows, a.Cols), p.matrix(b.Rows, b.Cols)
		for i := range d.Rows {
			copy(da.Row(i), d.Row(i))
			copy(db.Row(i), d.Row(i)[a.Cols:])
		}
		p.give(a, da)
		p.give(b, db)
		p.recycle(d)
	})
}
