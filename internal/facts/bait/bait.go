// Package bait finds contracts that seem to give their ether away, and keep what is sent by whoever tries to take it.
// The tricks are those catalogued in "The Art of The Scam" (Torres, Steichen and State, 2019).
package bait

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Trick is why a payout that seems to be within reach is not.
type Trick uint8

// The tricks.
const (
	CountsOwnPayment Trick = iota // the balance already includes what the caller sent
	EmptiedFirst                  // an insider is paid everything just before
	SecretChanges                 // the answer in sight is not the one that is stored
	StakeIgnored                  // paying to become the heir does nothing
	LockedUnseen                  // a hidden flag turns the payout off
	Overwritten                   // a dangling pointer overwrites what the payout depends on
	CounterWraps                  // the amount comes from a counter too narrow for it
	StrawMan                      // code out of sight can undo the payout
	WrongOwner                    // the variable that anyone can take is not the one that is checked
	ShiftedArguments              // an old compiler drops an empty string, and the payee with it
)

// Bait is a payout with the trick that defeats it.
type Bait struct {
	Trick        Trick
	Payout, Trap *ir.Op
}

var tricks = [...]func(*facts.Contract, *ir.Op) *ir.Op{
	CountsOwnPayment: countsOwnPayment, EmptiedFirst: emptiedFirst, SecretChanges: secretChanges, Overwritten: overwritten,
	StakeIgnored: stakeIgnored, LockedUnseen: lockedUnseen,
	CounterWraps: counterWraps, StrawMan: strawMan, WrongOwner: wrongOwner, ShiftedArguments: shiftedArguments,
}

// In returns a contract's baits.
func In(c *facts.Contract) (baits []Bait) {
	if !slices.ContainsFunc(c.Entries, func(entry *ir.Entry) bool { return entry.Payable }) {
		return nil
	}
	for _, op := range slices.Concat(c.Ops(ir.Invoke), c.Ops(ir.Destruct)) {
		if op.Kind == ir.Invoke && op.Call.Ether.IsZero() && op.Call.Target != c.Env(ir.Self) || op.Entry().Kind == ir.Internal {
			continue
		}
		for trick, find := range tricks {
			if trap := find(c, op); trap != nil {
				baits = append(baits, Bait{Trick(trick), op, trap})
				break
			}
		}
	}
	return baits
}

func payee(payout *ir.Op) *ir.Value {
	if payout.Kind == ir.Destruct {
		return payout.Value
	}
	return payout.Call.Target
}

func isOwnBalance(v *ir.Value) bool { return v.Op == ir.Balance && v.X.Op == ir.Self }

func paysAll(c *facts.Contract, payout *ir.Op) bool {
	return payout.Kind == ir.Destruct || c.FindData(payout.Call.Ether, ir.FromBalance, isOwnBalance) != nil
}

// lures reports whether anyone can have a payout made to themselves.
func lures(c *facts.Contract, payout *ir.Op) bool {
	to := payee(payout)
	return to != nil && to.Data&(ir.FromCaller|ir.FromInput) != 0 && (payout.Kind == ir.Destruct || !payout.Call.Ether.IsZero()) &&
		!c.Access(payout).Who.Privileged()
}

// guardOf returns the check of a guard of op that matches, or nil.
func guardOf(op *ir.Op, matches func(facts.Guard) bool) *ir.Op {
	for guard := range facts.Guards(op.Block) {
		if guard.Block.Test != nil && matches(guard) {
			return guard.Block.Test
		}
	}
	return nil
}

// earlier returns an operation that matches and has run whenever op does, or nil.
func earlier(op *ir.Op, matches func(*ir.Op) bool) *ir.Op {
	for _, other := range op.Entry().Ops[:op.Index] {
		if matches(other) && other.Dominates(op) {
			return other
		}
	}
	return nil
}
