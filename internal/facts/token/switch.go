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
	if len(stop.Listed) > 0 || stop.Cap != nil || len(stop.Switches) == 0 || !all(stop.Other, isAnswerAboutTrader) {
		return nil
	}
	if t.isMisconfiguration(stop) || t.countsSends(stop) || t.endsByItself(stop) {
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

func isAnswerAboutTrader(cond *ir.Value) bool {
	return cond.Data&ir.FromCall != 0 && cond.Any&ir.FromActor != 0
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

// Closers returns the calls that can leave a switch in a state that stops trades.
func (t *Token) Closers(s *Switch) []Power {
	return slices.DeleteFunc(slices.Clone(t.Setters(s.Variable)), func(control Power) bool { return !t.canClose(s, control) })
}

func (t *Token) canClose(s *Switch, control Power) bool {
	value := control.Value
	if value.Op != ir.Const && !isInput(value) && value.Data&ir.FromStorage == 0 { // the moment of opening
		return false
	}
	return t.stopsAt(s, value) && (!t.Once(control.Op) || t.closesForGood(s, control))
}

func (t *Token) stopsAt(s *Switch, value *ir.Value) bool {
	set := t.SupposeVariable(s.Variable, value)
	return !slices.ContainsFunc(s.Stop.Switches, func(cond *ir.Value) bool { return set.Of(cond).IsZero() })
}

// closesForGood tells a pause that nothing lifts, and that therefore runs only once, from the setting up of a launch.
func (t *Token) closesForGood(s *Switch, control Power) bool {
	deployed := t.Deployed(control.Place)
	isPlainPause := control.Value.Op == ir.Const && len(control.Entry().Final) == 1 && len(s.Stop.Switches) == 1
	return isPlainPause && deployed != nil && !t.stopsAt(s, deployed) &&
		!slices.ContainsFunc(t.Writes(s.Variable), func(write *ir.Op) bool { return write.Value != control.Value && !t.IsInitializer(write) })
}
