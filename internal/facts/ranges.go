package facts

import "github.com/assay-scan/assay/internal/ir"

// ceiling says that a value is at most another, from some block on.
type ceiling struct {
	by    *ir.Value // nil for an amount that exists somewhere, such as tokens that were moved
	block *ir.Block
	kind  ceilingKind
	// indirect says that the test was of a larger expression.
	indirect bool
	// cut says that the test was of the value's low bits only.
	cut bool
}

type ceilingKind uint8

const (
	branched ceilingKind = iota // one side of a comparison
	matched                     // one side of a test for equality
	firm                        // the transaction fails otherwise
	absolute                    // gas runs out otherwise, wrapped or not
)

func (c ceiling) appliesTo(op *ir.Op) bool {
	later := c.kind == branched && c.block.Test != nil && c.block.Test.Index > op.Index
	return c.kind >= firm || later || c.block.Dominates(op.Block)
}

// ranges is what one entry point checks about its numbers. It errs on the side of taking a check to apply.
type ranges struct {
	contract *Contract
	ceilings map[*ir.Value][]ceiling
	// floored has the stored numbers that something is compared with, and weighed each variable with what that is.
	floored map[*ir.Value]bool
	weighed map[weighing]bool
	// tested has the results whose wrapping is looked for, or reverts.
	tested map[*ir.Value]bool
	// counted has the values that are safely added to a total, of which every account's share is a part.
	counted map[*ir.Value]bool
}

type weighing struct {
	variable *ir.Variable
	amount   *ir.Value
}

func (c *Contract) ranges(entry *ir.Entry) *ranges {
	type key struct{ *ir.Entry }
	return Keep(c, key{entry}, func() *ranges {
		r := &ranges{
			contract: c, ceilings: map[*ir.Value][]ceiling{}, floored: map[*ir.Value]bool{}, weighed: map[weighing]bool{},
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
	exists := ceiling{block: op.Block, kind: firm}
	switch {
	case op.Kind == ir.Compute && op.Checked && op.Opcode == ir.Sub:
		r.limit(op.Y, ceiling{by: op.X, block: op.Block, kind: firm}, 0)
	case op.Kind == ir.Compute && op.Checked:
		r.tested[op.Value] = true
	case op.Kind == ir.Compute && op.X.Op == ir.Mod && op.X.X.Op == ir.Mul:
		r.tested[op.X.X] = true // mulmod recovers the high half of a product
	case op.Kind == ir.Invoke:
		call := op.Call
		r.limit(call.Ether, exists, 0)
		if call.HasSelector && (call.Selector == Transfer || call.Selector == TransferFrom || takesFromCaller(call)) && len(call.Args) > 0 &&
			!r.contract.takesAnyToken(op.Entry()) {
			r.limit(call.Args[len(call.Args)-1], exists, 0)
		}
	case op.Kind == ir.Branch && op.Block.Loop != nil && op.Value == op.Block.Loop.Cond && op.Value.Data&ir.FromLoop != 0:
		r.contract.WalkData(op.Value, func(v *ir.Value) bool {
			if v.Data&ir.FromInput != 0 {
				r.add(v, ceiling{block: op.Block, kind: absolute})
			}
			return v.Data&ir.FromInput != 0 && !Supplied(v) && v.Op != ir.Len
		})
	case op.Kind == ir.Read && op.Place.Y != nil && op.Place.X.Var.Shape == ir.Sequence:
		r.limit(op.Place.Y, exists, 0)
	case op.Kind == ir.Write && op.Place.Any&ir.FromInput != 0 && Decrease(op) != nil:
		for _, key := range op.Place.Keys() { // it names a record that exists
			r.limit(key, exists, 0)
		}
	}
}

func (r *ranges) noteTest(atom *ir.Value, holds bool, block *ir.Block) {
	if atom.Op != ir.Less && atom.Op != ir.Equal {
		return
	}
	low, high, at := atom.X, atom.Y, ceiling{block: block}
	if atom.Op == ir.Less && !holds {
		low, high = high, low
	}
	switch {
	case block.Required:
		at.kind = firm
	case atom.Op == ir.Equal:
		at.kind = matched
	}
	r.noteWrapTest(low.Bare(), high.Bare(), at)
	r.noteWrapTest(high.Bare(), low.Bare(), at)
	if at.by = high.Bare(); atom.Op == ir.Less || holds {
		r.limit(low, at, 0)
	}
	if at.by = low.Bare(); atom.Op == ir.Equal && holds {
		r.limit(high, at, 0)
	}
}

// noteWrapTest recognises a + b or a - b compared with a, a * b / a with b, a with limit - b or limit / b, and a cast with its operand.
func (r *ranges) noteWrapTest(side, other *ir.Value, at ceiling) {
	switch {
	case side == other:
		r.limit(side, ceiling{by: r.contract.True, block: at.block, kind: absolute}, 0)
	case side.Op == ir.Load:
		r.floored[side], r.weighed[weighing{side.Var, other}] = true, true
	case side.Op == ir.Add && side.Other(other) != nil:
		r.tested[side] = true
	case side.Op == ir.Sub && side.X == other:
		r.tested[side], at.by = true, other
		r.limit(side.Y, at, 0)
	case side.Op == ir.Div && side.X.Op == ir.Mul && side.X.Other(side.Y) == other:
		r.tested[side.X] = true
	case side.Op == ir.Div:
		r.tested[r.contract.Binary(ir.Mul, side.Y, other)] = true
	case side.Op == ir.Sub:
		r.tested[r.contract.Binary(ir.Add, side.Y, other)] = true
	case side.Op == ir.BitXor && side.Y.Op == ir.Const: // ~b
		r.tested[r.contract.Binary(ir.Add, side.X, other)] = true
	case side.Op == ir.Shr && other.IsZero(): // its high bits are clear
		r.limit(side.X, ceiling{by: r.contract.True, block: at.block, kind: absolute}, 0)
	}
}

// mostCeilings bounds the work on one value. One that is tested this often is taken to be bounded.
const mostCeilings = 48

func (r *ranges) add(v *ir.Value, at ceiling) {
	if known := r.ceilings[inputKey(v)]; len(known) < mostCeilings {
		r.ceilings[inputKey(v)] = append(known, at)
	}
}

func (r *ranges) isCrowded(v *ir.Value) bool { return len(r.ceilings[inputKey(v)]) == mostCeilings }

// limit notes a ceiling on a value, and so on the terms that it grows with. That holds only if the value
// has not wrapped, which is then reported in its own right.
func (r *ranges) limit(v *ir.Value, at ceiling, depth int) {
	const deepest = 5
	if v.Data&ir.FromInput == 0 || depth > deepest {
		return
	}
	v, at.indirect, at.cut = v.Bare(), depth > 0, at.cut || v.Op == ir.Narrow
	r.add(v, at)
	switch v.Op {
	case ir.Add, ir.Mul, ir.BitOr:
		r.limit(v.X, at, depth+1)
		r.limit(v.Y, at, depth+1)
	case ir.Select:
		r.limit(v.Y, at, depth+1)
		r.limit(v.Z, at, depth+1)
	case ir.Div, ir.Sub, ir.Shl:
		r.limit(v.X, at, depth+1)
	}
}
