package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// mostTokenBits is how large an amount of tokens that exist may well be.
const mostTokenBits = 112

// gauge measures how far the caller can push the operands of one operation.
type gauge struct {
	*ranges
	op     *ir.Op
	budget int
}

// reach returns the number of bits that the caller's arguments can give v; 0 if they do not decide its size.
func (g *gauge) reach(v *ir.Value) int {
	if g.budget--; v.Data&ir.FromInput == 0 || g.budget < 0 || g.isCrowded(v) {
		return 0
	}
	bits := g.unlimited(v)
	for _, c := range g.ceilings[inputKey(v)] {
		if bits > 0 && c.appliesTo(g.op) && !g.restsOn(c, v) {
			bits = min(bits, g.height(c.by))
		}
	}
	return bits
}

// restsOn reports whether a ceiling on v is no help: it grows with v, or is only on the cut or wrapped result that is in question.
func (g *gauge) restsOn(c ceiling, v *ir.Value) bool {
	if c.cut && g.op.Opcode == ir.Narrow || c.by != nil &&
		g.contract.FindData(c.by, ir.FromInput, func(part *ir.Value) bool { return part == v }) != nil {
		return true
	}
	if c.kind == absolute || g.op.Kind != ir.Compute || g.op.Opcode != ir.Add && g.op.Opcode != ir.Mul {
		return false
	}
	return c.indirect && slices.ContainsFunc(g.ceilings[g.op.Value], func(own ceiling) bool { return own.by == c.by && own.block == c.block })
}

func (g *gauge) height(limit *ir.Value) int {
	switch {
	case limit == nil && g.op.Kind == ir.Compute && g.op.Opcode == ir.Narrow:
		return mostTokenBits
	case limit == nil:
		return 0
	case limit.Op == ir.Const:
		return int(limit.Bits) - 1
	}
	return g.reach(limit)
}

func (g *gauge) unlimited(v *ir.Value) int {
	switch v.Op {
	case ir.Param, ir.Get:
		if Supplied(v) {
			return int(v.Bits)
		}
	case ir.Add:
		return max(g.reach(v.X), g.reach(v.Y))
	case ir.Mul:
		return min(g.height(v.X)+g.height(v.Y), 256) * min(g.reach(v.X)+g.reach(v.Y), 1)
	case ir.Sub, ir.Varying:
		return g.reach(v.X)
	case ir.Div:
		return max(g.reach(v.X)-int(min(v.Y.Bits, 64)), 0)
	case ir.Narrow:
		return min(g.reach(v.X), int(v.Bits))
	case ir.Select:
		if v.X.Op != ir.Less || v.X.Other(v.Y) == nil && v.X.Other(v.Z) == nil { // or it is clamped
			return max(g.reach(v.Y), g.reach(v.Z))
		}
	}
	return 0
}

// Unbounded reports whether the caller can make v, where an operation uses it, need at least some number of bits.
func (c *Contract) Unbounded(op *ir.Op, v *ir.Value, bits int) bool {
	return v.Data&ir.FromInput != 0 && (&gauge{c.ranges(op.Entry()), op, 200}).reach(v) >= bits
}

// Wraps reports whether the caller's arguments can make an unchecked sum, difference or product wrap unnoticed.
func (c *Contract) Wraps(op *ir.Op) bool {
	repeated := op.Opcode == ir.Sub && isRepeatedDebit(op)
	if op.Value.Data&ir.FromInput == 0 && !repeated || op.Value.Op != op.Opcode || isTestedAtOnce(op) {
		return false
	}
	g, width := &gauge{c.ranges(op.Entry()), op, 200}, int(op.Bits)
	x, y := op.X.Bare(), op.Y.Bare()
	if g.tested[op.Value] || c.Settled(x).IsZero() && op.Opcode != ir.Sub || c.Settled(y).IsZero() {
		return false
	}
	switch op.Opcode {
	case ir.Add:
		return g.reach(x) >= width && !g.counted[inputKey(x)] || g.reach(y) >= width && !g.counted[inputKey(y)]
	case ir.Mul:
		return c.Settled(x) != c.True && c.Settled(y) != c.True &&
			(max(g.reach(x), g.reach(y)) >= width || g.reach(x)+g.reach(y) > 0 && g.height(x)+g.height(y) > width)
	case ir.Sub:
		return repeated && g.checkedForOneRound(x, y) || !g.isPartOf(y, x) && (g.reach(y) >= width || g.overdraws(x, y))
	}
	return false
}

