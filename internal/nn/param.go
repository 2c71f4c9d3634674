package nn

import (
	"math/rand/v2"
	"sync"

	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/mat"
	"github.com/assay-scan/assay/internal/nn/weights"
)

// Param is a matrix or vector of weights. Any number of passes may read it at once.
type Param struct {
	mat.Matrix
	// Frozen keeps training from changing it.
	Frozen bool

	vector             bool
	straight, reversed [kernel.FormatCount]layout
}

// layout is a copy of a Param packed for products, made on first use.
type layout struct {
	sync.Mutex
	mat.Packed
	current bool
	used    bool // since the last change
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) *Param { return &Param{Matrix: mat.New(rows, cols)} }

// NewVector returns a vector of zeros: a bias or a gain.
func NewVector(n int) *Param { return &Param{Matrix: mat.New(1, n), vector: true} }

// IsVector tells biases and gains from matrices.
func (w *Param) IsVector() bool { return w.vector }

// Tensor views the weights under a name, for reading or writing a file.
func (w *Param) Tensor(name string) weights.Tensor {
	shape := []uint64{uint64(w.Rows), uint64(w.Cols)}
	if w.vector {
		shape = shape[1:]
	}
	return weights.Tensor{Name: name, Shape: shape, Data: w.Data}
}

// Normal draws the weights afresh, with mean 0.
func (w *Param) Normal(random *rand.Rand, deviation float64) {
	for i := range w.Data {
		w.Data[i] = float32(random.NormFloat64() * deviation)
	}
}

func (w *Param) uniform(random *rand.Rand, bound float32) {
	for i := range w.Data {
		w.Data[i] = (2*random.Float32() - 1) * bound
	}
}

// Changed must be called when weights that a pass has used are overwritten, before any pass runs again.
// It packs them anew in the ways that they were last used.
func (w *Param) Changed(p *Pass) {
	for format := range kernel.FormatCount {
		for l, operand := range map[*layout]mat.Operand{&w.straight[format]: w.N(), &w.reversed[format]: w.T()} {
			if l.used {
				p.work.Pack(&l.Packed, operand, format)
			}
			l.current, l.used = l.used, false
		}
	}
}

func (p *Pass) packed(l *layout, operand mat.Operand, format kernel.Format) *mat.Packed {
	l.Lock()
	defer l.Unlock()
	if !l.current || !l.Ready(format) {
		p.work.Pack(&l.Packed, operand, format)
	}
	l.current, l.used = true, true
	return &l.Packed
}

// packedT is the operand that takes a layer's input to its output.
func (w *Param) packedT(p *Pass) *mat.Packed { return p.packed(&w.reversed[p.format], w.T(), p.format) }

// calibrate packs for Int8 with regard to a typical input, unless passes may already be reading the packed weights.
func (w *Param) calibrate(p *Pass, sample mat.Matrix) {
	l := &w.reversed[kernel.Int8]
	l.Lock()
	defer l.Unlock()
	if !l.current {
		p.work.PackBalanced(&l.Packed, w.T(), kernel.Int8, mat.Balance(sample))
		l.current = true
	}
}

// vocabularyRows is more outputs than a hidden layer has.
const vocabularyRows = 4096

// packedN is the operand that takes the gradient back.
func (w *Param) packedN(p *Pass) *mat.Packed {
	format := p.format
	if format == kernel.Int16 && w.Rows > vocabularyRows {
		format = kernel.FP32 // integers would round a softmax's thousands of small values to 0
	}
	return p.packed(&w.straight[format], w.N(), format)
}
