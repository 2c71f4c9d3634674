package mat

import (
	"fmt"

	"github.com/assay-scan/assay/internal/nn/kernel"
)

// Workspace is the scratch memory for one goroutine's products. Its zero value is ready for use.
type Workspace struct {
	right                           Packed
	turned, encoded, rowTerms, edge []float32
	inverse, scaled                 []float32
}

// Rows of the left operand are taken in blocks that stay in the second-level cache while every panel passes them.
const (
	blockWords = 48 << 10
	blockRows  = 48 // a multiple of the kernels' heights on x86 and of kernel.Block
)

var zeros [kernel.MaxWidth]float32

// Mul sets c = a×b + add. No dimension may be 0. add may be c itself, or the zero Matrix for none.
// If c has room for whole panels (see PanelCols) its extra columns are overwritten, which saves a copy.
func (w *Workspace) Mul(c Matrix, a, b Operand, add Matrix, f kernel.Format) {
	w.Pack(&w.right, b, f)
	w.MulPacked(c, a, &w.right, add)
}

// PanelCols rounds a number of columns up to whole panels.
func PanelCols(cols int, f kernel.Format) int {
	width := kernel.TileFor(f).Width
	return (cols + width - 1) / width * width
}

// MulPacked is Mul for a right operand that is already packed.
func (w *Workspace) MulPacked(c Matrix, a Operand, b *Packed, add Matrix) {
	rows, inner := a.shape()
	if inner != b.rows || c.Rows != rows || c.Cols < b.cols {
		panic(fmt.Sprintf("mat: %d×%d times %d×%d into %d×%d", rows, inner, b.rows, b.cols, c.Rows, c.Cols))
	}
	step := max(blockWords/b.words/blockRows, 2) * blockRows
	for first := 0; first < rows; {
		n := rows - first
		if n > step+step/2 { // a short last block would read all of b for little work
			n = step
		}
		left := w.left(a, first, n, b)
		strip := kernel.Strip{Rows: n, Words: b.words, A: left.Data, AStride: left.Stride, RowTerms: w.rowTerms}
		for col := 0; col < b.cols; col += b.tile.Width {
			strip.B, strip.ColTerms = b.panel(col)
			out, addend := c.Part(first, n, col, min(b.tile.Width, c.Cols-col)), Repeat(zeros[:], n)
			if add.Data != nil {
				addend = add.Part(first, n, col, out.Cols)
			}
			w.multiplyStrip(b.tile, &strip, out, addend)
		}
		first += n
	}
}

func (w *Workspace) multiplyStrip(tile *kernel.Tile, strip *kernel.Strip, c, add Matrix) {
	out := c
	if c.Cols < tile.Width { // the kernels write whole panels
		out = spaced(&w.edge, c.Rows, tile.Width)
		if add.Cols < tile.Width {
			copyRows(out, add)
			add = out
		}
	}
	strip.C, strip.CStride, strip.Add, strip.AddStride = out.Data, out.Stride, add.Data, add.Stride
	tile.Multiply(strip)
	if c.Cols < tile.Width {
		copyRows(c, out)
	}
}

func copyRows(dst, src Matrix) {
	for i := range dst.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}
