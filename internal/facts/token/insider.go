package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// freeTransfers finds the senders whose transfers credit the recipient and take nothing from them.
func (t *Token) freeTransfers() (mints []Mint) {
	trade := t.Trade(probe)
	credit := trade.credit(asWritten)
	debits := trade.left(trade.From)
	if credit == nil || len(debits) == 0 {
		return nil
	}
	for _, listing := range t.Listings(debits[0]) {
		if listing.Bits != 1 || !t.Contains(listing, trade.From) || slices.Contains(t.selectors, listOf(listing)) {
			continue
		}
		listed := t.listedOnlyIn(listing)
		if !hasAmount(listed.Of(credit)) || slices.ContainsFunc(debits, func(debit *ir.Value) bool { return t.isDebited(listed.Of(debit)) }) {
			continue
		}
		authority := facts.Authority{Who: facts.FixedAddress, Variable: listOf(listing), Value: listing}
		switch {
		case listing.Op == ir.Load:
			authority.Who = facts.Role
		case authority.Variable != nil:
			authority.Who, authority.Value = facts.Owner, listing.Other(trade.From)
		}
		for _, change := range t.Changes(trade.Entry) {
			if change.Raises && trade.mayBe(change.Holder, trade.To) {
				access := facts.Access{Who: authority.Who, Authorities: []facts.Authority{authority}}
				mints = append(mints, Mint{Power: Power{change.Op, access}, Amount: change.Amount, Uncounted: true})
				break
			}
		}
	}
	return mints
}

func (t *Token) isDebited(balance *ir.Value) bool {
	return t.FindData(balance, ir.FromQuantity, func(v *ir.Value) bool {
		return v.Op == ir.Sub && hasAmount(v.Y) && v.X.Data&ir.FromStorage != 0
	}) != nil
}

// deferred returns the calls that store an amount which a holder's next transfer adds to their balance, or takes from it.
func (t *Token) deferred(raises bool) (powers []Power) {
	for _, change := range t.Changes(t.Transfer) {
		amount := change.Amount.Bare()
		if amount.Op == ir.Sub && amount.X.IsZero() { // the size of a negative number
			amount = amount.Y
		}
		if change.Raises != raises || change.Lowers == raises || amount.Op != ir.Load || t.IsLedger(amount.Var) || raises && t.IsFunded(change) {
			continue
		}
		for _, setter := range t.Setters(amount.Var) {
			if setter.IsPerAccount() && !setter.Value.IsZero() && len(t.Changes(setter.Entry())) == 0 {
				powers = append(powers, setter)
			}
		}
	}
	return powers
}
