package mat

import "github.com/assay-scan/assay/internal/nn/kernel"

// Operand is a matrix or its transpose.
type Operand struct {
	m          Matrix
	transposed bool
}

// N is m as it stands.
func (m Matrix) N() Operand { return Operand{m: m} }

// T is the transpose of m. Nothing is copied.
func (m Matrix) T() Operand { return Operand{m: m, transposed: true} }

func (o Operand) shape() (rows, cols int) {
	if o.transposed {
		return o.m.Cols, o.m.Rows
	}
	return o.m.Rows, o.m.Cols
}

func (o Operand) flipped() Operand { return Operand{m: o.m, transposed: !o.transposed} }

// Packed is the right operand of a product, laid out for the kernels in panels of a few columns.
// Weights are packed once and then used by any number of goroutines.
type Packed struct {
	format            kernel.Format // as asked for
	tile              *kernel.Tile
	rows, cols, words int
	panels, terms     []float32
	balance           []float32 // see PackBalanced
}

// Ready reports whether b was packed for this format and for the kernels now in use.
func (b *Packed) Ready(f kernel.Format) bool { return b.format == f && b.tile == kernel.TileFor(f) }

func (b *Packed) panel(col int) (words, terms []float32) {
	width := b.tile.Width
	return b.panels[col*b.words:][:width*b.words], b.terms[2*col:][:2*width]
}

// Pack lays out src in b, reusing b's memory.
func (w *Workspace) Pack(b *Packed, src Operand, f kernel.Format) { w.PackBalanced(b, src, f, nil) }

func (w *Workspace) pack(b *Packed, src Operand, f kernel.Format) {
	b.format, b.tile = f, kernel.TileFor(f)
	b.rows, b.cols = src.shape()
	b.words = b.tile.Format.Words(b.rows)
	width, padded := b.tile.Width, PanelCols(b.cols, f)
	b.panels, b.terms = resized(b.panels, padded*b.words), resized(b.terms, 2*padded)
	for col := 0; col < b.cols; col += width {
		words, terms := b.panel(col)
		n := min(width, b.cols-col)
		if n < width {
			clear(words)
			clear(terms)
		}
		w.packPanel(Dense(words, b.words, width), terms, src, col, n, b.tile)
	}
	if emulatesBF16(f) {
		kernel.RoundBF16(b.panels, b.panels)
	}
}

func (w *Workspace) packPanel(panel Matrix, terms []float32, src Operand, col, n int, tile *kernel.Tile) {
	if tile.Format == kernel.FP32 && !src.transposed {
		for k := range panel.Rows {
			copy(panel.Row(k), src.m.Row(k)[col:col+n])
		}
		return
	}
	columns := w.rows(src.flipped(), col, n)
	if tile.Format != kernel.FP32 {
		encoded := spaced(&w.encoded, n, panel.Rows)
		for i := range n {
			terms[i], terms[tile.Width+i] = tile.EncodeRight(encoded.Row(i), w.balanced(columns.Row(i), w.inverse))
		}
		columns = encoded
	}
	transpose(panel, columns)
}

// rows returns some rows of an operand, each in one piece.
func (w *Workspace) rows(o Operand, first, n int) Matrix {
	if !o.transposed {
		return o.m.Part(first, n, 0, o.m.Cols)
	}
	turned := spaced(&w.turned, n, o.m.Rows)
	transpose(turned, o.m.Part(0, o.m.Rows, first, n))
	return turned
}

// left returns some rows of a left operand as words, and fills w.rowTerms.
func (w *Workspace) left(a Operand, first, n int, b *Packed) Matrix {
	w.rowTerms = resized(w.rowTerms, 2*n)
	if b.tile.Format == kernel.FP32 && !emulatesBF16(b.format) {
		return w.rows(a, first, n)
	}
	encoded := spaced(&w.encoded, n, b.words)
	for done := 0; done < n; done += kernel.Block { // few enough to stay in cache if they must be turned
		rows := w.rows(a, first+done, min(kernel.Block, n-done))
		for r := range rows.Rows {
			if i := done + r; b.tile.Format == kernel.FP32 {
				kernel.RoundBF16(encoded.Row(i), rows.Row(r))
			} else {
				w.rowTerms[2*i], w.rowTerms[2*i+1] = b.tile.EncodeLeft(encoded.Row(i), w.balanced(rows.Row(r), b.balance))
			}
		}
	}
	return encoded
}

// emulatesBF16 says that operands are rounded to bfloat16 and then multiplied as float32, which gives the same results.
func emulatesBF16(f kernel.Format) bool { return f == kernel.BF16 && !f.Native() }
