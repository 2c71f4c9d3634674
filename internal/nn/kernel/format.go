package kernel

import (
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// Format is how the operands of a matrix product are held. Results are always float32.
type Format uint8

// The formats. Values narrower than 32 bits are packed into words, which are kept in []float32.
const (
	FP32 Format = iota
	BF16
	// Int16 scales each row and column by its length, so that no sum can overflow. It stands in
	// for BF16 on processors that cannot multiply that.
	Int16
	// Int8 scales each row and column by its range. It is for inference.
	Int8
	// FormatCount bounds the formats.
	FormatCount
)

var formatNames = [FormatCount]string{"fp32", "bf16", "int16", "int8"}

func (f Format) String() string { return formatNames[f] }

// ParseFormat is the inverse of String.
func ParseFormat(name string) (Format, error) {
	i := slices.Index(formatNames[:], name)
	if i < 0 {
		return 0, fmt.Errorf("unknown precision %q: use fp32, bf16, int16 or int8", name)
	}
	return Format(i), nil
}

// Native reports whether the processor multiplies this format. If not, products run as FP32.
func (f Format) Native() bool { return active.tiles[f] != nil }

// TrainingFormat is the fastest format on this processor that is exact enough for gradients.
func TrainingFormat() Format {
	for _, f := range []Format{BF16, Int16} {
		if f.Native() && active != &plain {
			return f
		}
	}
	return FP32
}

// Words is the room that n values take. Narrow formats are padded with zeros to whole blocks.
func (f Format) Words(n int) int {
	switch f {
	case FP32:
		return n
	case Int8:
		return Padded(n) / 4
	default:
		return Padded(n) / 2
	}
}

// Padded rounds n up to whole blocks.
func Padded(n int) int { return (n + Block - 1) &^ (Block - 1) }

// View shows words as narrower values.
func View[T int8 | uint8 | int16 | uint16 | uint32](words []float32) []T {
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*4/int(unsafe.Sizeof(value)))
}

// RoundBF16 rounds each value to the nearest bfloat16.
func RoundBF16(dst, x []float32) {
	n := whole(dst)
	active.roundBF16(dst[:n], x[:n])
	roundBF16Go(dst[n:], x[n:])
}

// EncodeLeft writes a row of the left operand as words, each value v standing for (v-zero)×scale.
func (t *Tile) EncodeLeft(words, x []float32) (scale, zero float32) {
	n := whole(x)
	words = words[:t.Format.Words(len(x))]
	tail := words[t.Format.Words(n):]
	clear(tail)
	switch t.Format {
	case BF16:
		active.toBF16(x[:n], words)
		toBF16Go(x[n:], tail)
	case Int16:
		// By Cauchy and Schwarz, two vectors of this length have a product of about 2³⁰ at most.
		scale = float32(math.Sqrt(float64(Dot(x, x)))) / math.MaxInt16
		active.toInt16(x[:n], words, inverse(scale))
		toInt16Go(x[n:], tail, inverse(scale))
	case Int8:
		low, high := bounds(x)
		low, high = min(low, 0), max(high, 0)
		scale = (high - low) / math.MaxUint8
		zero = nearest(-low * inverse(scale)) // whole, so that 0 is exact
		toUint8(x, words, inverse(scale), int32(zero))
	default:
		copy(words, x)
	}
	return scale, zero
}

// EncodeRight writes a column of the right operand as words, each value v standing for v×scale.
// For Int8 it also returns the sum of the values, with which a row's zero is taken out of the product.
func (t *Tile) EncodeRight(words, x []float32) (scale, sum float32) {
	if t.Format != Int8 {
		return t.EncodeLeft(words, x)
	}
	if t.narrowSums {
		// 255×128 fits 16 bits, and rounding can add 4 to a lane.
		scale = heaviestLane(x) / 124
	} else {
		low, high := bounds(x)
		scale = max(-low, high) / math.MaxInt8
	}
	words = words[:Int8.Words(len(x))]
	toUint8(x, words, inverse(scale), 128)
	for i := len(x); i < 4*len(words); i++ {
		View[uint8](words)[i] = 128
	}
	total := -128 * 4 * len(words)
	packed := View[uint32](words)
	for i, w := range packed {
		pairs := w&0x00ff00ff + w>>8&0x00ff00ff
		total += int(pairs&0xffff + pairs>>16)
		packed[i] = w ^ 0x80808080
	}
	return scale, float32(total)
}

// heaviestLane is the largest sum of like-signed values that share a 16-bit lane: the first or the
// second halves of four words.
func heaviestLane(x []float32) float32 {
	var heaviest float32
	var last [Block]float32
	copy(last[:], x[whole(x):])
	for _, blocks := range [][]float32{x[:whole(x)], last[:]} {
		for at := 0; at < len(blocks); at += Block {
			for lane := at; lane < at+4; lane += 2 {
				v := (*[Block - 2]float32)(blocks[lane:])
				sum := (v[0] + v[1]) + (v[4] + v[5]) + ((v[8] + v[9]) + (v[12] + v[13]))
				size := (abs(v[0]) + abs(v[1])) + (abs(v[4]) + abs(v[5])) + ((abs(v[8]) + abs(v[9])) + (abs(v[12]) + abs(v[13])))
				if weight := size + abs(sum); weight > heaviest {
					heaviest = weight
				}
			}
		}
	}
	return heaviest / 2
}

func toUint8(x, words []float32, factor float32, zero int32) {
	n := whole(x)
	active.toUint8(x[:n], words[:n/4], factor, zero)
	toUint8Go(x[n:], words[n/4:], factor, zero)
}

func inverse(scale float32) float32 {
	if scale < 1e-30 {
		return 0
	}
	return 1 / scale
}

// Transpose writes the rows×cols words of src to dst as cols×rows.
func Transpose(dst, src []float32, dstStride, srcStride, rows, cols int) {
	if rows == 0 || cols == 0 {
		return
	}
	_, _ = dst[(cols-1)*dstStride+rows-1], src[(rows-1)*srcStride+cols-1]
	if rows < Block || cols < 4 {
		transposeRows(dst, src, dstStride, srcStride, rows, cols)
		return
	}
	// The last blocks overlap those before them, so that none is ragged.
	for row := 0; row < rows; row += Block {
		row := min(row, rows-Block)
		active.transpose(dst[row:], src[row*srcStride:], dstStride, srcStride, cols&^3)
		if col := cols - 4; col%4 != 0 {
			active.transpose(dst[col*dstStride+row:], src[row*srcStride+col:], dstStride, srcStride, 4)
		}
	}
}