// WrapIsCaught reports whether a sum, difference or product reverts if it wraps, by the compiler's check or by a written one.
func (c *Contract) WrapIsCaught(op *ir.Op) bool {
	if op.Checked || isTestedAtOnce(op) {
		return true
	}
	if op.Opcode == ir.Sub {
		for guard := range Conditions(op.Block) {
			if cond := guard.Cond; cond.Op == ir.Less && (guard.Holds && cond.X == op.Y && cond.Y == op.X || !guard.Holds && cond.X == op.X && cond.Y == op.Y) {
				return true
			}
		}
	}
	return c.ranges(op.Entry()).tested[op.Value]
}

// isPartOf reports whether part is known to be no more than whole.
func (g *gauge) isPartOf(part, whole *ir.Value) bool {
	bounds := func(c ceiling) bool { return c.by == whole && c.appliesTo(g.op) }
	return g.isCrowded(part) || slices.ContainsFunc(g.ceilings[inputKey(part)], bounds) ||
		g.contract.FindData(whole, ir.FromInput, func(v *ir.Value) bool { return v == part }) != nil
}

// overdraws reports whether an argument is taken from an account's record that does not bound it, where that is plainly
// a mistake: the record is an allowance, or it is compared the wrong way round or under another key.
func (g *gauge) overdraws(record, amount *ir.Value) bool {
	if record.Op != ir.Load || record.Var.Depth == 0 || amount.Op != ir.Param {
		return false
	}
	return g.weighed[weighing{record.Var, amount}] || record.Var.Depth == 2 && record.Var.Step == ir.Element && record.Keys()[1].Op == ir.Caller &&
		Supplied(record.Keys()[0])
}

// isRepeatedDebit reports whether a loop as long as the caller likes takes the same amount from the same record in each round.
func isRepeatedDebit(op *ir.Op) bool {
	loop := op.Block.Loop
	return loop != nil && loop.Cond.Data&ir.FromInput != 0 && op.X.Op == ir.Load && op.X.Var.Depth > 0 && (op.X.Any|op.Y.Any)&ir.FromLoop == 0 &&
		(op.Y.Op == ir.Param || op.Y.Op == ir.Const && op.Y.Bits > 1)
}

func (g *gauge) checkedForOneRound(record, amount *ir.Value) bool {
	if amount.Op == ir.Const {
		return !g.floored[record]
	}
	return !slices.ContainsFunc(g.ceilings[amount], func(c ceiling) bool {
		return c.by == record &&
			(c.indirect || g.op.Block.Loop.Encloses(c.block))
	})
}

// isTestedAtOnce spares the work of ranges where a checked library is used throughout, as it mostly is.
func isTestedAtOnce(op *ir.Op) bool {
	if op.Opcode == ir.Sub {
		cond := op.Block.Cond
		return cond != nil && cond.Op == ir.Not && cond.X.Op == ir.Less && cond.X.X == op.X && cond.X.Y == op.Y
	}
	ops := op.Entry().Ops[op.Index+1:]
	for _, next := range ops[:min(len(ops), 2)] {
		switch test := next.Value; {
		case next.Kind == ir.Compute && next.Opcode == ir.Div && op.Opcode == ir.Mul:
			if next.X == op.Value && op.Value.Other(next.Y) != nil {
				return true
			}
		case next.Kind == ir.Fail && test.Op == ir.Less && op.Opcode == ir.Add:
			return test.X == op.Value && op.Value.Other(test.Y) != nil
		}
	}
	return false
}

// WrappingFactor returns the write through which a stored factor of an unchecked product can be made as large as its setter likes, or nil.
func (c *Contract) WrappingFactor(op *ir.Op) *ir.Op {
	if op.Opcode != ir.Mul || op.X.Op == ir.Const || op.Y.Op == ir.Const || isTestedAtOnce(op) {
		return nil
	}
	for _, factor := range [...]*ir.Value{op.X, op.Y} {
		if factor.Op != ir.Load || factor.Var.Depth > 0 {
			continue
		}
		for _, write := range c.Writes(factor.Var) {
			if c.Unbounded(write, write.Value, int(op.Bits)) && !c.ranges(op.Entry()).tested[op.Value] {
				return write
			}
		}
	}
	return nil
}
