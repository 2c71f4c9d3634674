package kernel

import "math"

// Tile multiplies rows by one panel of a packed matrix.
type Tile struct {
	Format Format
	// Width is the number of columns in a panel.
	Width int

	run func(c, a, b, add, rowTerms, colTerms []float32, rows, words, cStride, aStride, addStride int)
	// narrowSums says that eight products at a time are summed in 16 bits, which spares
	// multiplications on AVX2 and costs the right operand about one bit.
	narrowSums bool
}

// MaxWidth bounds Tile.Width.
const MaxWidth = 64

// TileFor returns this processor's product for a format, or that for FP32 if it has none.
func TileFor(f Format) *Tile {
	if f.Native() {
		return active.tiles[f]
	}
	return active.tiles[FP32]
}

// Strip is the work for one call of a tile: C = A×B + Add.
type Strip struct {
	Rows, Words int
	A           []float32 // Rows×Words
	B           []float32 // Words×Width, dense
	C, Add      []float32 // Rows×Width; they may be the same, and a stride of 0 repeats Add's first row
	// For the integer formats, RowTerms has the results of EncodeLeft for each row in turn, and
	// ColTerms has those of EncodeRight: Width scales, then Width sums.
	RowTerms, ColTerms          []float32
	AStride, CStride, AddStride int
}

// longestSum splits long float32 sums, which halves their rounding error in a full-size encoder.
const longestSum = 256

// Multiply computes a strip of at least one row and one word.
func (t *Tile) Multiply(s *Strip) {
	last := s.Rows - 1
	_, _ = s.A[last*s.AStride+s.Words-1], s.B[s.Words*t.Width-1]
	_, _ = s.C[last*s.CStride+t.Width-1], s.Add[last*s.AddStride+t.Width-1]
	_, _ = s.RowTerms[2*last+1], s.ColTerms[2*t.Width-1]
	step, add, addStride := s.Words, s.Add, s.AddStride
	if t.Format == FP32 {
		step = longestSum
	}
	for k := 0; k < s.Words; k += step {
		t.run(s.C, s.A[k:], s.B[k*t.Width:], add, s.RowTerms, s.ColTerms, s.Rows, min(step, s.Words-k), s.CStride, s.AStride, addStride)
		add, addStride = s.C, s.CStride
	}
}

// plainTile is the product in plain Go, for panels of any width that is a multiple of four.
func plainTile(f Format, width int) *Tile {
	dot4 := [FormatCount]func(a, b []float32, stride int) [4]float32{dot4FP32, dot4BF16, dot4Int16, dot4Int8}[f]
	run := func(c, a, b, add, rowTerms, colTerms []float32, rows, words, cStride, aStride, addStride int) {
		for row := range rows {
			for first := 0; first < width; first += 4 {
				for i, sum := range dot4(a[row*aStride:][:words], b[first:], width) {
					col := first + i
					if f == Int8 {
						sum -= rowTerms[2*row+1] * colTerms[width+col]
					}
					if f == Int8 || f == Int16 {
						sum = sum * rowTerms[2*row] * colTerms[col]
					}
					c[row*cStride+col] = sum + add[row*addStride+col]
				}
			}
		}
	}
	return &Tile{Format: f, Width: width, run: run}
}

func dot4FP32(a, b []float32, stride int) [4]float32 {
	var s0, s1, s2, s3 float32
	for k, x := range a {
		w := b[k*stride:][:4]
		s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
	}
	return [4]float32{s0, s1, s2, s3}
}

func dot4BF16(a, b []float32, stride int) (sums [4]float32) {
	right := View[uint32](b)
	for k, x := range View[uint32](a) {
		for i, w := range right[k*stride:][:4] {
			sums[i] += math.Float32frombits(x&^0xffff)*math.Float32frombits(w&^0xffff) +
				math.Float32frombits(x<<16)*math.Float32frombits(w<<16)
		}
	}
	return sums
}

func dot4Int16(a, b []float32, stride int) [4]float32 {
	return dot4Integers(View[int16](a), View[int16](b), stride, 2)
}

func dot4Int8(a, b []float32, stride int) [4]float32 {
	return dot4Integers(View[uint8](a), View[int8](b), stride, 4)
}

func dot4Integers[A int16 | uint8, B int16 | int8](a []A, b []B, stride, perWord int) [4]float32 {
	var s0, s1, s2, s3 int32
	for k := 0; k < len(a); k += perWord {
		w := b[k*stride:][:4*perWord]
		for i, value := range a[k:][:perWord] {
			x := int32(value)
			s0, s1 = s0+x*int32(w[i]), s1+x*int32(w[perWord+i])
			s2, s3 = s2+x*int32(w[2*perWord+i]), s3+x*int32(w[3*perWord+i])
		}
	}
	return [4]float32{float32(s0), float32(s1), float32(s2), float32(s3)}
}
