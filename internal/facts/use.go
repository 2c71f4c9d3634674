package facts

import "github.com/assay-scan/assay/internal/ir"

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

// UsesUnwrapped reports whether an argument that goes into an operation is also stored or sent by another way, so that the two can disagree.
func (c *Contract) UsesUnwrapped(op *ir.Op) (used bool) {
	inputs := map[*ir.Value]bool{}
	c.WalkData(op.Value, func(v *ir.Value) bool {
		inputs[inputKey(v)] = Supplied(v)
		return v.Data&ir.FromInput != 0 && !Supplied(v) && v.Op != ir.Len
	})
	walker := c.Walker()
	defer walker.Done()
	look := func(v *ir.Value) bool {
		used = used || Supplied(v) && inputs[inputKey(v)]
		return !used && v != op.Value && v.Data&ir.FromInput != 0 && !Supplied(v) && v.Op != ir.Len
	}
	for _, other := range op.Entry().Ops {
		switch other.Kind {
		case ir.Write:
			walker.Data(other.Value, look)
		case ir.Invoke:
			walker.Data(c.List(append([]*ir.Value{other.Call.Ether}, other.Call.Args...)...), look)
		}
	}
	return used
}
