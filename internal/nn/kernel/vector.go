package kernel

import "math"

// Each function here takes its length from its first slice. The slices may be the same, but may not otherwise overlap.

// whole is the length of x's whole blocks.
func whole(x []float32) int { return len(x) &^ (Block - 1) }

// setFor serves the kernels whose rows are as wide as a model, and so are nearly always whole blocks.
func setFor(x []float32) *set {
	if len(x)%Block != 0 {
		return &plain
	}
	return active
}

// Add sets dst = a + b.
func Add(dst, a, b []float32) {
	n := whole(dst)
	active.add(dst[:n], a[:n], b[:n])
	addGo(dst[n:], a[n:], b[n:])
}

// Mul sets dst = a × b.
func Mul(dst, a, b []float32) {
	n := whole(dst)
	active.mul(dst[:n], a[:n], b[:n])
	mulGo(dst[n:], a[n:], b[n:])
}

// Scale sets dst = x × factor.
func Scale(dst, x []float32, factor float32) {
	n := whole(dst)
	active.scale(dst[:n], x[:n], factor)
	scaleGo(dst[n:], x[n:], factor)
}

// Dot returns the inner product.
func Dot(a, b []float32) float32 {
	n := whole(a)
	return active.dot(a[:n], b[:n]) + dotGo(a[n:], b[n:])
}

func bounds(x []float32) (low, high float32) {
	n := whole(x)
	low, high = active.bounds(x[:n])
	for _, v := range x[n:] {
		low, high = min(low, v), max(high, v)
	}
	return low, high
}

// Softmax replaces x by softmax(x × factor), for a positive factor. It returns the largest x, and
// the sum of exp((x - top) × factor), from which a logarithm can be had without underflow.
func Softmax(x []float32, factor float32) (top, sum float32) {
	n := whole(x)
	_, top = bounds(x)
	sum = active.expSum(x[:n], x[:n], top, factor) + expSumGo(x[n:], x[n:], top, factor)
	Scale(x, x, 1/sum)
	return top, sum
}

// SoftmaxGrad turns d, the gradient at the result p of Softmax, into that at its input.
func SoftmaxGrad(d, p []float32, factor float32) {
	setFor(d).softmaxGrad(d, p[:len(d)], Dot(d, p), factor)
}

// Sigmoid sets dst = 1 / (1 + exp(-x)).
func Sigmoid(dst, x []float32) { setFor(dst).logistic(dst, x[:len(dst)], 1, 0) }

// Tanh sets dst = tanh(x).
func Tanh(dst, x []float32) { setFor(dst).logistic(dst, x[:len(dst)], 2, -1) }

// GELU sets dst = x × Φ(x).
func GELU(dst, x []float32) {
	n := whole(dst)
	active.gelu(dst[:n], x[:n])
	geluGo(dst[n:], x[n:])
}

// GELUGrad multiplies d by the slope of GELU at x.
func GELUGrad(d, x []float32) {
	n := whole(d)
	active.geluGrad(d[:n], x[:n])
	geluGradGo(d[n:], x[n:])
}

// LayerNorm sets unit to a + b brought to mean 0 and variance 1, and dst to unit × gain + bias.
// It returns the factor that set the variance.
func LayerNorm(dst, unit, a, b, gain, bias []float32, epsilon float32) float32 {
	s, n := setFor(dst), len(dst)
	mean := s.addSum(unit[:n], a[:n], b[:n]) / float32(n)
	factor := 1 / float32(math.Sqrt(float64(s.spread(unit[:n], mean)/float32(n)+epsilon)))
	s.normalise(dst, unit[:n], gain[:n], bias[:n], mean, factor)
	return factor
}

// LayerNormGrad turns d, the gradient at LayerNorm's result, into that at its input, and adds to dGain and dBias.
func LayerNormGrad(d, unit, gain, dGain, dBias []float32, factor float32) {
	s, n := setFor(d), len(d)
	sum, dot := s.normSums(d, unit[:n], gain[:n], dGain[:n], dBias[:n])
	s.normGrad(d, unit[:n], sum/float32(n), dot/float32(n), factor)
}

// Dropout copies x, zeroing a share of it and scaling up the rest. The key decides which.
func Dropout(dst, x []float32, key uint32, rate float32) {
	n, threshold, factor := whole(dst), rate*(1<<24), 1/(1-rate)
	active.dropout(dst[:n], x[:n], key, threshold, factor)
	dropoutGo(dst[n:], x[n:], key+uint32(n), threshold, factor)
}

// AdamStep is one update of AdamW, with its bias corrections folded into Rate and Epsilon.
type AdamStep struct {
	Clip         float32 // multiplies the gradient
	Beta1, Beta2 float32
	Epsilon      float32
	Rate         float32
	Keep         float32 // multiplies the weight
}

// Apply updates the weights w and their moments m and v.
func (a AdamStep) Apply(w, grad, m, v []float32) {
	n := whole(w)
	active.adam(w[:n], grad[:n], m[:n], v[:n], a.Clip, a.Beta1, a.Beta2, a.Epsilon, a.Rate, a.Keep)
	adamGo(w[n:], grad[n:], m[n:], v[n:], a.Clip, a.Beta1, a.Beta2, a.Epsilon, a.Rate, a.Keep)
}
