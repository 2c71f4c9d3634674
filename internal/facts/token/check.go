package token

import (
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// isArithmeticCheck reports whether a condition only keeps the entry point's own arithmetic from overflowing
// or dividing by zero, as SafeMath's do.
func (t *Token) isArithmeticCheck(cond *ir.Value, entry *ir.Entry) bool {
	if cond.Op == ir.Not {
		cond = cond.X
	}
	type key struct{ *ir.Entry }
	protected := facts.Keep(t.Contract, key{entry}, func() map[[2]*ir.Value]bool {
		operands := map[[2]*ir.Value]bool{}
		for _, op := range entry.Ops {
			switch {
			case op.Kind != ir.Compute:
			case op.Opcode == ir.Sub:
				operands[[2]*ir.Value{op.X, op.Y}] = true
			case op.Opcode == ir.Div, op.Opcode == ir.Mod:
				operands[[2]*ir.Value{op.Y, t.False}] = true
			}
		}
		return operands
	})
	return t.isOverflowCheck(cond) || (cond.Op == ir.Less || cond.Op == ir.Equal) && protected[[2]*ir.Value{cond.X, cond.Y}]
}

// isOverflowCheck recognises a + b >= a, a - b <= a, a * b / a == b and a <= MAX / b.
func (t *Token) isOverflowCheck(cond *ir.Value) bool {
	if cond.Op == ir.Or || cond.Op == ir.And {
		return t.isOverflowCheck(cond.Y) || isZeroTest(cond.Y) && t.isOverflowCheck(cond.X)
	}
	if cond.Op == ir.Not {
		return t.isOverflowCheck(cond.X)
	}
	if cond.Op != ir.Less && cond.Op != ir.Equal {
		return false
	}
	for _, pair := range [...][2]*ir.Value{{cond.X, cond.Y}, {cond.Y, cond.X}} {
		result, operand := pair[0].Bare(), pair[1]
		if result.Op == ir.Add && result.Other(operand) != nil || result.Op == ir.Sub && result.X == operand ||
			cond.Op == ir.Less && result.Op == ir.Div && isVast(result.X) ||
			cond.Op == ir.Equal && result.Op == ir.Div && result.X.Op == ir.Mul && result.X.Other(result.Y) == operand {
			return true
		}
	}
	return false
}

func isZeroTest(cond *ir.Value) bool {
	if cond.Op == ir.Not {
		cond = cond.X
	}
	return cond.Op == ir.Equal && cond.Y.IsZero()
}

// isVast reports whether v is a constant far above any amount of tokens.
func isVast(v *ir.Value) bool { return v.Op == ir.Const && v.Bits > 160 }

// upperBound reads an outcome of a comparison as "value is at most limit".
func upperBound(cond *ir.Value, holds bool) (limit, value *ir.Value, ok bool) {
	switch {
	case cond.Op != ir.Less:
		return nil, nil, false
	case holds:
		return cond.Y, cond.X, true
	}
	return cond.X, cond.Y, true
}
