// Package mat multiplies float32 matrices, with operands held in any of the kernels' formats.
package mat

import (
	"unsafe"

	"github.com/assay-scan/assay/internal/nn/kernel"
)

// Matrix is a view of values in row-major order.
type Matrix struct {
	Data       []float32
	Rows, Cols int
	// Stride is the distance from one row to the next. If it is 0, every row is the same.
	Stride int
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix { return Dense(Aligned(rows*cols), rows, cols) }

// Dense views the start of data as a matrix with no gaps between its rows.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data[:rows*cols], Rows: rows, Cols: cols, Stride: cols}
}

// Repeat views one row as many.
func Repeat(row []float32, rows int) Matrix { return Matrix{Data: row, Rows: rows, Cols: len(row)} }

// Row returns a row's values.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Part views a rectangle of m, which must not be empty.
func (m Matrix) Part(row, rows, col, cols int) Matrix {
	return Matrix{Data: m.Data[row*m.Stride+col:][:(rows-1)*m.Stride+cols], Rows: rows, Cols: cols, Stride: m.Stride}
}

// Aligned returns n zeros that start a cache line.
func Aligned(n int) []float32 {
	data := make([]float32, n+kernel.Block-1)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) % 64 / 4)
	return data[skip : skip+n : skip+n]
}

// resized reuses a buffer whose contents no longer matter.
func resized(buffer []float32, n int) []float32 {
	if cap(buffer) < n {
		return Aligned(max(n, 2*cap(buffer)))[:n]
	}
	return buffer[:n]
}

// spaced reuses a buffer for rows that are an odd number of cache lines apart, so that they do not evict each other.
func spaced(buffer *[]float32, rows, cols int) Matrix {
	stride := kernel.Padded(cols) | kernel.Block
	*buffer = resized(*buffer, rows*stride)
	return Matrix{Data: *buffer, Rows: rows, Cols: cols, Stride: stride}
}

func transpose(dst, src Matrix) {
	kernel.Transpose(dst.Data, src.Data, dst.Stride, src.Stride, src.Rows, src.Cols)
}
