package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// identities are the origins by which code can tell who is acting.
const identities = ir.FromCaller | ir.FromTxOrigin | ir.FromSigner

// stranger is the supposition that the caller is nobody special: equal to no stored or fixed
// address, on no list that only insiders can join, and without an insider's signature.
type stranger struct {
	*ir.Supposition
	contract *Contract
	// open says, for each list that has been consulted, whether a stranger can put themselves on it.
	open map[*ir.Variable]bool
	// joined has, for a list of several roles that is not open as a whole, the roles that a stranger can take.
	joined map[*ir.Variable][]*ir.Value
	live   map[*ir.Entry][]bool
	// unlisted is live for a stranger who has put themselves on no list.
	unlisted map[*ir.Entry][]bool
	// consulted has the variables in which a check looks for an insider.
	consulted map[*ir.Variable]bool
}

// stranger finds the lists that are roles as a greatest fixed point: every list is one until a stranger is seen to write it.
func (c *Contract) stranger() *stranger {
	type key struct{}
	return Keep(c, key{}, func() *stranger {
		s := &stranger{contract: c, open: map[*ir.Variable]bool{}, joined: map[*ir.Variable][]*ir.Value{}, consulted: map[*ir.Variable]bool{}}
		note := func(authority Authority) {
			if authority.Who.Privileged() {
				s.consulted[authority.Variable] = true
			}
		}
		for opened := true; opened; {
			s.Supposition, s.live, opened = s.suppose(note), map[*ir.Entry][]bool{}, false
			for _, entry := range c.Entries {
				s.live[entry] = s.Live(entry)
			}
			if s.unlisted == nil {
				s.unlisted = s.live
			}
			for list, open := range s.open {
				opened = !open && s.enlist(list) || opened
			}
		}
		return s
	})
}

// enlist opens a list, or those of its roles that a stranger can take, and reports whether anything was new.
func (s *stranger) enlist(list *ir.Variable) (opened bool) {
	for _, write := range s.contract.Writes(list) {
		if !s.canEnlist(write) {
			continue
		}
		role := s.contract.FixedRole(write.Place)
		if role == nil {
			s.open[list] = true
			return true
		}
		if !slices.Contains(s.joined[list], role) {
			s.joined[list], opened = append(s.joined[list], role), true
		}
	}
	return opened
}

// canFill reports whether a stranger can put themselves in the place of a load.
func (s *stranger) canFill(load *ir.Value) bool {
	joined := s.joined[load.Var]
	if open := s.isOpen(load.Var); open || len(joined) == 0 {
		return open
	}
	for _, key := range load.Keys() {
		if key = s.contract.Settled(key); key.Op == ir.Const {
			return slices.Contains(joined, key)
		}
	}
	return load.Keys()[0].Op != ir.Load // a role that is looked up is the one that administers another
}

func (s *stranger) canEnlist(write *ir.Op) bool {
	if keys := write.Place.Keys(); len(keys) > 0 && keys[len(keys)-1].Data == ir.FromStorage && write.Value.Data&(ir.FromInput|identities) == 0 {
		return false // it moves a member, as removal from an indexed set does
	}
	return !write.Value.IsZero() && !onlyClearsBits(write) && s.live[write.Entry()][write.Block.Index] && !s.contract.Once(write) &&
		s.contract.hiddenCheck(write) == nil
}

// onlyClearsBits recognises the giving up of roles that are bits of one word: old & mask, or old ^ (old & mask).
func onlyClearsBits(write *ir.Op) bool {
	kept := write.Value.Bare()
	if kept.Op == ir.BitXor {
		kept = kept.Other(write.Old)
	}
	return kept != nil && kept.Op == ir.BitAnd && kept.Other(write.Old) != nil
}

// suppose calls met with each authority that the supposition rules out.
func (s *stranger) suppose(met func(Authority)) *ir.Supposition {
	c := s.contract
	var replace func(*ir.Value) *ir.Value
	replace = func(v *ir.Value) *ir.Value {
		var authority Authority
		switch v.Op {
		case ir.Equal:
			actor, other := v.X, v.Y
			if !isIdentity(actor) && !isProof(actor) {
				actor, other = other, actor
			}
			if other.Op == ir.Select && isIdentity(actor) {
				arm := func(x *ir.Value) *ir.Value { return orSame(replace, c.Equal(actor, x)) }
				return c.Select(other.X, arm(other.Y), arm(other.Z))
			}
			authority = s.comparedWith(actor, other)
		case ir.Load:
			authority = s.listedIn(v)
		case ir.Result:
			authority = s.vouchedBy(v)
		}
		if authority.Who == Anyone {
			return nil
		}
		met(authority)
		return c.False
	}
	return c.Suppose(identities, replace)
}

func orSame(replace func(*ir.Value) *ir.Value, v *ir.Value) *ir.Value {
	if replacement := replace(v); replacement != nil {
		return replacement
	}
	return v
}

