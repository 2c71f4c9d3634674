package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Mint is a way to raise a balance, or the supply, out of nothing.
type Mint struct {
	Power
	Amount *ir.Value
	// Uncounted says that the total supply does not show it.
	Uncounted bool
	// OnlyOnce says that it cannot be repeated.
	OnlyOnce bool
	// SelfPaid says that it is a sale whose price goes straight to the insider, who can therefore buy for nothing.
	SelfPaid bool
	// Cap is the check that bounds it, or nil.
	Cap *ir.Op
}

// Mints returns the ways to make tokens after deployment, other than by paying for them or earning them.
func (t *Token) Mints() []Mint {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() (mints []Mint) {
		for _, entry := range t.Entries {
			for _, change := range t.creations(entry) {
				power, ok := t.powerOf(change.Op)
				if seller, paysItself := t.seller(change); ok && paysItself {
					mints = append(mints, Mint{Power: Power{change.Op, seller}, Amount: change.Amount, SelfPaid: true})
				} else if ok && t.isUnearned(change, power) && !t.IsInitializer(change.Op) {
					mints = append(mints, Mint{
						Power: power, Amount: change.Amount, Cap: t.capOf(change), Uncounted: !t.raisesSupply(entry), OnlyOnce: t.onlyOnce(change.Op),
					})
				}
			}
		}
		for _, power := range t.deferred(true) {
			mints = append(mints, Mint{Power: power, Amount: power.Value, Uncounted: !t.raisesSupply(t.Transfer)})
		}
		return append(mints, t.freeTransfers()...)
	})
}

func (t *Token) creations(entry *ir.Entry) (created []Change) {
	for _, change := range t.Changes(entry) {
		if change.Raises && !t.Settled(change.Amount).IsZero() && !t.IsFunded(change) && !t.onlyPassesThrough(change.Op) {
			created = append(created, change)
		}
	}
	for _, op := range entry.Ops {
		if op.Kind == ir.Write && t.onlyInflates(op) {
			created = append(created, Change{Op: op, Amount: facts.Increase(op), Raises: true})
		}
	}
	return created
}

// onlyInflates reports whether a write raises the supply, with no balance credited and no rebase to go with it.
func (t *Token) onlyInflates(write *ir.Op) bool {
	step, entry := facts.Increase(write), write.Entry()
	if step == nil || !slices.Contains(t.Supply, write.Place.Var) || len(t.Changes(entry)) > 0 {
		return false
	}
	return len(t.Scales) == 0 || t.Reflection() != nil && step.Data&^ir.FromInput == 0 && !slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
		return op != write && op.Kind == ir.Write && slices.Contains(t.Scales, op.Place.Var)
	})
}

// onlyPassesThrough reports whether a write is part of an ordinary transfer that another function makes.
func (t *Token) onlyPassesThrough(write *ir.Op) bool {
	entry := write.Entry()
	return !t.IsPath(entry) && t.onPath[write.Site.Spot()] && slices.ContainsFunc(t.Changes(entry), func(c Change) bool {
		return c.Lowers && t.onPath[c.Site.Spot()] || !t.IsLedger(write.Place.Var)
	})
}

func (t *Token) raisesSupply(entry *ir.Entry) bool {
	return slices.ContainsFunc(entry.Final, func(cell ir.Cell) bool { return slices.Contains(t.Supply, cell.Place.Var) })
}

// isUnearned tells a mint from a sale, a deposit or a reward. An insider's is one unless it is paid for;
// anyone's is one only if the caller names the amount, or can repeat it, and nothing holds it to a record.
func (t *Token) isUnearned(change Change, power Power) bool {
	if power.Who == facts.Owner || power.Who == facts.FixedAddress { // who could pay in a token of their own, or take the ether back
		return !t.isPaidInFixedAsset(change)
	}
	if t.isPaidFor(change) {
		return false
	}
	if power.Who.Privileged() {
		return true
	}
	if t.IsPath(change.Entry()) || change.Amount.Data&^(ir.FromInput|ir.FromStorage) != 0 {
		return false
	}
	const records = ir.FromCaller | ir.FromHash | ir.FromSigner | ir.FromCall | ir.FromCallValue
	for guard := range facts.Conditions(change.Block) {
		if guard.Cond.Any&records != 0 && guard.Cond.Any&(ir.FromStorage|records&^ir.FromCaller) != 0 && !t.isArithmeticCheck(guard.Cond, change.Entry()) {
			return false
		}
	}
	return change.Amount.Any&ir.FromCaller == 0 && all(t.DataLoads(change.Amount), func(load *ir.Value) bool { return load.Var.Depth == 0 }) &&
		!slices.ContainsFunc(change.Entry().Ops, func(op *ir.Op) bool { return t.consumes(op, change.Amount) })
}

