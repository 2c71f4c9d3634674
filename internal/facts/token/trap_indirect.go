package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// These traps are in no check that a sell meets.

// taxTraps finds a tax that takes nearly all of a sell and spares buys: now, or at a call that is kept secret.
func (t *Token) taxTraps() []Trap {
	const nearlyAll, bearable = 0.9, 0.5
	sell := t.Trade(Sell)
	if tax, known := sell.Tax(); known && tax.Low >= nearlyAll && !t.fallsByItself(sell) {
		if buy, known := t.Trade(Buy).Tax(); known && buy.High < bearable {
			return []Trap{{Kind: SellsTaxedAway, At: sell.creditSite()}}
		}
	}
	var forBuys []Power
	for _, fee := range t.Fees() {
		if fee.Kind == Buy {
			forBuys = fee.Controls
		}
		fee.Controls = slices.DeleteFunc(slices.Clone(fee.Controls), func(control Power) bool {
			return !t.isSecret(control) || slices.ContainsFunc(forBuys, func(other Power) bool { return other.Entry() == control.Entry() })
		})
		if fee.Kind != Sell || len(fee.Controls) == 0 {
			continue
		}
		if share, control := t.Highest(fee); share >= nearlyAll {
			return []Trap{{Kind: SellsTaxedAway, At: fee.TakenAt, Controls: []Power{control}}}
		}
	}
	return nil
}

// fallsByItself reports whether a trade's tax depends on a count that transfers keep, as a launch tax does.
func (t *Token) fallsByItself(trade *Trade) bool {
	return slices.ContainsFunc(t.Loads(trade.credit(t.Ordinary)), func(load *ir.Value) bool {
		return !t.IsLedger(load.Var) && slices.ContainsFunc(t.Automatic(load.Var), func(write *ir.Op) bool { return facts.Increase(write) != nil })
	})
}

// listingTraps finds a blocklist that traders land on at any time, not only in the first blocks.
func (t *Token) listingTraps() (traps []Trap) {
	holdsAtAnyTime := func(clause []*ir.Value) bool { return all(clause, isAboutTheTrade) }
	for _, list := range t.Blocklists() {
		for _, write := range list.Automatic {
			for _, kind := range [...]Kind{Buy, Sell} {
				trade := t.Trade(kind)
				if write.Entry() != trade.Entry || !list.Applies[Sell] || !trade.Of(write.Place).HasKey(func(key *ir.Value) bool { return key == t.cast().holder }) {
					continue
				}
				if slices.ContainsFunc(t.clauses(t.Ordinary(trade.Of(t.Route(write.Block))), write.Site), holdsAtAnyTime) {
					traps = append(traps, Trap{Kind: TradersListed, At: write.Site})
				}
			}
		}
	}
	return traps
}

// approvalTraps finds an approve that fails for ordinary holders and not for insiders, where transfers have no such check.
func (t *Token) approvalTraps() (traps []Trap) {
	entry := working(t.Contract, facts.Approve, 2)
	if entry == nil {
		return nil
	}
	cast := t.cast()
	approval := &Trade{Kind: Send, Entry: entry, From: cast.holder, To: cast.router, token: t, cast: cast, caller: cast.holder}
	approval.Supposition = t.Suppose(ir.FromAnything, func(v *ir.Value) *ir.Value {
		if v.Op == ir.Load && t.IsAllowance(v.Var) {
			return t.False
		}
		return approval.replace(v)
	})
	for _, stop := range approval.Stops() {
		if stop.At.Kind == ir.Fail && len(stop.Listed)+len(stop.Other) == 0 && !t.stopsBuysToo(stop) &&
			(len(stop.Switches) == 0 && stop.Cap == nil || stop.Cap != nil && len(stop.Exempt) > 0) {
			traps = append(traps, Trap{Kind: ApprovalsFail, At: stop.At.Site})
		}
	}
	return traps
}

// overflowTraps finds a checked sum, on the way of sells alone, whose only effect is to revert when it overflows.
func (t *Token) overflowTraps() (traps []Trap) {
	sell, buy := t.Trade(Sell), t.Trade(Buy)
	runsIn := func(trade *Trade, op *ir.Op) bool {
		return slices.ContainsFunc(trade.Entry.Ops, func(other *ir.Op) bool {
			return other.Kind == ir.Compute && other.Site.Spot() == op.Site.Spot() && !t.Ordinary(trade.Of(t.Route(other.Block))).IsZero()
		})
	}
	for _, op := range sell.Entry.Ops {
		if op.Kind != ir.Compute || op.Opcode != ir.Add || !op.Checked || op.X.Op != ir.Load || op.Y.Op != ir.Load || t.isLedgerValue(op.Value) {
			continue
		}
		if lever := t.Settable(op.Value); len(lever) > 0 && t.isDiscarded(op) && runsIn(sell, op) && !runsIn(buy, op) {
			traps = append(traps, Trap{Kind: SellSwitch, At: op.Site, Controls: t.Setters(lever[0])})
		}
	}
	return traps
}

func (t *Token) isDiscarded(computed *ir.Op) bool {
	return !slices.ContainsFunc(computed.Entry().Ops[computed.Index+1:], func(op *ir.Op) bool {
		used := []*ir.Value{op.Value}
		if op.Kind == ir.Invoke {
			used = append([]*ir.Value{op.Call.Ether}, op.Call.Args...)
		}
		return slices.ContainsFunc(used, func(v *ir.Value) bool { return v != nil && t.Contains(v, computed.Value) })
	})
}
