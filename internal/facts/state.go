package facts

import (
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/keccak"
)

// Deployed returns what the constructor leaves in a place, or nil if that is not known.
func (c *Contract) Deployed(place *ir.Value) *ir.Value {
	if c.Constructor == nil {
		return nil
	}
	type key struct{}
	cells := Keep(c, key{}, func() map[*ir.Value]*ir.Value {
		cells := make(map[*ir.Value]*ir.Value, len(c.Constructor.Final))
		for _, cell := range c.Constructor.Final {
			cells[cell.Place] = cell.Value
		}
		return cells
	})
	switch {
	case cells[place] != nil:
		return cells[place]
	case c.Constructor.Incomplete || c.Constructor.Exit == nil || place.Var.Space == ir.Foreign:
		return nil
	}
	return c.False
}

// Present returns what a place holds on the chain or, with no chain to ask, as deployed. It is nil if not known.
func (c *Contract) Present(place *ir.Value) *ir.Value {
	if c.Storage == nil || place.Var.Space != ir.Persistent {
		return c.Deployed(place)
	}
	slot := slotOf(place)
	if slot == nil {
		return nil
	}
	word, ok := c.Storage(slot)
	if !ok {
		return nil
	}
	return c.Narrow(c.Const(new(uint256.Int).Rsh(word, 8*uint(place.Var.Offset))), int(place.Var.Bits))
}

// slotOf returns the slot of a place whose keys are all constant and in mappings, or nil.
func slotOf(place *ir.Value) *uint256.Int {
	if place.X == nil {
		return &place.Var.Slot
	}
	parent := slotOf(place.X)
	switch {
	case parent == nil:
		return nil
	case place.Y == nil:
		return new(uint256.Int).Add(parent, &place.Var.Slot)
	case place.Y.Op != ir.Const || place.X.Var.Shape == ir.Sequence:
		return nil
	}
	key, base := place.Y.Num.Bytes32(), parent.Bytes32()
	digest := keccak.Sum(slices.Concat(key[:], base[:]))
	return new(uint256.Int).SetBytes32(digest[:])
}

// Resting returns the constant that a place holds whenever a transaction begins, or nil if there is none:
// the place never changes after deployment, or is a lock that every function puts back.
func (c *Contract) Resting(place *ir.Value) *ir.Value {
	if place.Var.Depth > 0 || place.Var.Shape >= ir.Blob {
		return nil
	}
	type key struct{ *ir.Variable }
	return Keep(c, key{place.Var}, func() *ir.Value {
		writes := c.Writes(place.Var)
		deployed := c.Deployed(place)
		if slices.ContainsFunc(writes, func(write *ir.Op) bool { return write.Value != deployed || c.Storage != nil }) {
			return c.lockValue(place, writes)
		}
		if c.hasUnseenWrites(place.Var) {
			return nil
		}
		if present := c.Present(place); present != nil && present.Op == ir.Const {
			return present
		}
		return nil
	})
}

// hasUnseenWrites reports whether something other than a write to the variable itself may change it.
func (c *Contract) hasUnseenWrites(variable *ir.Variable) bool {
	if variable.Space == ir.Immutable {
		return false
	}
	for outer := variable.Parent; outer != nil; outer = outer.Parent {
		if len(c.Writes(outer)) > 0 {
			return true
		}
	}
	type key struct{}
	return Keep(c, key{}, func() bool {
		return c.Abstract || slices.ContainsFunc(c.Entries, func(entry *ir.Entry) bool { return entry.Incomplete })
	})
}

func (c *Contract) lockValue(place *ir.Value, writes []*ir.Op) *ir.Value {
	// A lock is taken and put back within one entry point.
	var rest *ir.Value
	for i := 1; i < len(writes); i++ {
		if before, op := writes[i-1], writes[i]; before.Entry() == op.Entry() && before.Value != op.Value && op.Value.Op == ir.Const {
			rest = op.Value
		}
	}
	if rest == nil {
		return nil
	}
	atRest := c.SupposeVariable(place.Var, rest)
	for i, op := range writes {
		if i > 0 && writes[i-1].Entry() == op.Entry() {
			continue
		}
		if final := FinalValue(op.Entry(), place); final != nil && atRest.Of(final) != rest {
			return nil
		}
	}
	return rest
}

// FinalValue returns what a successful run leaves in a place, or nil if it does not write there.
func FinalValue(entry *ir.Entry, place *ir.Value) *ir.Value {
	for _, cell := range entry.Final {
		if cell.Place == place {
			return cell.Value
		}
	}
	return nil
}

// Settled returns v with every resting place replaced by its constant.
func (c *Contract) Settled(v *ir.Value) *ir.Value {
	type key struct{}
	return Keep(c, key{}, func() *ir.Supposition {
		return c.Suppose(ir.FromStorage, func(v *ir.Value) *ir.Value {
			if v.Op == ir.Load {
				return c.Resting(v.X)
			}
			return nil
		})
	}).Of(v)
}

// Increase returns what a write adds to its place, or nil if it is not an addition.
func Increase(write *ir.Op) *ir.Value {
	if value := write.Value.Bare(); value.Op == ir.Add {
		return value.Other(write.Old)
	}
	return nil
}

// Decrease returns what a write takes from its place, or nil if it is not a subtraction.
func Decrease(write *ir.Op) *ir.Value {
	if value := write.Value.Bare(); value.Op == ir.Sub && value.X == write.Old {
		return value.Y
	}
	return nil
}
