package kernel

import "golang.org/x/sys/cpu"

func nativeSets() []*set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := set{
		name: "avx2",
		tiles: [FormatCount]*Tile{
			FP32:  {Format: FP32, Width: 16, run: tileFP32AVX2},
			Int16: {Format: Int16, Width: 16, run: tileInt16AVX2},
			Int8:  {Format: Int8, Width: 16, run: tileInt8AVX2, narrowSums: true},
		},
		add: addAVX2, mul: mulAVX2, scale: scaleAVX2, dot: dotAVX2, bounds: boundsAVX2, roundBF16: roundBF16AVX2,
		expSum: expSumAVX2, logistic: logisticAVX2, gelu: geluAVX2, geluGrad: geluGradAVX2, softmaxGrad: softmaxGradAVX2,
		addSum: addSumAVX2, spread: spreadAVX2, normalise: normaliseAVX2, normSums: normSumsAVX2, normGrad: normGradAVX2,
		dropout: dropoutAVX2, adam: adamAVX2,
		toBF16: toBF16AVX2, toInt16: toInt16AVX2, toUint8: toUint8AVX2, transpose: transposeAVX2,
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ {
		return []*set{&avx2}
	}
	return []*set{&avx2, widened(avx2)}
}

// widened replaces what AVX-512 does better.
func widened(s set) *set {
	s.name = "avx512"
	s.tiles[FP32] = &Tile{Format: FP32, Width: 64, run: tileFP32AVX512}
	if cpu.X86.HasAVX512VNNI {
		s.tiles[Int16] = &Tile{Format: Int16, Width: 64, run: tileInt16AVX512}
		s.tiles[Int8] = &Tile{Format: Int8, Width: 64, run: tileInt8AVX512}
	}
	if cpu.X86.HasAVX512BF16 {
		s.tiles[BF16] = &Tile{Format: BF16, Width: 64, run: tileBF16AVX512}
	}
	s.add, s.mul, s.scale, s.dot, s.bounds = addAVX512, mulAVX512, scaleAVX512, dotAVX512, boundsAVX512
	s.roundBF16, s.expSum, s.logistic = roundBF16AVX512, expSumAVX512, logisticAVX512
	s.gelu, s.geluGrad, s.softmaxGrad = geluAVX512, geluGradAVX512, softmaxGradAVX512
	s.addSum, s.spread, s.normalise = addSumAVX512, spreadAVX512, normaliseAVX512
	s.normSums, s.normGrad, s.dropout, s.adam = normSumsAVX512, normGradAVX512, dropoutAVX512, adamAVX512
	return &s
}
