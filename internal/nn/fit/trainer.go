// Package fit trains parameters with AdamW on all cores, reproducibly, and resumes after a kill.
package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync/atomic"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/parallel"
)

// Settings decide what a training run computes.
type Settings struct {
	// Steps is the length of the run.
	Steps int
	// Rate is the highest learning rate. It is reached after Warmup steps, and then falls in a
	// straight line towards 0 at Steps, unless ConstantRate is set.
	Rate         float64
	Warmup       int
	ConstantRate bool
	// WeightDecay applies to matrices, not to biases and gains.
	WeightDecay float64
	// Clip bounds the length of the whole gradient. 0 leaves it unbounded.
	Clip float64
	// Beta1, Beta2 and Epsilon default to 0.9, 0.999 and 1e-8.
	Beta1, Beta2, Epsilon float64
	Seed                  uint64
}

// RateAt is the learning rate of a step, counted from 0.
func (s Settings) RateAt(step int) float64 {
	switch {
	case step < s.Warmup:
		return s.Rate * float64(step+1) / float64(s.Warmup)
	case s.ConstantRate:
		return s.Rate
	}
	return s.Rate * float64(max(s.Steps-step, 0)) / float64(max(s.Steps-s.Warmup, 1))
}

// Part runs a share of a batch forward, and returns its share of the loss.
type Part func(p *nn.Pass) float64

// Trainer updates a fixed list of parameters. The same settings, batches, number of workers and
// kind of processor give the same weights, bit for bit.
type Trainer struct {
	settings Settings
	params   []*nn.Param
	moments  [][2][]float32
	passes   []*nn.Pass
	slices   []slice
	losses   []float32 // one for each step done
}

// slice is a piece of a parameter, small enough to stay in cache and to share the update evenly among workers.
type slice struct{ param, start, end int }

const (
	sliceSize = 16 << 10
	// gradientBudget bounds the values in all the workers' copies of the gradient: 4 GiB.
	gradientBudget = 1 << 30
)

// New prepares to train those params that are not frozen, with products in the given format
// (see kernel.TrainingFormat). If workers is 0, all cores are used.
func New(params []*nn.Param, s Settings, format kernel.Format, workers int) (*Trainer, error) {
	s.Beta1, s.Beta2, s.Epsilon = cmp.Or(s.Beta1, 0.9), cmp.Or(s.Beta2, 0.999), cmp.Or(s.Epsilon, 1e-8)
	switch {
	case format == kernel.Int8:
		return nil, errors.New("int8 is too coarse for gradients: train in fp32, bf16 or int16")
	case s.Steps <= 0 || !(s.Rate > 0):
		return nil, errors.New("training needs a positive number of steps and a positive learning rate")
	case min(s.Beta1, s.Beta2, s.Epsilon, s.Clip, s.WeightDecay, float64(s.Warmup), float64(workers)) < 0 || max(s.Beta1, s.Beta2) >= 1:
		return nil, errors.New("no training setting may be negative, and the betas must be below 1")
	}
	t, size, seen := &Trainer{settings: s}, 0, map[*nn.Param]bool{}
	for _, w := range params {
		if w.Frozen || seen[w] {
			continue
		}
		seen[w] = true
		for start := 0; start < len(w.Data); start += sliceSize {
			t.slices = append(t.slices, slice{len(t.params), start, min(start+sliceSize, len(w.Data))})
		}
		t.params = append(t.params, w)
		t.moments = append(t.moments, [2][]float32{make([]float32, len(w.Data)), make([]float32, len(w.Data))})
		size += len(w.Data)
	}
	if size == 0 {
		return nil, errors.New("there is nothing to train: every parameter is frozen")
	}
	for range max(1, min(cmp.Or(workers, runtime.GOMAXPROCS(0)), gradientBudget/size)) {
		p := nn.NewPass(format)
		for _, w := range t.params {
			p.Grad(w) // allocated now, so that the update can read them from many goroutines
		}
		t.passes = append(t.passes, p)
	}
	return t, nil
}

// Workers is the number of parts that run at once. Give it to nn.Packs.
func (t *Trainer) Workers() int { return len(t.passes) }

// Done is the number of steps taken, those before a resumed checkpoint included.
func (t *Trainer) Done() int { return len(t.losses) }

