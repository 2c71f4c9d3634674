package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/assay-scan/assay/internal/nn"
	"github.com/assay-scan/assay/internal/nn/kernel"
	"github.com/assay-scan/assay/internal/nn/nntest"
)

// checkGradients compares each parameter's gradient with the loss's slope along it. Every pass draws the same dropout.
func checkGradients(t *testing.T, params []*nn.Param, loss func(*nn.Pass) float64) {
	t.Helper()
	p, probe := nn.NewPass(kernel.FP32), nn.NewPass(kernel.FP32)
	p.Train(nntest.Random())
	loss(p)
	p.Backward()
	for i, w := range params {
		const step = 0.003
		grad, original := p.Grad(w).Data, slices.Clone(w.Data)
		size := math.Sqrt(float64(kernel.Dot(grad, grad)))
		lossAt := func(distance float64) float64 {
			for j := range w.Data {
				if w.Data[j] = original[j] + float32(distance); size > 0 { // with no gradient, any direction must be flat
					w.Data[j] = original[j] + float32(distance/size)*grad[j]
				}
			}
			w.Changed(probe)
			probe.Train(nntest.Random())
			return loss(probe)
		}
		if slope := (lossAt(step) - lossAt(-step)) / (2 * step); !(math.Abs(slope-size) <= 0.02*size) {
			t.Errorf("parameter %d: the gradient has length %g, and the loss has slope %g", i, size, slope)
		}
		lossAt(0)
	}
}

func TestEncoderGradientsWithDropout(t *testing.T) {
	for _, family := range nntest.Families {
		t.Run(string(family), func(t *testing.T) {
			model := nntest.Model(family)
			task := nntest.Must(model.MaskedLM(nntest.Random()))
			task.Share = 0.4
			checkGradients(t, task.Params(), task.Parts(nntest.Sequences(model, nntest.Texts[1:4]...), 1, nntest.Random())[0])
		})
	}
}

func TestClassifierGradients(t *testing.T) {
	lengths, labels := []int{3, 0, 5, 1}, []float32{1, 0, 0, 0, 1, float32(math.NaN()), 0, 0.5}
	for name, summarise := range map[string]func(*nn.Pass, nn.BiLSTM, *nn.Tensor) *nn.Tensor{
		"final": func(p *nn.Pass, l nn.BiLSTM, x *nn.Tensor) *nn.Tensor { return l.Final(p, x, lengths) },
		"weighted": func(p *nn.Pass, l nn.BiLSTM, x *nn.Tensor) *nn.Tensor {
			states, score := l.Forward(p, x, lengths), nn.NewLinear(14, 1)
			score.Weight.Normal(nntest.Random(), 2)
			return nn.PoolWeighted(p, states, score.Forward(p, states), []int{3, 2, 3, 1})
		},
		"mean": pooled(lengths, nn.MeanPooling), "first": pooled(lengths, nn.FirstPooling), "max": pooled(lengths, nn.MaxPooling),
	} {
		t.Run(name, func(t *testing.T) {
			random := nntest.Random()
			table, lstm, head := nn.NewMatrix(6, 10), nn.NewBiLSTM(10, 7), nn.NewLinear(14, 2)
			table.Normal(random, 1)
			lstm.Initialise(random)
			head.Weight.Normal(random, 2)
			checkGradients(t, slices.Concat([]*nn.Param{table}, lstm.Params(), head.Params()), func(p *nn.Pass) float64 {
				x := nn.Embed(p, nn.Lookup{Table: table, Rows: []int32{0, 1, 2, 3, 4, 5, 0, 1, 2}, Fixed: -1})
				logits := head.Forward(p, nn.Dropout(p, summarise(p, lstm, x), 0.3))
				return nn.Focal{Gamma: 2, Alpha: 0.25}.Loss(p, logits, labels, 1) + nn.BinaryCrossEntropy(p, logits, labels, 0.1)
			})
		})
	}
}

func pooled(lengths []int, how nn.Pooling) func(*nn.Pass, nn.BiLSTM, *nn.Tensor) *nn.Tensor {
	return func(p *nn.Pass, l nn.BiLSTM, x *nn.Tensor) *nn.Tensor {
		return nn.Pool(p, l.Forward(p, x, lengths), lengths, how)
	}
}

func TestSequencesDoNotSeeEachOther(t *testing.T) {
	lstm, p := nn.NewBiLSTM(2, 16), nn.NewPass(kernel.FP32)
	lstm.Initialise(nntest.Random())
	rows := [][]float32{{1, 2}, {3, -4}, {5, 6}, {-7, 8}, {9, 0}}
	together := lstm.Final(p, p.Input(rows), []int{2, 0, 3})
	alone := slices.Concat(lstm.Final(p, p.Input(rows[:2]), []int{2}).Data, make([]float32, 32), lstm.Final(p, p.Input(rows[2:]), []int{3}).Data)
	nntest.Near(t, "the final states", together.Data, alone, 0)
}

func TestPoolingsAndLossesOnKnownValues(t *testing.T) {
	p := nn.NewPass(kernel.FP32)
	x := p.Input([][]float32{{1, -6}, {3, -2}, {5, 7}})
	for how, want := range map[nn.Pooling][]float32{nn.MeanPooling: {2, -4, 5, 7}, nn.FirstPooling: {1, -6, 5, 7}, nn.MaxPooling: {3, -2, 5, 7}} {
		nntest.Near(t, "the pooled rows", nn.Pool(p, x, []int{2, 1}, how).Data, want, 0)
	}
	even, sure := p.Input([][]float32{{0, 0}}), p.Input([][]float32{{500, -500}})
	got := []float64{
		nn.CrossEntropy(p, even, []int32{1}, 1), nn.CrossEntropy(p, sure, []int32{1}, 1e-3),
		nn.BinaryCrossEntropy(p, even, []float32{1, 0}, 1), nn.BinaryCrossEntropy(p, sure, []float32{0, 0}, 1e-3),
		nn.Focal{Gamma: 2, Alpha: 0.25}.Loss(p, even, []float32{1, 1}, 1),
	}
	for i, want := range []float64{math.Ln2, 1, 2 * math.Ln2, 0.5, math.Ln2 / 8} {
		if !(math.Abs(got[i]-want) < 1e-6) {
			t.Errorf("loss %d is %g, want %g", i, got[i], want)
		}
	}
}

func TestPacksHoldEachSequenceOnceAndAreEven(t *testing.T) {
	random, lengths := nntest.Random(), make([]int, 200)
	for i := range lengths {
		lengths[i] = 1 + random.IntN(100)
	}
	packs := nn.Packs(lengths, 3)
	var rows []int
	for _, pack := range packs {
		rows = append(rows, 0)
		for _, i := range pack {
			rows[len(rows)-1] += lengths[i]
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(packs...))))
	if len(all) != len(lengths) || len(slices.Concat(packs...)) != len(lengths) || len(packs)%3 != 0 || slices.Max(rows) > slices.Min(rows)*11/10 {
		t.Errorf("%d distinct sequences in packs of %v rows", len(all), rows)
	}
}
