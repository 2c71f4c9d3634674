package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// TrapKind is how a token keeps those who bought it from selling.
type TrapKind uint8

// The kinds of trap.
const (
	SellsFail      TrapKind = iota // as the token stands
	SellSwitch                     // a switch stops sells and lets buys through
	SellsChoked                    // a cap lets through next to nothing, or is worked in secret
	SellsCounted                   // each holder may send only so many times
	SellsTaxedAway                 // a sell is charged nearly all of it
	HoldersFrozen                  // whoever holds enough cannot send
	TradersListed                  // trading puts one on the blocklist
	ApprovalsFail                  // a holder cannot approve a router
)

// Trap is one way in which holders can buy and then not sell.
type Trap struct {
	Kind TrapKind
	At   ir.Site
	// Controls are the calls that work it, if any do.
	Controls []Power
	// Sprung says that it needs no further call.
	Sprung bool
}

// dust is a number of a token's smallest units that is worth nothing.
const dust = 1000

// Traps returns the ways in which the token is a honeypot.
func (t *Token) Traps() []Trap {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() (traps []Trap) {
		for _, stop := range t.Trade(Sell).Stops() {
			if trap, ok := t.trapIn(stop); ok {
				traps = append(traps, trap)
			}
		}
		return slices.Concat(traps, t.taxTraps(), t.listingTraps(), t.approvalTraps(), t.overflowTraps())
	})
}

func (t *Token) trapIn(stop Stop) (Trap, bool) {
	trap := Trap{At: stop.At.Site}
	if t.freezesHolders(stop) {
		trap.Kind, trap.Controls = HoldersFrozen, t.Controls(&Limit{Cap: *stop.Cap, Stop: stop})
		return trap, true
	}
	if len(stop.Listed) > 0 || len(stop.Other) > 0 || t.isMisconfiguration(stop) || stop.Cap != nil && t.isIncidental(stop) {
		return trap, false
	}
	if t.countsSends(stop) {
		atSameCheck := func(buy Stop) bool { return buy.At.Site.Spot() == stop.At.Site.Spot() && t.countsSends(buy) }
		trap.Kind = SellsCounted
		return trap, len(stop.Exempt) > 1 && !slices.ContainsFunc(t.Trade(Buy).Stops(), atSameCheck)
	}
	// A check of the caller is passed by listing the router, which is no holder's concern.
	needsRouter := slices.ContainsFunc(stop.Exempt, func(listing *ir.Value) bool { return t.Contains(listing, t.cast().router) })
	if needsRouter || t.stopsBuysToo(stop) || slices.ContainsFunc(stop.Switches, DependsOnTime) {
		return trap, false
	}
	for _, variable := range t.Settable(stop.Switches...) {
		closing := t.Closers(&Switch{Variable: variable, Stop: stop})
		if len(closing) == 0 && stop.Cap == nil && t.Mentions(stop.test, variable) {
			return trap, false // what can only be opened is a launch
		}
		trap.Controls = append(trap.Controls, closing...)
	}
	holdsNow := t.HoldsNow(stop)
	trap.Sprung = holdsNow && (stop.Cap == nil || t.Now(stop.Cap.Limit).High <= dust)
	if stop.Cap != nil {
		trap.Kind, trap.Controls = SellsChoked, append(t.Controls(&Limit{Cap: *stop.Cap, Stop: stop}), trap.Controls...)
		return trap, (holdsNow || len(trap.Controls) > 0) && t.chokes(stop, trap.Controls)
	}
	if len(trap.Controls) > 0 {
		if !holdsNow {
			trap.Kind = SellSwitch
		}
		return trap, true
	}
	opens := slices.ContainsFunc(stop.Switches, func(cond *ir.Value) bool {
		return slices.ContainsFunc(t.Loads(cond), func(load *ir.Value) bool { return len(t.Writes(load.Var)) > 0 && !t.markets().has(load) })
	})
	return trap, !opens && holdsNow
}

