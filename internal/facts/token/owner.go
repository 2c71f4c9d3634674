package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Authorities returns each variable or address that some function reserves itself for.
func (t *Token) Authorities() []facts.Authority {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() (all []facts.Authority) {
		seen := map[facts.Authority]bool{}
		for _, entry := range t.Entries {
			if t.IsPath(entry) {
				continue
			}
			for _, op := range entry.Ops {
				if op.Kind != ir.Write && op.Kind != ir.Invoke && op.Kind != ir.Destruct {
					continue
				}
				if access := t.Access(op); access.Who.Privileged() {
					for _, authority := range access.Authorities {
						if !seen[authority] {
							all, seen[authority] = append(all, authority), true
						}
					}
					break
				}
			}
		}
		return all
	})
}

func (t *Token) isAuthority(variable *ir.Variable) bool {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() map[*ir.Variable]bool {
		variables := map[*ir.Variable]bool{}
		for _, authority := range t.Authorities() {
			variables[authority.Variable] = true
		}
		return variables
	})[variable]
}

// IsTheOwner reports whether a variable holds the account that the token presents as its owner, or the deployer as its only one.
func (t *Token) IsTheOwner(variable *ir.Variable) bool {
	if t.Shows(t.Entry(facts.OwnerGetter), variable) || t.Shows(t.Entry(facts.BEP20OwnerGetter), variable) {
		return true
	}
	return (t.Constructor == nil || t.IsOwnerRecord(variable)) &&
		all(t.Authorities(), func(a facts.Authority) bool { return a.Who != facts.Owner || a.Variable == variable })
}

// IsHidden reports whether an authority is out of sight beside an owner who is in it.
func (t *Token) IsHidden(authority facts.Authority) bool {
	isShown := func(a facts.Authority) bool { return a.Who == facts.Owner && t.IsShown(a.Variable) }
	switch {
	case authority.Via == ir.FromSigner:
		return false
	case authority.Who == facts.FixedAddress:
		if t.Constructor == nil || slices.ContainsFunc(t.Entries, func(e *ir.Entry) bool { return slices.Contains(e.Results, authority.Value) }) {
			return false
		}
	case authority.Who != facts.Owner || isShown(authority):
		return false
	}
	type key struct{}
	return t.Entry(facts.OwnerGetter) != nil || facts.Keep(t.Contract, key{}, func() bool { return slices.ContainsFunc(t.Authorities(), isShown) })
}

// IsConcealed reports whether a power is built into a standard function, or held by a hidden owner.
func (t *Token) IsConcealed(power Power) bool {
	return IsStandard(power.Entry()) && power.Who.Privileged() || slices.ContainsFunc(power.Authorities, t.IsHidden)
}

// IsBurnAddress reports whether v is an address that nobody can hold the key to, such as 0 or 0xdead.
func IsBurnAddress(v *ir.Value) bool { return v.Op == ir.Const && v.Bits <= 64 }

// IsDormant reports whether, on the chain, nobody has an access or can come to have it.
func (t *Token) IsDormant(access facts.Access) bool {
	return t.Storage != nil && t.isVacant(access, nil)
}

func (t *Token) isVacant(access facts.Access, assumed []*ir.Variable) bool {
	return len(access.Authorities) > 0 && !slices.ContainsFunc(access.Authorities, func(authority facts.Authority) bool {
		if authority.Who != facts.Owner || authority.Value.Op != ir.Load {
			return true
		}
		if slices.Contains(assumed, authority.Variable) {
			return false
		}
		if holder := t.Present(authority.Value.X); holder == nil || !IsBurnAddress(holder) {
			return true
		}
		return slices.ContainsFunc(t.Writes(authority.Variable), func(write *ir.Op) bool {
			return !IsBurnAddress(write.Value) && !t.Once(write) && !t.isVacant(t.Access(write), append(slices.Clip(assumed), authority.Variable))
		})
	})
}

// Reclaim is a way to fill an owner's variable after it was cleared.
type Reclaim struct {
	Power
	GivenUp *ir.Op
}

// Reclaims returns the ways in which an account can outlast the clearing of an owner, and then name a new one.
func (t *Token) Reclaims(owner *ir.Variable) (reclaims []Reclaim) {
	for _, clearing := range t.Writes(owner) {
		if !IsBurnAddress(clearing.Value) {
			continue
		}
		for _, setter := range t.Setters(owner) {
			outlasts := func(a facts.Authority) bool { return a.Variable != owner && t.outlasts(a, clearing.Entry(), owner) }
			if !IsBurnAddress(setter.Value) && setter.Entry() != clearing.Entry() && slices.ContainsFunc(setter.Authorities, outlasts) {
				reclaims = append(reclaims, Reclaim{setter, clearing})
			}
		}
	}
	return reclaims
}

func (t *Token) outlasts(authority facts.Authority, clearing *ir.Entry, owner *ir.Variable) bool {
	if authority.Who != facts.Owner || authority.Value.Op != ir.Load {
		return authority.Who == facts.FixedAddress
	}
	if left := facts.FinalValue(clearing, authority.Value.X); left != nil {
		return !IsBurnAddress(left)
	}
	// A nominee of a handover in two steps is in plain sight, and there is none until the owner names one.
	present := t.Present(authority.Value.X)
	return present != nil && !present.IsZero() || slices.ContainsFunc(t.Writes(authority.Variable), func(write *ir.Op) bool {
		return write.Value.Op == ir.Caller || write.Value.Op == ir.Load && write.Value.Var == owner
	})
}

// Powers returns every call by which someone acts on holders.
func (t *Token) Powers() (powers []Power) {
	for _, mint := range t.Mints() {
		powers = append(powers, mint.Power)
	}
	for _, taking := range t.Takings() {
		powers = append(powers, taking.Power)
	}
	for _, trap := range t.Traps() {
		powers = append(powers, trap.Controls...)
	}
	for _, fee := range t.Fees() {
		powers = append(powers, fee.Controls...)
	}
	for _, list := range t.Blocklists() {
		powers = append(powers, list.Controls...)
	}
	for _, s := range t.Switches() {
		powers = append(powers, t.Setters(s.Variable)...)
	}
	for _, limit := range t.Limits() {
		powers = append(powers, t.Controls(limit)...)
	}
	return slices.Concat(powers, t.Upgrades(), t.Destructions())
}
