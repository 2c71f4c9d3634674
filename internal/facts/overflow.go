package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// ceiling says that a value is at most another, from some block on.
type ceiling struct {
	by    *ir.Value // nil for an amount that exists somewhere, such as tokens that were moved
	block *ir.Block
	// firm says that the transaction fails otherwise.
	firm bool
}

func (c ceiling) appliesTo(op *ir.Op) bool {
	return c.firm || c.block.Index > op.Block.Index || c.block.Dominates(op.Block)
}

// ranges is what one entry point checks about its numbers. It errs on the side of taking a check to apply.
type ranges struct {
	contract *Contract
	ceilings map[*ir.Value][]ceiling
	// compared has each pair of values that is ordered, or tested for equality, anywhere.
	compared map[[2]*ir.Value]bool
	// tested has the sums and products whose wrapping is looked for, or reverts.
	tested map[*ir.Value]bool
	// counted has the values that are safely added to a total, of which every account's share is a part.
	counted map[*ir.Value]bool
}

func (c *Contract) ranges(entry *ir.Entry) *ranges {
	type key struct{ *ir.Entry }
	return Keep(c, key{entry}, func() *ranges {
		r := &ranges{
			contract: c, ceilings: map[*ir.Value][]ceiling{}, compared: map[[2]*ir.Value]bool{},
			tested: map[*ir.Value]bool{}, counted: map[*ir.Value]bool{},
		}
		for _, op := range entry.Ops {
			r.noteOp(op)
		}
		for _, block := range entry.Blocks {
			if block.Cond != nil && block.Cond.Any&(ir.FromInput|ir.FromStorage) != 0 {
				tests(block.Cond, func(atom *ir.Value, holds bool) { r.noteTest(atom, holds, block) })
			}
		}
		for _, op := range entry.Ops {
			if op.Kind == ir.Write && op.Place.Var.Depth == 0 && Increase(op) != nil && r.tested[op.Value.Bare()] {
				r.counted[inputKey(Increase(op))] = true
			}
		}
		return r
	})
}

func (r *ranges) noteOp(op *ir.Op) {
	switch {
	case op.Kind == ir.Compute && op.Checked && op.Opcode == ir.Sub:
		r.compared[[2]*ir.Value{op.Y, op.X}] = true
		r.limit(op.Y, ceiling{op.X, op.Block, true}, 0)
	case op.Kind == ir.Compute && op.Checked:
		r.tested[op.Value] = true
	case op.Kind == ir.Invoke:
		call := op.Call
		r.limit(call.Ether, ceiling{nil, op.Block, true}, 0)
		if call.HasSelector && (call.Selector == Transfer || call.Selector == TransferFrom || takesFromCaller(call)) && len(call.Args) > 0 {
			r.limit(call.Args[len(call.Args)-1], ceiling{nil, op.Block, true}, 0)
		}
	case op.Kind == ir.Branch && op.Block.Loop != nil && op.Block.Loop.Cond.Data&ir.FromLoop != 0:
		// Gas runs out long before a counter gets far.
		tests(op.Block.Loop.Cond, func(atom *ir.Value, _ bool) {
			if atom.Op == ir.Less || atom.Op == ir.Equal {
				r.contract.WalkData(atom, func(v *ir.Value) bool {
					r.limit(v, ceiling{nil, op.Block, true}, 0)
					return v.Data&ir.FromInput != 0 && !Supplied(v) && v.Op != ir.Len
				})
			}
		})
	case op.Kind == ir.Read && op.Place.Y != nil && op.Place.X.Var.Shape == ir.Sequence:
		r.limit(op.Place.Y, ceiling{nil, op.Block, true}, 0)
	}
}

func (r *ranges) noteTest(atom *ir.Value, holds bool, block *ir.Block) {
	if atom.Op != ir.Less && atom.Op != ir.Equal {
		return
	}
	low, high := atom.X.Bare(), atom.Y.Bare()
	if atom.Op == ir.Less && !holds {
		low, high = high, low
	}
	r.noteWrapTest(low, high)
	r.noteWrapTest(high, low)
	if atom.Op == ir.Equal && !holds {
		return
	}
	r.compared[[2]*ir.Value{low, high}] = true
	r.limit(low, ceiling{high, block, block.Required}, 0)
	if atom.Op == ir.Equal {
		r.compared[[2]*ir.Value{high, low}] = true
		r.limit(high, ceiling{low, block, block.Required}, 0)
	}
}

// noteWrapTest recognises a + b compared with a, a * b / a with b, and a with limit - b or limit / b.
func (r *ranges) noteWrapTest(side, other *ir.Value) {
	switch {
	case side.Op == ir.Add && side.Other(other) != nil:
		r.tested[side] = true
	case side.Op == ir.Div && side.X.Op == ir.Mul && side.X.Other(side.Y) == other:
		r.tested[side.X] = true
	case side.Op == ir.Div:
		r.tested[r.contract.Binary(ir.Mul, side.Y, other)] = true
	case side.Op == ir.Sub:
		r.tested[r.contract.Binary(ir.Add, side.Y, other)] = true
	case side.Op == ir.BitXor && side.Y.Op == ir.Const: // ~b
		r.tested[r.contract.Binary(ir.Add, side.X, other)] = true
	}
}