// isIdentity reports whether v is who acts, perhaps hashed or masked to hide that.
func isIdentity(v *ir.Value) bool {
	const chosen = ir.FromInput | ir.FromTime | ir.FromBlockNumber | ir.FromBlockData | ir.FromCallValue
	return v.Data&identities != 0 && v.Data&chosen == 0 && v.Bits >= 160
}

// isProof reports whether v is a hash of who acts together with what they supply, as the root that a Merkle proof leads to is.
func isProof(v *ir.Value) bool {
	const chance = ir.FromTime | ir.FromBlockNumber | ir.FromBlockData
	return v.Data&identities != 0 && v.Data&ir.FromHash != 0 && v.Data&chance == 0 && v.Bits == 256 && !isIdentity(v)
}

func (s *stranger) comparedWith(actor, other *ir.Value) Authority {
	if isProof(actor) && other.Data&(identities|ir.FromInput) == 0 && other.Bits > 160 {
		return Authority{Who: Holder, Value: other, Via: actor.Data & identities}
	}
	if !isIdentity(actor) || other.Data&identities != 0 {
		return Authority{}
	}
	other = other.Bare()
	authority := Authority{Value: other, Via: actor.Data & identities}
	loads := s.contract.DataLoads(other)
	if len(loads) > 0 {
		authority.Variable = loads[0].Var
	}
	switch chosen := other.Any&(ir.FromInput|identities) != 0; {
	case other.IsZero():
		authority.Who = Nobody
	case other.Data&ir.FromInput != 0 && actor.Data&ir.FromSigner != 0:
		authority.Who = Holder // acts for whoever signed
	case other.Data&ir.FromInput != 0 && other.Data&ir.FromHash != 0:
		authority.Who = Holder // the address that a factory gives to a contract
	case other.Data&ir.FromInput != 0, other.Op == ir.Result && other.Source.Call.Target != nil && other.Source.Call.Target.Data&ir.FromInput != 0:
		return Authority{}
	case other.Op == ir.Self:
		authority.Who = Itself
	case len(loads) > 0 && loads[0].Var.Depth > 0 && (chosen || s.canFill(loads[0])), chosen:
		authority.Who = Holder
	case other.Data&ir.FromCall != 0:
		authority.Who = Delegated
	case len(loads) == 0:
		authority.Who = FixedAddress
	case loads[0].Var.Depth > 0:
		authority.Who = Role
	default:
		authority.Who = Owner
	}
	return authority
}

func (s *stranger) isOpen(list *ir.Variable) bool {
	if _, consulted := s.open[list]; !consulted {
		// What is added to and taken from is an account of something, not a list.
		s.open[list] = s.contract.isTally(list)
	}
	return s.open[list]
}

func (s *stranger) listedIn(load *ir.Value) Authority {
	if !load.HasKey(isIdentity) || load.Var.Shape >= ir.Blob {
		return Authority{}
	}
	authority := Authority{Who: Role, Variable: load.Var, Value: load, Via: load.Any & identities}
	switch open := s.canFill(load); {
	case open && load.Var.Depth > 1 && load.Keys()[0].Any&ir.FromInput != 0 && s.isGranted(load.Var):
		authority.Who = Holder
	case open:
		return Authority{}
	case load.Var.Shape == ir.Number && slices.ContainsFunc(s.contract.Writes(load.Var), isOwnEntry) &&
		slices.ContainsFunc(s.contract.Writes(load.Var), func(write *ir.Op) bool { return write.Value.Data&ir.FromInput != 0 }):
		authority.Who = Holder // an allocation that its holder uses up
	}
	return authority
}

// isGranted reports whether callers fill a mapping under their own first key, as they do approvals.
func (s *stranger) isGranted(list *ir.Variable) bool {
	return slices.ContainsFunc(s.contract.Writes(list), func(write *ir.Op) bool { return write.Place.Keys()[0].Op == ir.Caller })
}

func isOwnEntry(write *ir.Op) bool { return write.Place.HasKey(isIdentity) && !onlyClearsBits(write) }

// vouchedBy recognises a yes or no about the caller from another contract.
func (s *stranger) vouchedBy(result *ir.Value) Authority {
	call := result.Source.Call
	if result.Bits != 1 || !s.contract.asksAboutCaller(call) {
		return Authority{}
	}
	authority := Authority{Who: Delegated, Value: call.Target, Via: ir.FromCaller}
	if slices.ContainsFunc(call.Args, func(arg *ir.Value) bool { return arg.Data&ir.FromInput != 0 && arg.Bits <= 160 }) {
		authority.Who = Holder
	}
	return authority
}

func (c *Contract) asksAboutCaller(call *ir.Call) bool {
	// Interfaces often leave out "view", so a yes or no about one account is a question too.
	isQuestion := call.DeclaredReadOnly || call.Kind == ir.Static || call.ReturnsFlag && len(call.Args) == 1 && call.Ether.IsZero()
	return isQuestion && call.Target.Data&(ir.FromInput|identities) == 0 && slices.ContainsFunc(call.Args, isIdentity)
}
