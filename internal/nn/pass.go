// Package nn has the layers of the neural networks, each with its gradient.
//
// Sequences are packed: their rows follow each other in one matrix, with no padding, and a list of
// lengths says where each ends. A layer computes its result at once. In a training pass it also
// records a step that Backward runs later.
package nn

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/mat"
)

// Pass is one goroutine's memory for running layers. Its tensors last until the next Infer or Train.
type Pass struct {
	format      kernel.Format
	random      *rand.Rand // nil unless training
	calibrating bool
	tape        []func()
	grads       map[*Param][]float32

	work         mat.Workspace
	keys, values mat.Packed
	// Buffers by the logarithm of their size.
	owned, free [bits.UintSize][][]float32
}

// NewPass returns a pass whose matrix products run in the given format.
func NewPass(format kernel.Format) *Pass {
	return &Pass{format: format, grads: map[*Param][]float32{}}
}

// Infer starts a pass that records nothing and has no dropout.
func (p *Pass) Infer() {
	p.random, p.calibrating = nil, false
	clear(p.tape)
	p.tape = p.tape[:0]
	for class, buffers := range p.owned {
		p.free[class] = append(p.free[class][:0], buffers...)
	}
}

// Train starts a pass that records for Backward, and draws its dropout from random.
func (p *Pass) Train(random *rand.Rand) {
	p.Infer()
	p.random = random
}

// Calibrate starts an inference pass on a typical input. In Int8, each Linear that it is the first
// to run keeps more precision for such inputs from then on.
func (p *Pass) Calibrate() {
	p.Infer()
	p.calibrating = p.format == kernel.Int8
}

func (p *Pass) training() bool { return p.random != nil }

// Backward adds the gradient of the pass's losses to Grad of each parameter that they depend on.
func (p *Pass) Backward() {
	for _, step := range slices.Backward(p.tape) {
		step()
	}
}

// Grad is the gradient that this pass has gathered for w since the caller last cleared it.
func (p *Pass) Grad(w *Param) mat.Matrix {
	if p.grads[w] == nil {
		p.grads[w] = mat.Aligned(len(w.Data))
	}
	return mat.Dense(p.grads[w], w.Rows, w.Cols)
}

// Tensor is a dense matrix that flows between layers.
type Tensor struct {
	mat.Matrix
	tracked bool       // whether a trained parameter lies behind it
	sparse  bool       // its large columns change from token to token, so one text cannot calibrate for them
	grad    mat.Matrix // no Data until a later layer has given one
}

// Input copies rows of one length into the pass.
func (p *Pass) Input(rows [][]float32) *Tensor {
	x := &Tensor{Matrix: p.matrix(len(rows), len(rows[0]))}
	for i, row := range rows {
		copy(x.Row(i), row[:x.Cols])
	}
	return x
}

// Release says that no further layer will read these tensors, so that inference can reuse their memory while it is in cache.
func (p *Pass) Release(tensors ...*Tensor) {
	if p.training() {
		return
	}
	for _, t := range tensors {
		p.recycle(t.Matrix)
		t.Data = nil
	}
}

// matrix returns memory that holds stale values.
func (p *Pass) matrix(rows, cols int) mat.Matrix {
	class := bits.Len(uint(max(rows*cols, kernel.Block) - 1))
	last := len(p.free[class]) - 1
	if last < 0 {
		buffer := mat.Aligned(1 << class)
		p.owned[class] = append(p.owned[class], buffer)
		return mat.Dense(buffer, rows, cols)
	}
	buffer := p.free[class][last]
	p.free[class] = p.free[class][:last]
	return mat.Dense(buffer, rows, cols)
}

func (p *Pass) zeros(rows, cols int) mat.Matrix {
	m := p.matrix(rows, cols)
	clear(m.Data)
	return m
}

func (p *Pass) clone(m mat.Matrix) mat.Matrix {
	c := p.matrix(m.Rows, m.Cols)
	copy(c.Data, m.Data)
	return c
}

func (p *Pass) recycle(matrices ...mat.Matrix) {
	for _, m := range matrices {
		if m.Data != nil {
			class := bits.Len(uint(cap(m.Data) - 1))
			p.free[class] = append(p.free[class], m.Data[:cap(m.Data)])
		}
	}
}

// result makes y a layer's output. If tracked, backward will get the gradient at y, and must give it away or recycle it.
func (p *Pass) result(y mat.Matrix, tracked bool, backward func(d mat.Matrix)) *Tensor {
	t := &Tensor{Matrix: y, tracked: tracked && p.training()}
	if t.tracked {
		p.tape = append(p.tape, func() {
			if t.grad.Data != nil {
				backward(t.grad)
			}
		})
	}
	return t
}

// give adds d to the gradient at x, and takes over its memory.
func (p *Pass) give(x *Tensor, d mat.Matrix) {
	switch {
	case !x.tracked:
		p.recycle(d)
	case x.grad.Data == nil:
		x.grad = d
	default:
		kernel.Add(x.grad.Data, x.grad.Data, d.Data)
		p.recycle(d)
	}
}