// limit notes a ceiling on a value, and so on the terms that it grows with. That holds only if the value
// has not wrapped, which is then reported in its own right.
func (r *ranges) limit(v *ir.Value, at ceiling, depth int) {
	if v.Data&(ir.FromInput|ir.FromStorage) == 0 || depth > 5 {
		return
	}
	v = v.Bare()
	r.ceilings[inputKey(v)] = append(r.ceilings[inputKey(v)], at)
	switch v.Op {
	case ir.Add, ir.Mul:
		r.limit(v.X, at, depth+1)
		r.limit(v.Y, at, depth+1)
	case ir.Select:
		r.limit(v.Y, at, depth+1)
		r.limit(v.Z, at, depth+1)
	case ir.Div, ir.Sub, ir.Shl:
		r.limit(v.X, at, depth+1)
	}
}

// gauge measures how far the caller can push the operands of one operation.
type gauge struct {
	*ranges
	op     *ir.Op
	budget int
}

// reach returns the number of bits that the caller's arguments can give v; 0 if they do not decide its size.
func (g *gauge) reach(v *ir.Value) int {
	if g.budget--; v.Data&ir.FromInput == 0 || g.budget < 0 {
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

// restsOn reports whether a ceiling on v is no help: it grows with v, or is only on the result that is in question.
func (g *gauge) restsOn(c ceiling, v *ir.Value) bool {
	if c.by != nil && g.contract.FindData(c.by, ir.FromInput, func(part *ir.Value) bool { return part == v }) != nil {
		return true
	}
	return g.op.Opcode != ir.Sub && g.op.Opcode != ir.Narrow && slices.Contains(g.ceilings[g.op.Value], c)
}

func (g *gauge) height(limit *ir.Value) int {
	switch {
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
	if op.Value.Data&ir.FromInput == 0 || op.Value.Op != op.Opcode || isTestedAtOnce(op) {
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
		return !g.compared[[2]*ir.Value{y, x}] && (g.reach(y) >= width && !g.isPartOf(y, x) || g.overdraws(x, y))
	}
	return false
}

// isPartOf reports whether whole has been compared with something that contains part.
func (g *gauge) isPartOf(part, whole *ir.Value) bool {
	return slices.ContainsFunc(g.ceilings[inputKey(part)], func(c ceiling) bool { return c.by == whole }) || g.contract.Contains(whole, part)
}

// overdraws reports whether an argument is taken from an account's record that it was never compared with.
func (g *gauge) overdraws(record, amount *ir.Value) bool {
	return record.Op == ir.Load && record.HasKey(isActor) && Supplied(amount) && amount.Op != ir.Select && !g.isPartOf(amount, record) &&
		record.Var.Depth > 1 && len(g.ceilings[inputKey(amount)]) > 0 && record.Keys()[1].Op == ir.Caller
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

// Use is what becomes of a number.
type Use struct {
	// Tallied is a write that adds it to a record or takes it from one, and Stored any other write of it.
	Tallied, Stored *ir.Op
	// Paid is a call that sends that much ether or tokens.
	Paid *ir.Op
	// Tested is a check of it.
	Tested *ir.Op
}

// UseOf returns the first uses of each kind that an operation's result has.
func (c *Contract) UseOf(op *ir.Op) (use Use) {
	clean := c.Walker() // of the values that are known not to carry it
	defer clean.Done()
	carriers := map[*ir.Value]bool{op.Value: true}
	var carries func(v *ir.Value) bool
	carries = func(v *ir.Value) bool {
		if v == nil || v.ID < op.Value.ID || v.Data&op.Value.Data != op.Value.Data {
			return false
		}
		if !carriers[v] && clean.First(v) && (v.Op != ir.Select && carries(v.X) || carries(v.Y) || carries(v.Z)) {
			carriers[v] = true
		}
		return carriers[v]
	}
	first := func(slot **ir.Op, later *ir.Op, v *ir.Value) {
		if *slot == nil && carries(v) {
			*slot = later
		}
	}
	for _, later := range op.Entry().Ops[op.Index+1:] {
		switch later.Kind {
		case ir.Write:
			if Increase(later) != nil || Decrease(later) != nil {
				first(&use.Tallied, later, later.Value)
			} else {
				first(&use.Stored, later, later.Value)
			}
		case ir.Fail, ir.Branch:
			first(&use.Tested, later, later.Value)
		case ir.Invoke:
			if first(&use.Paid, later, later.Call.Ether); IsTokenMove(later.Call.Selector) && len(later.Call.Args) > 1 {
				first(&use.Paid, later, later.Call.Args[len(later.Call.Args)-1])
			}
		}
	}
	return use
}
