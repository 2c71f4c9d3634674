package nn

import (
	"math"

	"github.com/assay-scan/assay/internal/nn/kernel"
)

// Each loss is a sum times a weight, and starts the gradient that Pass.Backward follows. To get the
// mean over a batch that is split among passes, give every part one over the whole batch's count.

// CrossEntropy is the loss for choosing one column in each row of logits.
func CrossEntropy(p *Pass, logits *Tensor, targets []int32, weight float64) float64 {
	d, loss := p.clone(logits.Matrix), 0.0
	for i := range d.Rows {
		row, target := d.Row(i), targets[i]
		top, sum := kernel.Softmax(row, 1)
		loss += math.Log(float64(sum)) + float64(top-logits.Row(i)[target])
		row[target]--
		kernel.Scale(row, row, float32(weight))
	}
	p.give(logits, d)
	return loss * weight
}

// BinaryCrossEntropy is the loss for a sigmoid on each logit. Labels run from 0 to 1, row after row;
// one that is NaN is unknown, and adds nothing.
func BinaryCrossEntropy(p *Pass, logits *Tensor, labels []float32, weight float64) float64 {
	return Focal{Alpha: 0.5}.Loss(p, logits, labels, 2*weight)
}

// Focal is binary cross-entropy that discounts what is already predicted well.
type Focal struct {
	Gamma float64
	// Alpha weighs the positive labels, and 1-Alpha the negative.
	Alpha float64
}

// Loss takes the same arguments as BinaryCrossEntropy.
func (f Focal) Loss(p *Pass, logits *Tensor, labels []float32, weight float64) float64 {
	d, loss := p.matrix(logits.Rows, logits.Cols), 0.0
	for i, logit := range logits.Data {
		z, y := float64(logit), float64(labels[i])
		if math.IsNaN(y) {
			d.Data[i] = 0
			continue
		}
		yes, no := 1/(1+math.Exp(-z)), 1/(1+math.Exp(z))
		entropy := max(z, 0) - z*y + math.Log1p(math.Exp(-math.Abs(z)))
		miss := y*no + (1-y)*yes
		focus := weight * (f.Alpha*y + (1-f.Alpha)*(1-y)) * math.Pow(miss, f.Gamma)
		slope := yes - y
		if miss > 0 {
			slope += entropy * f.Gamma * (1 - 2*y) * yes * no / miss
		}
		loss += focus * entropy
		d.Data[i] = flushed(float32(focus * slope))
	}
	p.give(logits, d)
	return loss
}
