package kernel

import "math"

var plain = set{
	name:  "go",
	tiles: [FormatCount]*Tile{plainTile(FP32, Block), plainTile(BF16, Block), plainTile(Int16, Block), plainTile(Int8, Block)},

	add: addGo, mul: mulGo, scale: scaleGo, dot: dotGo, bounds: boundsGo, roundBF16: roundBF16Go,
	expSum: expSumGo, logistic: logisticGo, gelu: geluGo, geluGrad: geluGradGo, softmaxGrad: softmaxGradGo,
	addSum: addSumGo, spread: spreadGo, normalise: normaliseGo, normSums: normSumsGo, normGrad: normGradGo,
	dropout: dropoutGo, adam: adamGo,
	toBF16: toBF16Go, toInt16: toInt16Go, toUint8: toUint8Go, transpose: transposeGo,
}

func addGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func mulGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func scaleGo(dst, x []float32, factor float32) {
	for i := range dst {
		dst[i] = x[i] * factor
	}
}

func dotGo(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

func boundsGo(x []float32) (low, high float32) {
	low, high = float32(math.Inf(1)), float32(math.Inf(-1))
	for _, v := range x {
		low, high = min(low, v), max(high, v)
	}
	return low, high
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// exp is eˣ for x up to 88, within 3e-7 of it. Below -50 it is 0, since subnormal numbers are slow.
func exp(x float32) float32 {
	if x < -50 {
		return 0
	}
	const rounder = 3<<22 + 127 // leaves the biased exponent in the lowest bits
	const ln2High = 0.693359375 // short enough for its multiples to be exact
	shifted := x*math.Log2E + rounder
	n := shifted - rounder
	r := x - n*ln2High - n*(math.Ln2-ln2High)
	series := 1 + r*(1+r*(0.5+r*(1.0/6+r*(1.0/24+r*(1.0/120+r*(1.0/720))))))
	return series * math.Float32frombits(math.Float32bits(shifted)<<23)
}

// normalTail is the normal distribution's mass beyond t ≥ 0 (Abramowitz and Stegun, 26.2.19).
func normalTail(t float32) float32 {
	p := 1 + t*(4.9867347e-2+t*(2.11410061e-2+t*(3.2776263e-3+t*(3.80036e-5+t*(4.88906e-5+t*5.383e-6)))))
	p *= p
	p *= p
	p *= p
	return 0.5 / (p * p)
}

func expSumGo(dst, x []float32, top, factor float32) (sum float32) {
	for i := range dst {
		dst[i] = exp((x[i] - top) * factor)
		sum += dst[i]
	}
	return sum
}

func logisticGo(dst, x []float32, gain, shift float32) {
	for i := range dst {
		dst[i] = gain/(1+exp(min(-gain*x[i], 50))) + shift
	}
}

func geluGo(dst, x []float32) {
	for i := range dst {
		t := min(abs(x[i]), 8)
		dst[i] = max(x[i], 0) - t*normalTail(t)
	}
}

func geluGradGo(d, x []float32) {
	for i := range d {
		t := min(abs(x[i]), 8)
		odd := 0.5 - normalTail(t) + t*exp(-0.5*t*t)*(1/(math.Sqrt2*math.SqrtPi))
		d[i] *= 0.5 + math.Float32frombits(math.Float32bits(odd)^math.Float32bits(x[i])&(1<<31))
	}
}

func softmaxGradGo(d, p []float32, mean, factor float32) {
	for i := range d {
		d[i] = (d[i] - mean) * p[i] * factor
	}
}

func addSumGo(dst, a, b []float32) (sum float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
		sum += dst[i]
	}
	return sum
}

func spreadGo(x []float32, mean float32) (sum float32) {
	for _, v := range x {
		sum += (v - mean) * (v - mean)
	}
	return sum
}

func normaliseGo(dst, x, gain, bias []float32, mean, factor float32) {
	for i := range dst {
		x[i] = (x[i] - mean) * factor
		dst[i] = x[i]*gain[i] + bias[i]
	}
}

func normSumsGo(d, unit, gain, dGain, dBias []float32) (sum, dot float32) {
	for i := range d {
		dGain[i] += d[i] * unit[i]
		dBias[i] += d[i]
		d[i] *= gain[i]
		sum += d[i]
		dot += d[i] * unit[i]
	}
	return sum, dot
}

func normGradGo(d, unit []float32, mean, slope, factor float32) {
	for i := range d {
		d[i] = (d[i] - mean - slope*unit[i]) * factor
	}
}

// dropoutGo hashes each position to 24 bits, so that the same mask can be made again without being kept.
func dropoutGo(dst, x []float32, key uint32, threshold, factor float32) {
	for i := range dst {
		h := key + uint32(i)
		h = (h ^ h>>16) * 0x7feb352d
		h = (h ^ h>>15) * 0x846ca68b
		if float32(h>>8) < threshold {
			dst[i] = 0
		} else {
			dst[i] = x[i] * factor
		}
	}
}

func adamGo(w, grad, m, v []float32, clip, beta1, beta2, epsilon, rate, keep float32) {
	for i := range w {
		g := grad[i] * clip
		m[i] = beta1*m[i] + (1-beta1)*g
		v[i] = beta2*v[i] + (1-beta2)*g*g
		// The moments of an unused weight would decay into subnormal numbers, which are slow.
		if abs(m[i]) < 1e-30 {
			m[i] = 0
		}
		if v[i] < 1e-34 {
			v[i] = 0
		}
		w[i] = keep*w[i] - rate*m[i]/(float32(math.Sqrt(float64(v[i])))+epsilon)
	}
}

func bf16(x float32) uint32 {
	b := math.Float32bits(x)
	return (b + 0x7fff + b>>16&1) >> 16
}

func roundBF16Go(dst, x []float32) {
	for i := range dst {
		dst[i] = math.Float32frombits(bf16(x[i]) << 16)
	}
}

func toBF16Go(x, dst []float32) {
	out := View[uint16](dst)
	for i, v := range x {
		out[i] = uint16(bf16(v))
	}
}

func nearest(x float32) float32 { return float32(math.RoundToEven(float64(x))) }

func toInt16Go(x, dst []float32, factor float32) {
	out := View[int16](dst)
	for i, v := range x {
		out[i] = int16(min(max(int32(nearest(v*factor)), math.MinInt16), math.MaxInt16))
	}
}

func toUint8Go(x, dst []float32, factor float32, zero int32) {
	out := View[uint8](dst)
	for i, v := range x {
		out[i] = uint8(min(max(int32(nearest(v*factor))+zero, 0), math.MaxUint8))
	}
}

// transposeGo turns Block rows, of a positive multiple of four words, into columns.
func transposeGo(dst, src []float32, dstStride, srcStride, cols int) {
	transposeRows(dst, src, dstStride, srcStride, Block, cols)
}

func transposeRows(dst, src []float32, dstStride, srcStride, rows, cols int) {
	for col := range cols {
		out := dst[col*dstStride:][:rows]
		for row := range out {
			out[row] = src[row*srcStride+col]
		}
	}
}
