package token

import (
	"math"

	"github.com/assay-scan/assay/internal/ir"
)

// Range is the least and the most that a number can be. Shares and limits need no more precision than a float has.
type Range struct{ Low, High float64 }

func exactly(n float64) Range { return Range{n, n} }

func (r Range) hull(other Range) Range { return Range{min(r.Low, other.Low), max(r.High, other.High)} }

var maybe = Range{0, 1}

func verdict(always, never bool) Range {
	switch {
	case always:
		return exactly(1)
	case never:
		return exactly(0)
	}
	return maybe
}

// estimator works out ranges. It asks given first, and takes what that does not know for any value of its width.
type estimator struct {
	given func(*ir.Value) (Range, bool)
	memo  map[*ir.Value]Range
}

func newEstimator(given func(*ir.Value) (Range, bool)) *estimator {
	return &estimator{given, map[*ir.Value]Range{}}
}

func (e *estimator) of(v *ir.Value) Range {
	if v.Op == ir.Const {
		return exactly(v.Num.Float64())
	}
	result, known := e.memo[v]
	if !known {
		if result, known = e.given(v); !known {
			result = e.work(v)
		}
		e.memo[v] = result
	}
	return result
}

func (e *estimator) work(v *ir.Value) Range {
	anything := Range{0, math.Ldexp(1, int(v.Bits)) - 1}
	switch v.Op {
	case ir.Narrow:
		x := e.of(v.X)
		return Range{min(x.Low, anything.High), min(x.High, anything.High)}
	case ir.Not:
		x := e.of(v.X)
		return Range{1 - x.High, 1 - x.Low}
	case ir.Select:
		switch cond := e.of(v.X); {
		case cond.Low > 0:
			return e.of(v.Y)
		case cond.High == 0:
			return e.of(v.Z)
		}
		return e.of(v.Y).hull(e.of(v.Z))
	case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Exp, ir.Shl, ir.Shr, ir.Less, ir.Equal, ir.And, ir.Or:
		result := combine(v.Op, e.of(v.X), e.of(v.Y))
		const largest = 0x1p256
		return Range{min(result.Low, largest), min(result.High, largest)}
	}
	return anything
}

func combine(op ir.Opcode, x, y Range) Range {
	switch op {
	case ir.Add:
		return Range{x.Low + y.Low, x.High + y.High}
	case ir.Sub:
		return Range{max(x.Low-y.High, 0), max(x.High-y.Low, 0)}
	case ir.Mul:
		return Range{x.Low * y.Low, x.High * y.High}
	case ir.Div:
		return Range{math.Floor(x.Low / max(y.High, 1)), math.Floor(x.High / max(y.Low, 1))}
	case ir.Exp:
		return Range{math.Pow(x.Low, y.Low), math.Pow(x.High, y.High)}
	case ir.Shl:
		return Range{math.Ldexp(x.Low, int(min(y.Low, 256))), math.Ldexp(x.High, int(min(y.High, 256)))}
	case ir.Shr:
		return Range{math.Floor(math.Ldexp(x.Low, -int(min(y.High, 256)))), math.Floor(math.Ldexp(x.High, -int(min(y.Low, 256))))}
	case ir.Less:
		return verdict(x.High < y.Low, x.Low >= y.High)
	case ir.Equal:
		return verdict(x == y && x.Low == x.High, x.High < y.Low || y.High < x.Low)
	case ir.And:
		return Range{min(x.Low, y.Low), min(x.High, y.High)}
	}
	return Range{max(x.Low, y.Low), max(x.High, y.High)}
}