// seller returns the insider to whom a sale with no end and no cap passes on what it is paid.
func (t *Token) seller(change Change) (facts.Access, bool) {
	if change.Amount.Data&ir.FromCallValue == 0 {
		return facts.Access{}, false
	}
	for guard := range facts.Conditions(change.Block) {
		if DependsOnTime(guard.Cond) || guard.Cond.Op == ir.Less && guard.Cond.Data&ir.FromStorage != 0 && !t.isOverflowCheck(guard.Cond) {
			return facts.Access{}, false
		}
	}
	for _, op := range change.Entry().Ops {
		if op.Kind != ir.Invoke || op.Call.Ether.Op != ir.CallValue {
			continue
		}
		for _, authority := range t.Authorities() {
			if authority.Who == facts.Owner && authority.Value == op.Call.Target {
				return facts.Access{Who: facts.Owner, Authorities: []facts.Authority{authority}}, true
			}
		}
	}
	return facts.Access{}, false
}

func isPull(op *ir.Op) bool {
	return op.Kind == ir.Invoke && op.Call.Selector == facts.TransferFrom && len(op.Call.Args) == 3
}

func (t *Token) isPaidFor(change Change) bool {
	return change.Amount.Data&ir.FromCallValue != 0 || t.isPaidInFixedAsset(change) ||
		slices.ContainsFunc(change.Entry().Ops, func(op *ir.Op) bool { return isPull(op) && op.Call.Args[0].Op == ir.Caller })
}

func (t *Token) isPaidInFixedAsset(change Change) bool {
	return slices.ContainsFunc(change.Entry().Ops, func(op *ir.Op) bool {
		return isPull(op) && !isInput(op.Call.Target) && (change.Amount.Data&ir.FromCall != 0 || t.related(change.Amount, op.Call.Args[2]))
	})
}

// consumes reports whether an operation gives up something, here or elsewhere, in return for an amount.
func (t *Token) consumes(op *ir.Op, amount *ir.Value) bool {
	if op.Kind == ir.Invoke {
		return op.Call.Kind != ir.Static
	}
	return op.Kind == ir.Write && op.Place.Var.Depth > 0 && facts.Decrease(op) != nil && t.related(amount, facts.Decrease(op))
}

// capOf returns a check that holds a running total to a limit that no call can raise.
func (t *Token) capOf(change Change) *ir.Op {
	entry := change.Entry()
	for guard := range facts.Conditions(change.Block) {
		limit, total, isBound := upperBound(guard.Cond, guard.Holds)
		if !isBound || isInput(limit) || isVast(t.Settled(limit)) || t.isEdgeOfType(t.Settled(limit)) || t.isArithmeticCheck(guard.Cond, entry) && t.isLedgerValue(limit) {
			continue
		}
		accumulates := slices.ContainsFunc(entry.Final, func(cell ir.Cell) bool {
			return cell.Place.Var.Depth == 0 && (t.Mentions(total, cell.Place.Var) || t.Mentions(limit, cell.Place.Var))
		})
		movable := slices.ContainsFunc(t.DataLoads(limit), func(load *ir.Value) bool {
			return slices.ContainsFunc(t.Setters(load.Var), func(p Power) bool { return p.Entry() != entry && isInput(p.Value) })
		})
		if accumulates && !movable && total.Op != ir.Timestamp && !t.isOverflowCheck(guard.Cond) && t.related(total, change.Amount) {
			return guard.Block.Test
		}
	}
	return nil
}
