package nn

import (
	"math"

	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/mat"
)

// queryBlock is how many queries inference takes at a time, so that their scores stay in cache.
const queryBlock = 48

// head is one attention head over one sequence.
type head struct {
	row, rows, col, cols int
	format               kernel.Format
	dropout              float32
	key                  uint32
	weights              mat.Matrix // after softmax, before dropout; kept for the gradient
}

// Attention is multi-head self-attention within each sequence. A row of qkv holds a token's
// query, key and value side by side.
func Attention(p *Pass, qkv *Tensor, lengths []int, heads int, dropout float32) *Tensor {
	// These products are too small to repay scaling their operands to integers.
	format := kernel.FP32
	if p.format != kernel.FP32 && kernel.TrainingFormat() == kernel.BF16 {
		format = kernel.BF16
	}
	if !p.training() {
		dropout = 0
	}
	y := p.matrix(qkv.Rows, qkv.Cols/3)
	var recorded []head
	for i, start := range Starts(lengths) {
		for col, cols := 0, y.Cols/heads; col < y.Cols && lengths[i] > 0; col += cols {
			h := head{row: start, rows: lengths[i], col: col, cols: cols, format: format, dropout: dropout}
			h.forward(p, y, qkv)
			if qkv.tracked {
				recorded = append(recorded, h)
			} else {
				p.recycle(h.weights)
			}
		}
	}
	return p.result(y, qkv.tracked, func(d mat.Matrix) {
		dqkv := p.matrix(qkv.Rows, qkv.Cols)
		for _, h := range recorded {
			h.backward(p, dqkv, d, qkv.Matrix)
		}
		p.give(qkv, dqkv)
		p.recycle(d)
	})
}

func (h *head) part(m mat.Matrix, col int) mat.Matrix {
	return m.Part(h.row, h.rows, col+h.col, h.cols)
}

func (h *head) split(qkv mat.Matrix) (q, k, v mat.Matrix) {
	return h.part(qkv, 0), h.part(qkv, qkv.Cols/3), h.part(qkv, 2*qkv.Cols/3)
}

func (h *head) scale() float32 { return float32(1 / math.Sqrt(float64(h.cols))) }

// unpadded views the columns of a matrix of scores that belong to keys.
func (h *head) unpadded(scores mat.Matrix) mat.Matrix { return scores.Part(0, scores.Rows, 0, h.rows) }

// dropped returns scores after dropout, in dst if there is any. It goes by rows so that the mask
// does not depend on the width of this processor's panels.
func (h *head) dropped(dst, scores mat.Matrix) mat.Matrix {
	if h.dropout == 0 {
		return scores
	}
	width := kernel.Padded(h.rows)
	for i := range scores.Rows {
		kernel.Dropout(dst.Row(i)[:width], scores.Row(i), h.key+uint32(i*width), h.dropout)
	}
	return dst
}

func (h *head) forward(p *Pass, y mat.Matrix, qkv *Tensor) {
	q, k, v := h.split(qkv.Matrix)
	p.work.Pack(&p.keys, k.T(), h.format)
	p.work.Pack(&p.values, v.N(), h.format)
	block := h.rows
	if !p.training() {
		block = min(block, queryBlock)
	}
	h.weights = p.matrix(block, mat.PanelCols(h.rows, h.format))
	for first := 0; first < h.rows; first += block {
		n := min(block, h.rows-first)
		weights := h.weights.Part(0, n, 0, h.weights.Cols)
		p.work.MulPacked(weights, q.Part(first, n, 0, h.cols).N(), &p.keys, mat.Matrix{})
		for i := range n {
			row := weights.Row(i)[:kernel.Padded(h.rows)]
			for j := h.rows; j < len(row); j++ {
				row[j] = float32(math.Inf(-1))
			}
			kernel.Softmax(row, h.scale())
		}
		if h.dropout > 0 {
			h.key = p.random.Uint32()
			weights = h.dropped(p.matrix(weights.Rows, weights.Cols), weights)
		}
		p.work.MulPacked(y.Part(h.row+first, n, h.col, h.cols), h.unpadded(weights).N(), &p.values, mat.Matrix{})
		if h.dropout > 0 {
			p.recycle(weights)
		}
	}
}

func (h *head) backward(p *Pass, dqkv, dy, qkv mat.Matrix) {
	q, k, v := h.split(qkv)
	dq, dk, dv := h.split(dqkv)
	d, scores, none := h.part(dy, 0), p.matrix(h.rows, h.weights.Cols), mat.Matrix{}

	p.work.Mul(dv, h.unpadded(h.dropped(scores, h.weights)).T(), d.N(), none, h.format)

	p.work.Mul(scores, d.N(), v.T(), none, h.format)
	h.dropped(scores, scores)
	for i := range h.rows {
		kernel.SoftmaxGrad(scores.Row(i)[:kernel.Padded(h.rows)], h.weights.Row(i), h.scale())
	}
	p.work.Mul(dq, h.unpadded(scores).N(), k.N(), none, h.format)
	p.work.Mul(dk, h.unpadded(scores).T(), q.N(), none, h.format)
	p.recycle(scores)
}
