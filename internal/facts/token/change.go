package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Change is a write to a balance, or one of the things that such a write may do.
type Change struct {
	*ir.Op
	Holder *ir.Value
	// Amount is what is added or taken. Where both Raises and Lowers are set, it replaces the balance.
	Amount         *ir.Value
	Raises, Lowers bool
}

// Changes returns what an entry point does to balances.
func (t *Token) Changes(entry *ir.Entry) []Change {
	type key struct{ *ir.Entry }
	return facts.Keep(t.Contract, key{entry}, func() (changes []Change) {
		for _, op := range entry.Ops {
			if op.Kind == ir.Write && t.IsBalance(op.Place.Var) && !t.changesLedger(op) && !t.isRescaled(op) {
				changes = t.appendChanges(changes, op, op.Value, 0)
			}
		}
		return changes
	})
}

// changesLedger reports whether a write only moves an account from one way of counting to the other,
// as when a reflection token excludes it from rewards.
func (t *Token) changesLedger(write *ir.Op) bool {
	return facts.Increase(write) == nil && facts.Decrease(write) == nil && !isInput(write.Value) &&
		slices.ContainsFunc(write.Entry().Final, func(cell ir.Cell) bool { return slices.Contains(t.selectors, cell.Place.Var) })
}

// isRescaled reports whether a write is a rebase's step for an account that the token keeps outside its shares.
func (t *Token) isRescaled(write *ir.Op) bool {
	return len(t.Scales) > 0 && write.Block.Loop != nil && write.Place.Keys()[0].Op == ir.Load && write.Place.Keys()[0].Var.Depth > 0 &&
		slices.ContainsFunc(write.Entry().Final, func(cell ir.Cell) bool { return slices.Contains(t.Scales, cell.Place.Var) })
}

// appendChanges looks at each value that a write may store: a helper that subtracts for most may add for some.
func (t *Token) appendChanges(changes []Change, write *ir.Op, value *ir.Value, depth int) []Change {
	const deepest = 3
	change := Change{Op: write, Holder: write.Place.Keys()[0]}
	switch value = value.Bare(); {
	case value == write.Old, value.Op == ir.Unknown:
		return changes
	case (value.Op == ir.BitXor || value.Op == ir.BitOr) && value.Other(write.Old) != nil: // a flag kept in spare bits
		return changes
	case value.Op == ir.Select && depth < deepest:
		return t.appendChanges(t.appendChanges(changes, write, value.Y, depth+1), write, value.Z, depth+1)
	case value.IsZero():
		change.Amount, change.Lowers = write.Old, true
	default:
		change.Amount, change.Raises, change.Lowers = t.delta(value, write)
	}
	return append(changes, change)
}

func (t *Token) delta(value *ir.Value, write *ir.Op) (amount *ir.Value, raises, lowers bool) {
	isOld := func(v *ir.Value) bool { return t.restsOn(v, write) }
	switch {
	case value.Op == ir.Add && isOld(value.X):
		return value.Y, true, false
	case value.Op == ir.Add && isOld(value.Y):
		return value.X, true, false
	case value.Op == ir.Sub && isOld(value.X):
		return value.Y, false, true
	case value.Op == ir.Div && isOld(value.X):
		return value, false, true
	}
	return value, true, true
}

// restsOn reports whether v is the balance that a write replaces, perhaps with something added or taken already.
func (t *Token) restsOn(v *ir.Value, write *ir.Op) bool {
	for ; v != write.Old; v = v.X {
		switch v = v.Bare(); {
		case v.Op == ir.Load:
			return v.X == write.Place
		case v.Op == ir.Add && t.Contains(v.Y, t.Load(write.Place)):
			return true
		case v.Op == ir.Select:
			return t.restsOn(v.Y, write) || v.Z.Op != ir.Select && t.restsOn(v.Z, write)
		case v.Op != ir.Add && v.Op != ir.Sub:
			return v == write.Old
		}
	}
	return true
}

// related reports whether two amounts are worked out from the same thing.
func (t *Token) related(a, b *ir.Value) (shared bool) {
	if a == b {
		return true
	}
	isSource := func(v *ir.Value) bool {
		return v.Op == ir.Param || v.Op == ir.Result || v.Op == ir.CallValue || v.Op == ir.CallData ||
			v.Op == ir.Load && !slices.Contains(t.Scales, v.Var)
	}
	if a.Data == 0 || b.Data == 0 {
		return a.Data == b.Data // sums of constants
	}
	if a.Data&b.Data == 0 {
		return false
	}
	inA := t.Walker()
	defer inA.Done()
	inA.Data(a, func(*ir.Value) bool { return true })
	return t.FindData(b, a.Data, func(v *ir.Value) bool { return isSource(v) && inA.Seen(v) }) != nil
}

// together reports whether two operations of one entry point can both run in one call.
func together(a, b *ir.Op) bool {
	if a.Index > b.Index {
		a, b = b, a
	}
	return a != b && (a.Block.Dominates(b.Block) || a.Later()(b))
}

// IsFunded reports whether what a change adds is taken from another balance in the same call.
func (t *Token) IsFunded(change Change) bool {
	return slices.ContainsFunc(t.Changes(change.Entry()), func(other Change) bool {
		taken := other.Amount
		if other.Raises && (taken.Op != ir.Sub || !t.Mentions(taken.X, other.Place.Var)) {
			taken = other.Old
		}
		return other.Lowers && (other.Holder != change.Holder || other.Index < change.Index) && t.related(change.Amount, taken) && together(change.Op, other.Op)
	})
}
