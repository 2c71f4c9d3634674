package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Chooses reports whether the caller can make a value whatever they like where an operation uses it:
// it is an argument, and nothing compares it with a trusted value, looks it up on a list, or checks a signature or a proof of it.
func (c *Contract) Chooses(op *ir.Op, v *ir.Value) bool {
	if v == nil || v.Data&ir.FromInput == 0 {
		return false
	}
	vetted, chosen := c.vettedInputs(op.Entry()), false
	c.WalkData(v, func(part *ir.Value) bool {
		if chosen || part.Data&ir.FromInput == 0 || part.Op == ir.Hash || part.Op == ir.Len || part.Op == ir.Mod {
			return false
		}
		const most = 48 // an input that is checked this often is taken to be vetted
		passed := func(block *ir.Block) bool { return block.Required || block.Dominates(op.Block) }
		if blocks := vetted[inputKey(part)]; len(blocks) > most || slices.ContainsFunc(blocks, passed) {
			return false
		}
		chosen = part.Op == ir.Param || part.Op == ir.CallData
		return true
	})
	return chosen
}

// Supplied reports whether v is an argument or a part of one, and not something worked out from it.
func Supplied(v *ir.Value) bool {
	for range 16 {
		switch v.Op {
		case ir.Narrow, ir.Get, ir.Shr:
			v = v.X
		case ir.Select:
			if v.Y.Data&ir.FromInput != 0 {
				v = v.Y
			} else {
				v = v.Z
			}
		default:
			return v.Op == ir.Param || v.Op == ir.CallData
		}
	}
	return false
}

// inputKey lets an array stand for its member at a loop's index, since each loop has an index of its own.
func inputKey(v *ir.Value) *ir.Value {
	v = v.Bare()
	for part := v; part.Op == ir.Get; part = part.X {
		if part.Y.Data&ir.FromLoop != 0 {
			return part.X
		}
	}
	return v
}

// vettedInputs returns, for each input that is checked, the blocks in which the check has passed.
func (c *Contract) vettedInputs(entry *ir.Entry) map[*ir.Value][]*ir.Block {
	type key struct{ *ir.Entry }
	return Keep(c, key{entry}, func() map[*ir.Value][]*ir.Block {
		vetted := map[*ir.Value][]*ir.Block{}
		for _, block := range entry.Blocks {
			if block.Cond == nil || block.Cond.Any&ir.FromInput == 0 {
				continue
			}
			vet := func(v *ir.Value) {
				c.Walk(v, func(part *ir.Value) bool {
					if part.Op != ir.Select && Supplied(part) {
						vetted[inputKey(part)] = append(vetted[inputKey(part)], block)
						return false
					}
					return part.Any&ir.FromInput != 0
				})
			}
			ir.Literals(block.Cond, true, func(part *ir.Value, holds bool) {
				if !holds {
					part = c.Not(part)
				}
				if !passesWhenSmall(part) {
					tests(part, func(atom *ir.Value, holds bool) { c.vetBy(atom, holds, vet) })
				}
			})
		}
		return vetted
	})
}

// passesWhenSmall reports whether one way to meet a condition is an argument below a setting, which makes the other ways exemptions.
func passesWhenSmall(cond *ir.Value) (passes bool) {
	tests(cond, func(atom *ir.Value, holds bool) {
		passes = passes || atom.Op == ir.Less && !holds && Supplied(atom.Y) && atom.X.Any&ir.FromInput == 0
	})
	return passes
}

// vetBy calls vet with the parts of a condition whose inputs are no longer free once it has an outcome.
func (c *Contract) vetBy(atom *ir.Value, holds bool, vet func(*ir.Value)) {
	switch {
	case atom.Op == ir.Equal && atom.Y.IsZero():
		if !holds {
			c.vetAnswer(atom.X, vet)
		}
	case atom.Op == ir.Equal && holds:
		for _, side := range [...]*ir.Value{atom.X, atom.Y} {
			other := atom.Other(side)
			if side.Data&(ir.FromHash|ir.FromSigner) != 0 || Supplied(side) && other.Data&ir.FromInput == 0 && other.Op != ir.CallValue {
				vet(side)
			} else if other.Data&ir.FromInput == 0 || Supplied(other) {
				c.vetAnswer(side, vet)
			}
		}
	case atom.Op == ir.Less && holds:
		c.vetAnswer(atom.Y, vet)
	case atom.Op == ir.Less:
		c.vetAnswer(atom.X, vet)
	case holds:
		c.vetAnswer(atom, vet)
	}
}

// vetAnswer vets what a list, or a contract that the caller did not choose, was asked about.
func (c *Contract) vetAnswer(answer *ir.Value, vet func(*ir.Value)) {
	for answer = answer.Bare(); answer.Op == ir.Get; {
		answer = answer.X
	}
	switch answer.Op {
	case ir.Load:
		if !c.isTally(answer.Var) {
			vet(answer.X)
		}
	case ir.Result, ir.Success:
		call := answer.Source.Call
		question := call.Kind == ir.Static || call.DeclaredReadOnly
		if question && call.Selector != BalanceOf && call.Selector != Allowance && (call.Target.Data&ir.FromInput == 0 || answer.Any&ir.FromHash != 0) {
			for _, arg := range call.Args {
				vet(arg)
			}
		}
	}
}

// isTally reports whether a variable is added to or taken from, and so counts something.
func (c *Contract) isTally(variable *ir.Variable) bool {
	type key struct{ *ir.Variable }
	return Keep(c, key{variable}, func() bool {
		for _, write := range c.Writes(variable) {
			if Increase(write) != nil || Decrease(write) != nil {
				return true
			}
		}
		return false
	})
}
