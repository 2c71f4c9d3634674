package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Power is an operation with who can make it happen: insiders, or anyone at all.
type Power struct {
	*ir.Op
	facts.Access
}

// IsPerAccount reports whether a write is for an account that its caller names.
func (p Power) IsPerAccount() bool {
	return p.Place.HasKey(func(key *ir.Value) bool { return isInput(key) && key.Bits == 160 })
}

// powerOf takes a check that was not found for an insider's: what is unknown never counts as safety.
func (t *Token) powerOf(op *ir.Op) (Power, bool) {
	power := Power{op, t.Access(op)}
	if power.Who == facts.Undetermined && power.Check != nil && !power.Check.Unimplemented && !t.IsPath(op.Entry()) {
		power.Who = facts.Role
	}
	return power, power.Who == facts.Anyone || power.Who.Privileged() && power.Who != facts.Itself
}

// Setters returns the writes by which someone can change a variable at will after deployment.
// What transfers do to it as a matter of course, and what an initializer does, are not among them.
func (t *Token) Setters(variable *ir.Variable) []Power {
	type key struct{ *ir.Variable }
	return facts.Keep(t.Contract, key{variable}, func() (setters []Power) {
		for outer := variable; outer != nil; outer = outer.Parent {
			for _, write := range t.Writes(outer) {
				if power, ok := t.powerOf(write); ok && t.isDeliberate(power) {
					setters = append(setters, power)
				}
			}
		}
		return setters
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

func (t *Token) isDeliberate(power Power) bool {
	entry := power.Entry()
	if final := facts.FinalValue(entry, power.Place); final == nil || final == t.Load(power.Place) || t.onlyPassesThrough(power.Op) {
		return false
	}
	if power.Who.Privileged() {
		return !t.IsInitializer(power.Op) && !t.isAutomatic(power.Op)
	}
	if t.IsPath(entry) || power.Place.HasKey(func(key *ir.Value) bool { return key.Data&(ir.FromCaller|ir.FromSigner) != 0 }) || t.Once(power.Op) {
		return false
	}
	// Left open by mistake, not the bookkeeping of something that anyone may do.
	return len(t.Changes(entry)) == 0 && !entry.Incomplete &&
		(power.Value.Data == ir.FromInput || power.Value.Op == ir.Const && entry.Kind == ir.Function && !entry.Payable)
}

// IsInitializer reports whether a write stands in for the constructor: it runs once, and either
// anyone may make it or it comes with the naming of an owner or the first balance.
func (t *Token) IsInitializer(write *ir.Op) bool {
	return t.onlyOnce(write) && (!t.Access(write).Who.Privileged() || slices.ContainsFunc(write.Entry().Final, func(cell ir.Cell) bool {
		return t.isAuthority(cell.Place.Var) && !cell.Value.IsZero() || t.IsBalance(cell.Place.Var) && t.isOnlySource(write.Entry())
	}))
}

// onlyOnce is Once, or a call that clears the one variable by which its caller was let in.
func (t *Token) onlyOnce(write *ir.Op) bool {
	if authorities := t.Access(write).Authorities; len(authorities) == 1 && authorities[0].Who == facts.Owner && authorities[0].Value.Op == ir.Load {
		key := authorities[0]
		if facts.FinalValue(write.Entry(), key.Value.X) == t.False && len(t.Writes(key.Variable)) == 1 {
			return true
		}
	}
	return t.Once(write)
}

// isOnlySource reports whether there are no tokens until an entry point runs.
func (t *Token) isOnlySource(source *ir.Entry) bool {
	if t.Constructor != nil && slices.ContainsFunc(t.Constructor.Final, func(cell ir.Cell) bool { return t.IsBalance(cell.Place.Var) }) {
		return false
	}
	return !slices.ContainsFunc(t.Entries, func(entry *ir.Entry) bool { return entry != source && len(t.creations(entry)) > 0 })
}

// isAutomatic reports whether transfers make a write as a matter of course. One that only a buy
// or an exempt account reaches still is; one reserved for those who run the token is not.
func (t *Token) isAutomatic(write *ir.Op) bool {
	if !t.IsPath(write.Entry()) {
		return false
	}
	access := t.Access(write)
	return !access.Who.Privileged() || slices.ContainsFunc(access.Authorities, func(a facts.Authority) bool {
		return a.Who != facts.FixedAddress && !t.isAuthority(a.Variable)
	})
}

// Automatic returns the writes to a variable that transfers make as a matter of course.
func (t *Token) Automatic(variable *ir.Variable) (writes []*ir.Op) {
	for _, write := range t.Writes(variable) {
		if t.isAutomatic(write) {
			writes = append(writes, write)
		}
	}
	return writes
}
