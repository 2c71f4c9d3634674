package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func normal(rng *rand.Rand, n int, deviation float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.NormFloat64() * deviation)
	}
	return x
}

func checkClose(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		same := math.Float32bits(got[i]) == math.Float32bits(want[i])
		if !same && !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("value %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
}

// numbers makes whole words comparable, whatever they would mean as floats.
func numbers(words []float32, results ...float32) []float32 {
	for _, b := range View[uint8](words) {
		results = append(results, float32(b))
	}
	clear(words)
	return results
}

// Each case works on five random slices, and returns any results that it does not leave in them.
var vectorCases = map[string]func(v [5][]float32) []float32{
	"Add":         func(v [5][]float32) []float32 { Add(v[0], v[1], v[2]); return nil },
	"Mul":         func(v [5][]float32) []float32 { Mul(v[0], v[1], v[2]); return nil },
	"Scale":       func(v [5][]float32) []float32 { Scale(v[0], v[1], -0.3); return nil },
	"Dot":         func(v [5][]float32) []float32 { return []float32{Dot(v[0], v[1])} },
	"bounds":      func(v [5][]float32) []float32 { low, high := bounds(v[0]); return []float32{low, high} },
	"RoundBF16":   func(v [5][]float32) []float32 { RoundBF16(v[0], v[1]); return numbers(v[0]) },
	"Softmax":     func(v [5][]float32) []float32 { top, sum := Softmax(v[0], 0.7); return []float32{top, sum} },
	"SoftmaxGrad": func(v [5][]float32) []float32 { Softmax(v[1], 1); SoftmaxGrad(v[0], v[1], 0.7); return nil },
	"Sigmoid":     func(v [5][]float32) []float32 { Sigmoid(v[0], v[1]); return nil },
	"Tanh":        func(v [5][]float32) []float32 { Tanh(v[0], v[1]); return nil },
	"GELU":        func(v [5][]float32) []float32 { GELU(v[0], v[1]); return nil },
	"GELUGrad":    func(v [5][]float32) []float32 { GELUGrad(v[0], v[1]); return nil },
	"Dropout":     func(v [5][]float32) []float32 { Dropout(v[0], v[1], math.MaxUint32-20, 0.3); return nil },
	"LayerNorm": func(v [5][]float32) []float32 {
		return []float32{LayerNorm(v[0], v[1], v[1], v[2], v[3], v[4], 1e-5)}
	},
	"LayerNormGrad": func(v [5][]float32) []float32 { LayerNormGrad(v[0], v[1], v[2], v[3], v[4], 0.4); return nil },
	"Adam": func(v [5][]float32) []float32 {
		Sigmoid(v[3], v[3])
		AdamStep{Clip: 0.5, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-3, Rate: 0.1, Keep: 0.95}.Apply(v[0], v[1], v[2], v[3])
		return nil
	},
	"toBF16": func(v [5][]float32) []float32 { active.toBF16(v[1][:whole(v[1])], v[0]); return numbers(v[0]) },
	"toInt16": func(v [5][]float32) []float32 {
		active.toInt16(v[1][:whole(v[1])], v[0], 9000)
		return numbers(v[0])
	},
	"toUint8": func(v [5][]float32) []float32 { toUint8(v[1], v[0], 40, 100); return numbers(v[0]) },
}

func TestVectorKernelsMatchPlainGo(t *testing.T) {
	for name, run := range vectorCases {
		results := func(set string, n int) []float32 {
			defer Use(set)()
			memory := normal(rand.New(rand.NewPCG(uint64(n), 1)), 5*(n+Block), 2)
			var v [5][]float32
			for i := range v {
				v[i] = memory[i*(n+Block):][:n] // with room after it, to catch a write too far
			}
			return append(run(v), memory...)
		}
		for _, set := range Sets()[1:] {
			t.Run(set+"/"+name, func(t *testing.T) {
				for _, n := range []int{1, 15, 16, 48, 77, 256} {
					checkClose(t, results(set, n), results("go", n), 2e-5)
				}
			})
		}
	}
}

func TestActivationsMatchPackageMath(t *testing.T) {
	cdf := func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
	cases := map[string]struct {
		kernel func(dst, x []float32)
		exact  func(float64) float64
	}{
		"GELU":     {GELU, func(x float64) float64 { return x * cdf(x) }},
		"GELUGrad": {GELUGrad, func(x float64) float64 { return cdf(x) + x*math.Exp(-x*x/2)/math.Sqrt(2*math.Pi) }},
		"Sigmoid":  {Sigmoid, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }},
		"Tanh":     {Tanh, math.Tanh},
	}
	x := append([]float32{0, 1e-20, 100, -100, 1e30, -1e30}, normal(rand.New(rand.NewPCG(1, 1)), 2042, 4)...)
	for name, c := range cases {
		want := make([]float32, len(x))
		for i, v := range x {
			want[i] = float32(c.exact(float64(v)))
		}
		for _, set := range Sets() {
			t.Run(set+"/"+name, func(t *testing.T) {
				defer Use(set)()
				got := slices.Repeat([]float32{1}, len(x))
				c.kernel(got, x)
				checkClose(t, got, want, 2e-6)
			})
		}
	}
}

