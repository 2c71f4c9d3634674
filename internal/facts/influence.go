package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Influence returns the gravest operation that depends on what a variable held when its transaction began:
// a payment or a call that it goes into, or else a mere read by a function that changes state. It is nil if there is none.
func (c *Contract) Influence(variable *ir.Variable) *ir.Op {
	type key struct{}
	return Keep(c, key{}, func() map[*ir.Variable]*ir.Op {
		gravest := map[*ir.Variable]*ir.Op{}
		note := func(variable *ir.Variable, op *ir.Op) {
			if known := gravest[variable]; known == nil || Gravity(op) > Gravity(known) {
				gravest[variable] = op
			}
		}
		for _, op := range c.Ops(ir.Read) {
			if !op.Entry().ReadOnly && op.Value.MayMention(op.Place.Var) && FinalValue(op.Entry(), op.Place) == nil {
				note(op.Place.Var, op)
			}
		}
		for _, op := range c.Ops(ir.Invoke) {
			inputs := []*ir.Value{op.Call.Target}
			if out, ok := OutflowOf(op); ok {
				inputs = append(inputs, out.To, out.Amount)
			}
			for _, load := range c.DataLoads(c.List(slices.DeleteFunc(inputs, func(v *ir.Value) bool { return v == nil })...)) {
				if !op.Entry().ReadOnly {
					note(load.Var, op)
				}
			}
		}
		return gravest
	})[variable]
}

// NeverSet reports whether a state variable stays zero for good: nothing writes it, and no code is out of sight that could.
func (c *Contract) NeverSet(variable *ir.Variable) bool {
	if variable.Space != ir.Persistent || variable.Root().Site.Frame == nil || c.Constructor == nil || c.Constructor.Incomplete ||
		c.hasUnseenWrites(variable) {
		return false
	}
	for part := variable; part != nil; part = part.Parent {
		if len(c.Writes(part)) > 0 || len(c.ConstructorWrites(part)) > 0 {
			return false
		}
	}
	type key struct{}
	return Keep(c, key{}, func() bool {
		delegates := func(op *ir.Op) bool { return op.Call.Kind == ir.Delegate }
		strays := func(op *ir.Op) bool { return op.Place.Var.Space >= ir.Dangling }
		return len(c.Ops(ir.Opaque)) == 0 && !slices.ContainsFunc(c.Ops(ir.Invoke), delegates) && !slices.ContainsFunc(c.Ops(ir.Write), strays)
	})
}

// RunsSettled reports whether the variables that never change let control reach an operation.
func (c *Contract) RunsSettled(op *ir.Op) bool {
	for block := op.Block; block != nil; block = block.Parent {
		if block.Cond != nil && c.Settled(block.Cond).IsZero() {
			return false
		}
	}
	return true
}
