package mat

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/assay-scan/assay/internal/nn/kernel"
)

var formats = []kernel.Format{kernel.FP32, kernel.BF16, kernel.Int16, kernel.Int8}

// random returns a view inside a larger matrix, so that strides differ from widths.
func random(rng *rand.Rand, rows, cols int) Matrix {
	m := New(rows+2, cols+3)
	for i := range m.Data {
		m.Data[i] = float32(rng.NormFloat64())
	}
	return m.Part(1, rows, 2, cols)
}

func randomOperand(rng *rand.Rand, rows, cols int) Operand {
	if rng.IntN(2) == 0 {
		return random(rng, cols, rows).T()
	}
	return random(rng, rows, cols).N()
}

func (o Operand) at(row, col int) float64 {
	if o.transposed {
		row, col = col, row
	}
	return float64(o.m.Row(row)[col])
}

func eachProduct(t *testing.T, test func(t *testing.T, f kernel.Format)) {
	for _, set := range kernel.Sets() {
		for _, f := range formats {
			t.Run(set+"/"+f.String(), func(t *testing.T) {
				defer kernel.Use(set)()
				test(t, f)
			})
		}
	}
}

func TestMulAgreesWithTheDefinition(t *testing.T) {
	tolerance := map[kernel.Format]float64{kernel.FP32: 1e-5, kernel.BF16: 0.05, kernel.Int16: 2e-3, kernel.Int8: 0.15}
	shapes := [][3]int{{1, 1, 1}, {6, 16, 64}, {9, 5, 17}, {17, 70, 65}, {33, 48, 130}, {150, 530, 3}}
	eachProduct(t, func(t *testing.T, f kernel.Format) {
		rng := rand.New(rand.NewPCG(1, 2))
		var w Workspace
		for round := range 3 * len(shapes) {
			rows, inner, cols := shapes[round/3][0], shapes[round/3][1], shapes[round/3][2]
			a, b, c := randomOperand(rng, rows, inner), randomOperand(rng, inner, cols), random(rng, rows, cols)
			add := []Matrix{{}, Repeat(random(rng, 1, cols).Data, rows), c}[round%3]
			want := append([]float32(nil), c.Data...) // with the gaps between rows, which must not change
			for i := range rows * cols {
				row, col, sum := i/cols, i%cols, 0.0
				for k := range inner {
					sum += a.at(row, k) * b.at(k, col)
				}
				if add.Data != nil {
					sum += float64(add.Row(row)[col])
				}
				want[row*c.Stride+col] = float32(sum)
			}
			w.Mul(c, a, b, add, f)
			for i, got := range c.Data {
				if !(math.Abs(float64(got-want[i])) <= tolerance[f]*math.Sqrt(float64(inner))) {
					t.Fatalf("%d×%d×%d: value %d is %v, want %v", rows, inner, cols, i, got, want[i])
				}
			}
		}
	})
}

// Rows and columns that are all alike make the largest sums that a format can meet.
func TestIntegerSumsDoNotOverflow(t *testing.T) {
	const inner = 4096
	eachProduct(t, func(t *testing.T, f kernel.Format) {
		for _, sign := range []float32{1, -1} {
			a, b, c := New(1, inner), New(1, inner), New(1, 1)
			for k := range inner {
				a.Data[k], b.Data[k] = 3, 5*sign
			}
			new(Workspace).Mul(c, a.N(), b.T(), Matrix{}, f)
			if ratio := c.Data[0] / (15 * inner * sign); ratio < 0.96 || ratio > 1.04 {
				t.Errorf("got %v times the true sum", ratio)
			}
		}
	})
}

func TestBalancingSparesInt8FromALargeColumn(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	a, b := random(rng, 20, 64), random(rng, 16, 64)
	for i := range a.Rows {
		a.Row(i)[5] = 100
	}
	var w Workspace
	exact, c := New(20, 16), New(20, 16)
	for i := range b.Rows {
		b.Row(i)[5] /= 20 // as in a trained model, where the next layer makes little of such a column
	}
	w.Mul(exact, a.N(), b.T(), Matrix{}, kernel.FP32)
	squaredError := func(factors []float32) (sum float32) {
		var packed Packed
		w.PackBalanced(&packed, b.T(), kernel.Int8, factors)
		w.MulPacked(c, a.N(), &packed, Matrix{})
		for i, v := range c.Data {
			sum += (v - exact.Data[i]) * (v - exact.Data[i])
		}
		return sum
	}
	if plain, balanced := squaredError(nil), squaredError(Balance(a)); !(balanced < plain/4) {
		t.Errorf("the squared error went from %g to %g", plain, balanced)
	}
}

func TestBF16RoundsItsOperandsOnEveryProcessor(t *testing.T) {
	for _, set := range kernel.Sets() {
		restore := kernel.Use(set)
		a, c := Dense([]float32{1 + 1.0/512}, 1, 1), New(1, 1)
		new(Workspace).Mul(c, a.N(), a.N(), Matrix{}, kernel.BF16)
		restore()
		if c.Data[0] != 1 {
			t.Errorf("%s: got %v, want 1", set, c.Data[0])
		}
	}
}

func BenchmarkMulPacked(b *testing.B) {
	for _, shape := range [][3]int{{512, 256, 1024}, {512, 768, 3072}, {512, 3072, 768}, {128, 64, 128}} {
		for _, f := range formats {
			b.Run(fmt.Sprint(shape, f), func(b *testing.B) {
				rng := rand.New(rand.NewPCG(1, 2))
				left, c := random(rng, shape[0], shape[1]), New(shape[0], shape[2])
				var w Workspace
				var right Packed
				w.Pack(&right, random(rng, shape[2], shape[1]).T(), f)
				best := math.Inf(1)
				for b.Loop() {
					before := b.Elapsed()
					w.MulPacked(c, left.N(), &right, Matrix{})
					best = min(best, float64(b.Elapsed()-before))
				}
				b.ReportMetric(2*float64(shape[0]*shape[1]*shape[2])/best, "best-GFLOP/s")
			})
		}
	}
}