// Losses has the loss of each step taken.
func (t *Trainer) Losses() []float32 { return t.losses }

// Report describes a step.
type Report struct {
	Done                 int
	Loss, Rate, GradNorm float64
}

// Step takes one step on the sum of the parts' losses. If that is not finite, it changes no weight.
func (t *Trainer) Step(parts []Part) (Report, error) {
	loss := t.each(parts, func(p *nn.Pass, i int) float64 {
		p.Train(t.random(uint64(i) + 1))
		loss := parts[i](p)
		p.Backward()
		return loss
	})
	norm := t.gather(min(len(parts), t.Workers()))
	if sum := loss + norm; math.IsNaN(sum) || math.IsInf(sum, 0) {
		for _, w := range t.params {
			clear(t.passes[0].Grad(w).Data)
		}
		return Report{}, fmt.Errorf("training diverged at step %d (loss %g, gradient %g): lower the learning rate", t.Done()+1, loss, norm)
	}
	rate := t.settings.RateAt(t.Done())
	t.losses = append(t.losses, float32(loss))
	t.update(rate, norm)
	return Report{Done: t.Done(), Loss: loss, Rate: rate, GradNorm: norm}, nil
}

// Evaluate returns the sum of the parts' losses, without dropout and without learning from them.
func (t *Trainer) Evaluate(parts []Part) float64 {
	return t.each(parts, func(p *nn.Pass, i int) float64 {
		p.Infer()
		return parts[i](p)
	})
}

// each deals parts to passes in a fixed way, since the order of a sum changes its last bits.
func (t *Trainer) each(parts []Part, run func(p *nn.Pass, i int) float64) float64 {
	losses := make([]float64, len(parts))
	parallel.Each(t.Workers(), t.Workers(), func(pass int) {
		for i := pass; i < len(parts); i += t.Workers() {
			losses[i] = run(t.passes[pass], i)
		}
	})
	return total(losses)
}

// random is a stream that depends only on the seed, the step and its use within the step.
func (t *Trainer) random(use uint64) *rand.Rand {
	return stream(t.settings.Seed, uint64(t.Done()), use)
}

func (t *Trainer) grad(pass int, s slice) []float32 {
	return t.passes[pass].Grad(t.params[s.param]).Data[s.start:s.end]
}

// gather moves the gradients of the first few passes into the very first, and returns the length of their sum.
func (t *Trainer) gather(passes int) float64 {
	squares := make([]float64, len(t.slices))
	parallel.Each(len(t.slices), t.Workers(), func(i int) {
		sum := t.grad(0, t.slices[i])
		for pass := 1; pass < passes; pass++ {
			grad := t.grad(pass, t.slices[i])
			kernel.Add(sum, sum, grad)
			clear(grad)
		}
		squares[i] = float64(kernel.Dot(sum, sum))
	})
	return math.Sqrt(total(squares))
}

func (t *Trainer) update(rate, norm float64) {
	s, done := t.settings, float64(t.Done())
	correction := math.Sqrt(1 - math.Pow(s.Beta2, done))
	adam := kernel.AdamStep{
		Clip: 1, Keep: 1, Beta1: float32(s.Beta1), Beta2: float32(s.Beta2),
		Epsilon: float32(s.Epsilon * correction), Rate: float32(rate * correction / (1 - math.Pow(s.Beta1, done))),
	}
	if s.Clip > 0 && norm > s.Clip {
		adam.Clip = float32(s.Clip / norm)
	}
	parallel.Each(len(t.slices), t.Workers(), func(i int) {
		part, step := t.slices[i], adam
		w, moments, grad := t.params[part.param], t.moments[part.param], t.grad(0, part)
		if !w.IsVector() {
			step.Keep = float32(1 - rate*s.WeightDecay)
		}
		step.Apply(w.Data[part.start:part.end], grad, moments[0][part.start:], moments[1][part.start:])
		clear(grad)
	})
	t.changed()
}

func (t *Trainer) changed() {
	var next atomic.Int64
	parallel.Each(t.Workers(), t.Workers(), func(pass int) {
		for i := int(next.Add(1)) - 1; i < len(t.params); i = int(next.Add(1)) - 1 {
			t.params[i].Changed(t.passes[pass])
		}
	})
}

func total(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}