// freezesHolders reports whether a stop takes those who hold enough, whatever they send.
func (t *Token) freezesHolders(stop Stop) bool {
	if stop.Cap == nil || !stop.Cap.OnSender || len(stop.Listed)+len(stop.Switches) > 0 {
		return false
	}
	limit := stop.Cap.Limit
	return limit.Any&ir.FromActor == 0 && !t.isScale(limit) && !isVast(limit) && all(stop.Other, isAboutTheTrade)
}

// isAboutTheTrade reports whether a condition is on who trades or how much, and not on when or on another contract.
func isAboutTheTrade(cond *ir.Value) bool {
	return cond.Any&(ir.FromActor|ir.FromQuantity) != 0 && cond.Any&(ir.FromTime|ir.FromBlockNumber|ir.FromGas|ir.FromCall) == 0
}

// stopsBuysToo reports whether buys fail in the same circumstances as a sell does.
func (t *Token) stopsBuysToo(sell Stop) bool {
	return slices.ContainsFunc(t.Trade(Buy).Stops(), func(buy Stop) bool {
		sameCap := buy.Cap == nil || sell.Cap != nil && buy.Cap.Limit == sell.Cap.Limit
		return len(buy.Listed) == 0 && len(buy.Other) == 0 && sameCap &&
			all(buy.Switches, func(cond *ir.Value) bool { return slices.Contains(sell.Switches, cond) })
	})
}

// chokes tells a trap from an ordinary cap on sells: it is next to nothing, or is worked by a hidden owner,
// through a standard function, or against an account that insiders pick as they please.
func (t *Token) chokes(stop Stop, controls []Power) bool {
	limit := stop.Cap.Limit
	if stop.Cap.OnWallet {
		return false
	}
	isDust := limit.Any&ir.FromActor == 0 && t.Now(limit).High <= dust
	if isDust && (limit.Op == ir.Const || len(stop.Switches) == 0 && !t.setAtLaunch(limit)) {
		return true
	}
	return len(controls) > 0 && t.singlesOut(stop) || slices.ContainsFunc(controls, t.isSecret)
}

// isSecret is IsConcealed where no visible owner shares the power.
func (t *Token) isSecret(control Power) bool {
	return t.IsConcealed(control) && (IsStandard(control.Entry()) || all(control.Authorities, t.IsHidden))
}

// setAtLaunch reports whether a limit that starts at zero is filled in by the call that opens trading.
func (t *Token) setAtLaunch(limit *ir.Value) bool {
	return slices.ContainsFunc(t.Loads(limit), func(load *ir.Value) bool {
		return slices.ContainsFunc(t.Writes(load.Var), func(write *ir.Op) bool { return !isInput(write.Value) || t.Once(write) })
	})
}

// singlesOut reports whether a stop is aimed at an account that insiders name, with another that they name let through.
func (t *Token) singlesOut(stop Stop) bool {
	trade := t.Trade(probe)
	isTarget := func(listing *ir.Value) bool {
		recipient := listing.Other(trade.To)
		return slices.Contains(t.markets().chosen, recipient) && !t.isRouter(recipient)
	}
	isFavourite := func(listing *ir.Value) bool {
		sender := listing.Other(trade.From)
		return sender != nil && sender.Op == ir.Load && len(t.Setters(sender.Var)) > 0 &&
			!t.isAuthority(sender.Var) && !t.markets().has(sender) && !t.isRouter(sender)
	}
	return slices.ContainsFunc(trade.Stops(), func(general Stop) bool {
		return general.At == stop.At && slices.ContainsFunc(general.Listed, isTarget) && slices.ContainsFunc(general.Exempt, isFavourite)
	})
}

// countsSends reports whether a stop holds the number of a holder's sends to a limit.
func (t *Token) countsSends(stop Stop) bool {
	return stop.Cap == nil && slices.ContainsFunc(stop.Exempt, t.isCounter)
}

// isCounter reports whether a listing is a number of its own that only ever goes up by one.
func (t *Token) isCounter(listing *ir.Value) bool {
	if listing.Op != ir.Load || listing.Var.Step != ir.Element {
		return false
	}
	writes := t.Writes(listing.Var)
	return len(writes) > 0 && all(writes, func(write *ir.Op) bool { return facts.Increase(write) == t.True })
}
