package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Limit is a cap on the size of ordinary holders' trades.
type Limit struct {
	Cap
	Stop Stop
	// Applies says which kinds of trade it caps.
	Applies [len(Kinds)]bool
}

// Limits returns the caps on size, fixed or not.
func (t *Token) Limits() []*Limit {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() (limits []*Limit) {
		for _, kind := range Kinds {
			for _, stop := range t.Trade(kind).Stops() {
				if stop.Cap == nil || stop.Cap.OnSender || len(stop.Listed) > 0 || t.isMisconfiguration(stop) || t.isIncidental(stop) {
					continue
				}
				at := slices.IndexFunc(limits, func(l *Limit) bool { return l.Cap == *stop.Cap })
				if at < 0 {
					at, limits = len(limits), append(limits, &Limit{Cap: *stop.Cap, Stop: stop})
				}
				limits[at].Applies[kind] = true
			}
		}
		return limits
	})
}

// isIncidental reports whether a cap only makes a number fit a narrower type, or belongs to the token's own swapping.
func (t *Token) isIncidental(stop Stop) bool {
	limit := stop.Cap.Limit
	if t.isEdgeOfType(limit) || isVast(limit) || t.isScale(limit) && !slices.Contains(t.Supply, limit.Var) {
		return true
	}
	if len(stop.Other) > 0 && !slices.ContainsFunc(t.DataLoads(limit), func(load *ir.Value) bool { return t.Mentions(stop.test, load.Var) }) {
		return true // a size only leads to the check that fails
	}
	return slices.ContainsFunc(append(slices.Clip(stop.Other), limit), func(v *ir.Value) bool { return t.readsBalanceOf(v, t.Env(ir.Self)) })
}

// isEdgeOfType reports whether v is 2**n or one less, for the width of a type that could hold an amount.
func (t *Token) isEdgeOfType(v *ir.Value) bool {
	bits := int(v.Bits)
	return v.Op == ir.Const && bits >= 64 && (t.Narrow(v, bits-1).IsZero() || t.Narrow(t.Binary(ir.Add, v, t.True), bits).IsZero())
}

// Controls returns the calls that can change or lift a limit.
func (t *Token) Controls(limit *Limit) (controls []Power) {
	variables := t.Settable(limit.Limit)
	for _, cond := range limit.Stop.Switches {
		// A flag does not lift the limit if its other setting stops trading altogether.
		closes := slices.ContainsFunc(t.Switches(), func(s *Switch) bool { return slices.Contains(s.Stop.Switches, t.Not(cond)) })
		for _, variable := range t.Settable(cond) {
			if variable.Shape == ir.Flag && !closes {
				variables = add(variables, variable)
			}
		}
	}
	for _, variable := range variables {
		if !t.isClock(variable) && variable.Shape != ir.Account {
			controls = append(controls, t.Setters(variable)...)
		}
	}
	return controls
}

// IsOnSellsAlone reports whether a limit applies to selling in particular.
func (t *Token) IsOnSellsAlone(limit *Limit) bool {
	if !limit.Applies[Sell] || limit.Applies[Buy] || limit.OnWallet {
		return false
	}
	return !limit.Applies[Send] || t.SparesBuys(limit.Stop.At.Site) || t.readsBalanceOf(limit.Limit, t.cast().holder) || len(t.Traps()) > 0
}

// SparesBuys reports whether a check is skipped for the pair as such, and not as one of several exempt accounts.
func (t *Token) SparesBuys(check ir.Site) bool {
	trade, m := t.Trade(probe), t.markets()
	return slices.ContainsFunc(trade.Stops(), func(stop Stop) bool {
		return stop.At.Site.Spot() == check.Spot() && slices.ContainsFunc(stop.Exempt, func(listing *ir.Value) bool {
			if listing.Op == ir.Equal {
				return listing.Other(trade.From) != nil && m.has(listing.Other(trade.From))
			}
			return m.marks(listing.Var) && t.Contains(listing, trade.From)
		})
	})
}

// HasFloor reports whether a call checks that what it stores is not too small.
func (t *Token) HasFloor(control Power) bool {
	for guard := range facts.Conditions(control.Block) {
		limit, value, isBound := upperBound(guard.Cond, guard.Holds)
		if isBound && isInput(limit) && !isInput(value) && t.related(limit, control.Value) && !t.isOverflowCheck(guard.Cond) {
			return true
		}
	}
	return false
}

func (t *Token) isLimit(variable *ir.Variable) bool {
	return variable.Shape != ir.Flag && slices.ContainsFunc(t.Limits(), func(limit *Limit) bool { return t.Mentions(limit.Limit, variable) })
}
