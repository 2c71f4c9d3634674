package mat

import (
	"math"
	"slices"

	"github.com/assay-scan/assay/internal/nn/kernel"
)

// Balance returns a factor for each column of sample, a typical left operand. A transformer has a
// few columns that are many times larger than the rest, and would leave them few of Int8's steps.
// The factors shrink those by the square root of their excess, an idea taken from SmoothQuant.
func Balance(sample Matrix) []float32 {
	sizes := make([]float32, sample.Cols)
	for i := range sample.Rows {
		for col, v := range sample.Row(i) {
			sizes[col] = max(sizes[col], v, -v)
		}
	}
	usual := slices.Sorted(slices.Values(sizes))[len(sizes)*3/4]
	for col, size := range sizes {
		sizes[col] = 1
		if usual > 0 && size > usual {
			sizes[col] = float32(math.Sqrt(float64(usual / size)))
		}
	}
	return sizes
}

// PackBalanced is Pack for the integer formats, with the factors from Balance. Products with b will
// multiply the left operand's columns by them, and b's rows are divided to match.
func (w *Workspace) PackBalanced(b *Packed, src Operand, f kernel.Format, factors []float32) {
	b.balance = factors
	w.inverse = resized(w.inverse, len(factors))
	for i, factor := range factors {
		w.inverse[i] = 1 / factor
	}
	w.pack(b, src, f)
}

// balanced returns row times factors, in scratch memory, or row itself if there are none.
func (w *Workspace) balanced(row, factors []float32) []float32 {
	if len(factors) == 0 {
		return row
	}
	w.scaled = resized(w.scaled, len(row))
	kernel.Mul(w.scaled, row, factors)
	return w.scaled
}
