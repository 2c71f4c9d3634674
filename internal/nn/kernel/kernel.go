// Package kernel holds the inner loops of the neural networks. Each has a plain Go version, which
// defines it and runs anywhere, and most have assembly that is chosen by what the processor offers.
package kernel

import "slices"

//go:generate go run ./gen -out kernels_amd64.s -stubs kernels_amd64.go -pkg kernel -neon kernels_arm64.s

// Block is the number of values that the assembly takes at a time. Any remainder runs in plain Go.
const Block = 16

// set is one version of every kernel.
type set struct {
	name  string
	tiles [FormatCount]*Tile // nil where the instruction set has no product in that format

	add         func(dst, a, b []float32)
	mul         func(dst, a, b []float32)
	scale       func(dst, x []float32, factor float32)
	dot         func(a, b []float32) float32
	bounds      func(x []float32) (low, high float32)
	roundBF16   func(dst, x []float32)
	expSum      func(dst, x []float32, top, factor float32) float32
	logistic    func(dst, x []float32, gain, shift float32)
	gelu        func(dst, x []float32)
	geluGrad    func(d, x []float32)
	softmaxGrad func(d, p []float32, mean, factor float32)
	addSum      func(dst, a, b []float32) float32
	spread      func(x []float32, mean float32) float32
	normalise   func(dst, x, gain, bias []float32, mean, factor float32)
	normSums    func(d, unit, gain, dGain, dBias []float32) (sum, dot float32)
	normGrad    func(d, unit []float32, mean, slope, factor float32)
	dropout     func(dst, x []float32, key uint32, threshold, factor float32)
	adam        func(w, grad, m, v []float32, clip, beta1, beta2, epsilon, rate, keep float32)
	toBF16      func(x, dst []float32)
	toInt16     func(x, dst []float32, factor float32)
	toUint8     func(x, dst []float32, factor float32, zero int32)
	transpose   func(dst, src []float32, dstStride, srcStride, cols int)
}

var (
	// sets are those that this processor can run, slowest first.
	sets   = append([]*set{&plain}, nativeSets()...)
	active = sets[len(sets)-1]
)

// Active names the instruction set in use.
func Active() string { return active.name }

// Sets names the instruction sets that this processor can run.
func Sets() []string {
	var names []string
	for _, s := range sets {
		names = append(names, s.name)
	}
	return names
}

// Use switches to one of Sets until restore is called. It is for tests and benchmarks: nothing may
// be computing meanwhile.
func Use(name string) (restore func()) {
	before := active
	active = sets[slices.Index(Sets(), name)]
	return func() { active = before }
}