func TestSoftmaxGivesNothingToMinusInfinity(t *testing.T) {
	for _, set := range Sets() {
		x := slices.Repeat([]float32{float32(math.Inf(-1))}, 2*Block)
		x[3], x[20] = 1000, 1000
		restore := Use(set)
		Softmax(x, 1)
		restore()
		want := make([]float32, len(x))
		want[3], want[20] = 0.5, 0.5
		checkClose(t, x, want, 0)
	}
}

func TestDropoutKeepsTheMean(t *testing.T) {
	x := slices.Repeat([]float32{1}, 100_000)
	Dropout(x, x, 7, 0.25)
	var dropped, sum float32
	for _, v := range x {
		sum += v
		if v == 0 {
			dropped++
		}
	}
	checkClose(t, []float32{dropped / 1e5, sum / 1e5}, []float32{0.25, 1}, 0.004)
}

func TestTranspose(t *testing.T) {
	for _, set := range Sets() {
		restore := Use(set)
		for _, shape := range [][2]int{{1, 1}, {16, 4}, {15, 9}, {40, 3}, {37, 22}, {64, 64}} {
			rows, cols := shape[0], shape[1]
			src := normal(rand.New(rand.NewPCG(1, 1)), rows*(cols+1), 1)
			got, want := make([]float32, cols*(rows+2)), make([]float32, cols*(rows+2))
			for i := range rows * cols {
				want[i%cols*(rows+2)+i/cols] = src[i/cols*(cols+1)+i%cols]
			}
			Transpose(got, src, rows+2, cols+1, rows, cols)
			checkClose(t, got, want, 0)
		}
		restore()
	}
}

func randomStrip(rng *rand.Rand, tile *Tile, rows, inner int) *Strip {
	words, width := tile.Format.Words(inner), tile.Width
	s := &Strip{
		Rows: rows, Words: words, AStride: words + 1, CStride: width + 2, AddStride: width + 3,
		A: make([]float32, rows*(words+1)), B: make([]float32, words*width),
		C: normal(rng, (rows+1)*(width+2), 1), Add: normal(rng, rows*(width+3), 1),
		RowTerms: make([]float32, 2*rows), ColTerms: make([]float32, 2*width),
	}
	for row := range rows {
		s.RowTerms[2*row], s.RowTerms[2*row+1] = tile.EncodeLeft(s.A[row*s.AStride:], normal(rng, inner, 1))
	}
	column := make([]float32, words)
	for col := range width {
		s.ColTerms[col], s.ColTerms[width+col] = tile.EncodeRight(column, normal(rng, inner, 1))
		Transpose(s.B[col:], column, width, words, 1, words)
	}
	return s
}

func TestTilesMatchPlainGo(t *testing.T) {
	for _, set := range sets[1:] {
		for _, tile := range set.tiles {
			if tile == nil {
				continue
			}
			t.Run(set.name+"/"+tile.Format.String(), func(t *testing.T) {
				rng := rand.New(rand.NewPCG(3, 4))
				for rows := 1; rows <= 15; rows++ {
					got := randomStrip(rng, tile, rows, []int{1, 4, 7, 16, 67}[rows%5])
					want := *got
					want.C = slices.Clone(got.C)
					tile.Multiply(got)
					plainTile(tile.Format, tile.Width).Multiply(&want)
					checkClose(t, got.C, want.C, 2e-5)
				}
			})
		}
	}
}
