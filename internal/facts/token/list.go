package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// List is a variable by which an account's own trades come to fail.
type List struct {
	Variable *ir.Variable
	// At is where it takes effect.
	At ir.Site
	// Applies says which kinds of trade it stops.
	Applies [len(Kinds)]bool
	// Confiscates says that the trade goes through, and the tokens are lost.
	Confiscates bool

	test  *ir.Value
	timed bool // the time is among the conditions under which it takes effect
}

func (t *Token) lists() []*List {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() (lists []*List) {
		note := func(variable *ir.Variable, at ir.Site, kind Kind, test *ir.Value) *List {
			i := slices.IndexFunc(lists, func(l *List) bool { return l.Variable == variable })
			if i < 0 {
				i, lists = len(lists), append(lists, &List{Variable: variable, At: at, Confiscates: test == nil, test: test})
			}
			lists[i].Applies[kind] = true
			return lists[i]
		}
		for _, kind := range Kinds {
			trade := t.Trade(kind)
			for _, stop := range trade.Stops() {
				for _, listing := range stop.Listed {
					if variable := listOf(listing); variable != nil && t.isDecisive(stop, listing) {
						list := note(variable, stop.At.Site, kind, stop.test)
						list.timed = list.timed || (stop.test.Any|t.Route(stop.At.Block).Any)&(ir.FromTime|ir.FromBlockNumber) != 0
					}
				}
			}
			if credit := trade.credit(asWritten); credit != nil {
				for _, listing := range t.Listings(credit) {
					if listing.Bits == 1 && listOf(listing) != nil && !slices.Contains(t.selectors, listOf(listing)) && t.isPunishment(listing, credit) {
						note(listOf(listing), trade.creditSite(), kind, nil)
					}
				}
			}
		}
		return lists
	})
}

// isDecisive reports whether a listing is what a stop is about, not a turn that the path took on the way to another check.
func (t *Token) isDecisive(stop Stop, listing *ir.Value) bool {
	variable := listOf(listing)
	if slices.Contains(t.selectors, variable) || t.markets().lists[variable] || stop.Cap != nil {
		return false
	}
	// What is looked up through another list, as a delegate's votes are, is not about the account.
	if listing.Op == ir.Load && (variable.Shape == ir.Account || !listing.HasKey(func(key *ir.Value) bool { return key.Data&ir.FromActor != 0 })) {
		return false
	}
	if t.Mentions(stop.test, variable) {
		return true
	}
	// The check is about something else, which only those on the list meet.
	return len(stop.Other) == 0 && len(stop.Listed) == 1 && !slices.ContainsFunc(Kinds[:], func(kind Kind) bool {
		return slices.ContainsFunc(t.Trade(kind).Stops(), func(other Stop) bool {
			return other.At.Site.Spot() == stop.At.Site.Spot() && len(other.Listed)+len(other.Other) == 0
		})
	}) && !t.isMisconfiguration(stop)
}

// Blocklist is a list that chosen accounts can be put on.
type Blocklist struct {
	*List
	// Controls are the calls that put an account on it, and Automatic the transfers' own writes that do.
	Controls  []Power
	Automatic []*ir.Op
}

// Blocklists returns the lists that stop chosen accounts.
func (t *Token) Blocklists() (blocklists []Blocklist) {
	for _, list := range t.lists() {
		found := Blocklist{List: list}
		for _, setter := range t.Setters(list.Variable) {
			if !setter.Value.IsZero() && (setter.Place.HasKey(isChosen) || list.Variable.Shape == ir.Account) {
				found.Controls = append(found.Controls, setter)
			}
		}
		for _, write := range t.Automatic(list.Variable) {
			if write.Value.IsTrue() && list.Variable.Shape == ir.Flag || DependsOnTime(write.Value) {
				found.Automatic = append(found.Automatic, write)
			}
		}
		if len(found.Controls)+len(found.Automatic) > 0 && !t.isWait(list) {
			blocklists = append(blocklists, found)
		}
	}
	return blocklists
}

func isChosen(key *ir.Value) bool { return key.Data&(ir.FromInput|ir.FromStorage) != 0 }

// isWait reports whether transfers record a time in a list, and the present time decides whether it stops a trade.
func (t *Token) isWait(list *List) bool {
	return list.timed && slices.ContainsFunc(t.Automatic(list.Variable), func(write *ir.Op) bool { return DependsOnTime(write.Value) })
}

// Cooldowns returns the lists in which transfers record a time, before which an account cannot trade again.
func (t *Token) Cooldowns() []*List {
	return slices.DeleteFunc(slices.Clone(t.lists()), func(list *List) bool { return !t.isWait(list) })
}

// Allowlists returns the lists, filled by insiders, whose members trade while others cannot.
func (t *Token) Allowlists() (lists []Blocklist) {
	for _, kind := range Kinds {
		for _, stop := range t.Trade(kind).Stops() {
			for _, listing := range stop.Exempt {
				variable := listOf(listing)
				if !stop.IsGeneral() || variable == nil || t.isMisconfiguration(stop) || slices.Contains(t.selectors, variable) ||
					slices.ContainsFunc(lists, func(l Blocklist) bool { return l.Variable == variable }) {
					continue
				}
				isBlocklist := slices.ContainsFunc(t.lists(), func(l *List) bool { return l.Variable == variable })
				if controls := t.Setters(variable); len(controls) > 0 && !isBlocklist {
					lists = append(lists, Blocklist{List: &List{Variable: variable, At: stop.At.Site}, Controls: controls})
				}
			}
		}
	}
	return lists
}

// UnboundedWaits returns the calls that can make a cooldown last longer than a day.
func (t *Token) UnboundedWaits(list *List) (controls []Power) {
	const day = 24 * 60 * 60
	values := []*ir.Value{list.test}
	for _, write := range t.Automatic(list.Variable) {
		values = append(values, write.Value)
	}
	for _, variable := range t.Settable(values...) {
		if variable.Depth > 0 || variable.Shape != ir.Number {
			continue
		}
		for _, control := range t.Setters(variable) {
			if t.present().afterCall(control, []Power{control}, nil, true).changed[control.Place].High > day && !DependsOnTime(control.Value) {
				controls = append(controls, control)
			}
		}
	}
	return controls
}
