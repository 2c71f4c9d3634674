package kernel

import "golang.org/x/sys/cpu"

//go:noescape
func tileFP32NEON(c, a, b, add, rowTerms, colTerms []float32, rows, words, cStride, aStride, addStride int)

//go:noescape
func tileInt8NEON(c, a, b, add, rowTerms, colTerms []float32, rows, words, cStride, aStride, addStride int)

func nativeSets() []*set {
	neon := plain
	neon.name = "neon"
	neon.tiles = [FormatCount]*Tile{FP32: {Format: FP32, Width: 16, run: tileFP32NEON}}
	if cpu.ARM64.HasASIMDDP {
		neon.tiles[Int8] = &Tile{Format: Int8, Width: 16, run: tileInt8NEON}
	}
	return []*set{&neon}
}
