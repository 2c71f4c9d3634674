package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Switch is a variable on which ordinary holders' trades fail as a whole.
type Switch struct {
	Variable *ir.Variable
	Stop     Stop
	// Stops says which kinds of trade it stops.
	Stops [len(Kinds)]bool
}

// Switches returns the switches that a call controls.
func (t *Token) Switches() []*Switch {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() (switches []*Switch) {
		for _, kind := range Kinds {
			for _, stop := range t.Trade(kind).Stops() {
				for _, variable := range t.switchesOf(stop) {
					at := slices.IndexFunc(switches, func(s *Switch) bool { return s.Variable == variable })
					if at < 0 {
						at, switches = len(switches), append(switches, &Switch{Variable: variable, Stop: stop})
					}
					switches[at].Stops[kind] = true
				}
			}
		}
		return switches
	})
}

func (t *Token) switchesOf(stop Stop) []*ir.Variable {
	if len(stop.Listed) > 0 || stop.Cap != nil || len(stop.Switches) == 0 || t.isMisconfiguration(stop) || t.countsSends(stop) || t.endsByItself(stop) ||
		slices.ContainsFunc(stop.Other, func(cond *ir.Value) bool { return cond.Data&ir.FromCall == 0 || cond.Any&ir.FromActor == 0 }) {
		return nil
	}
	variables := t.Settable(stop.Switches...)
	if slices.ContainsFunc(variables, t.isLimit) {
		return nil
	}
	return slices.DeleteFunc(variables, func(variable *ir.Variable) bool {
		// Where another contract has a say too, the switch must be part of the same check, not only turn that check on.
		return len(stop.Other) > 0 && !t.Mentions(stop.test, variable)
	})
}

// endsByItself reports whether a stop lasts only until a transfer, such as the one that adds liquidity, sets a flag that no call can.
func (t *Token) endsByItself(stop Stop) bool {
	return slices.ContainsFunc(stop.Switches, func(cond *ir.Value) bool {
		return cond.Op == ir.Not && cond.X.Op == ir.Load && len(t.Setters(cond.X.Var)) == 0 &&
			slices.ContainsFunc(t.Writes(cond.X.Var), func(write *ir.Op) bool { return t.IsPath(write.Entry()) })
	})
}

func (t *Token) isTradingSwitch(variable *ir.Variable) bool {
	return slices.ContainsFunc(t.Switches(), func(s *Switch) bool { return s.Variable == variable })
}

// isMisconfiguration reports whether a stop needs a wallet or a router to be unset or itself on a list, or a rate to be absurd.
func (t *Token) isMisconfiguration(stop Stop) bool {
	return slices.ContainsFunc(stop.Switches, func(cond *ir.Value) bool {
		unset := cond.Op == ir.Equal && cond.Y.IsZero() && cond.X.Bits == 160 && !t.markets().has(cond.X)
		return unset || slices.ContainsFunc(t.Loads(cond), func(load *ir.Value) bool {
			return slices.Contains(t.Scales, load.Var) || t.isListOfAccounts(load.Var)
		})
	})
}

func (t *Token) isListOfAccounts(variable *ir.Variable) bool {
	return variable.Depth > 0 && slices.ContainsFunc(t.Writes(variable), func(write *ir.Op) bool {
		return write.Place.HasKey(func(key *ir.Value) bool { return key.Bits == 160 })
	})
}

// Settable returns the variables, outside the token's books, that some values depend on and a call can change.
func (t *Token) Settable(values ...*ir.Value) (variables []*ir.Variable) {
	for _, v := range values {
		for _, load := range t.Loads(v) {
			if !t.IsLedger(load.Var) && len(t.Setters(load.Var)) > 0 {
				variables = add(variables, load.Var)
			}
		}
	}
	return variables
}

func (t *Token) isLimit(variable *ir.Variable) bool {
	return variable.Shape != ir.Flag && slices.ContainsFunc(t.Limits(), func(limit *Limit) bool { return t.Mentions(limit.Limit, variable) })
}

// Closers returns the calls that can leave a switch in a state that stops trades.
func (t *Token) Closers(s *Switch) []Power {
	return slices.DeleteFunc(slices.Clone(t.Setters(s.Variable)), func(control Power) bool { return !t.canClose(s, control) })
}

func (t *Token) canClose(s *Switch, control Power) bool {
	value := control.Value
	if value.Op != ir.Const && !isInput(value) && value.Data&ir.FromStorage == 0 { // the moment of opening
		return false
	}
	if t.Once(control.Op) {
		return false
	}
	set := t.SupposeVariable(s.Variable, value)
	return !slices.ContainsFunc(s.Stop.Switches, func(cond *ir.Value) bool { return set.Of(cond).IsZero() })
}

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
	if limit.Op == ir.Const && limit.Bits >= 64 && (t.Narrow(limit, int(limit.Bits)-1).IsZero() || t.Narrow(t.Binary(ir.Add, limit, t.True), int(limit.Bits)).IsZero()) {
		return true
	}
	if isVast(limit) || t.isScale(limit) && !slices.Contains(t.Supply, limit.Var) {
		return true
	}
	if len(stop.Other) > 0 && !slices.ContainsFunc(t.DataLoads(limit), func(load *ir.Value) bool { return t.Mentions(stop.test, load.Var) }) {
		return true // a size only leads to the check that fails
	}
	return slices.ContainsFunc(append(slices.Clip(stop.Other), limit), func(v *ir.Value) bool { return t.readsBalanceOf(v, t.Env(ir.Self)) })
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
