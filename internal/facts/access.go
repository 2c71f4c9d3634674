package facts

import (
	"cmp"
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Who is a kind of account that may do something, from the widest to the narrowest.
type Who uint8

// The kinds of account.
const (
	Anyone       Who = iota
	Undetermined     // code that is missing or left to heirs runs first, and may check anything
	Holder           // whoever a record belongs to, or has approved or signed; anyone can come to be one
	Role             // an account on a list that only insiders can join
	Delegated        // whoever another contract vouches for
	Owner            // the account in one variable
	FixedAddress
	Itself // the contract, calling itself
	Nobody
)

// Privileged reports whether only insiders are meant.
func (w Who) Privileged() bool { return Role <= w && w <= Itself }

// Authority is one way to pass a check of the caller.
type Authority struct {
	Who Who
	// Via is FromCaller, FromTxOrigin or FromSigner: the identity that is checked.
	Via ir.Origin
	// Value is what it is compared with, looked up in, or vouched for by; Variable holds that, if any does.
	Value    *ir.Value
	Variable *ir.Variable
}

// Access says who can make an operation happen.
type Access struct {
	// Who is the widest of the Authorities.
	Who         Who
	Authorities []Authority
	// Check is where the caller is tested; nil for Anyone and Nobody.
	Check *ir.Op
}

// Access returns who can make an operation happen in a transaction that succeeds.
// The constructor's are the deployer's, an Owner. A library's, seen apart from its callers, are Undetermined.
func (c *Contract) Access(op *ir.Op) Access {
	entry := op.Entry()
	switch entry.Kind {
	case ir.Constructor:
		return Access{Who: Owner}
	case ir.Internal:
		return Access{Who: Undetermined}
	}
	if !c.stranger().live[entry][op.Block.Index] {
		type key struct{ *ir.Block }
		return Keep(c, key{op.Block}, func() Access { return c.barred(op.Block) })
	}
	switch check := c.hiddenCheck(op); {
	case check == nil:
		return Access{}
	case check.Kind == ir.Invoke:
		return Access{Who: Delegated, Check: check, Authorities: []Authority{{Who: Delegated, Via: ir.FromCaller, Value: check.Call.Target}}}
	case check.Kind == ir.Branch:
		access := Access{Who: Nobody, Check: check}
		c.stranger().suppose(func(authority Authority) { access.Authorities = append(access.Authorities, authority) }).Of(check.Value)
		if access = access.widest(); access.Who == Nobody { // the list is open to all
			return Access{}
		}
		return access
	default:
		return Access{Who: Undetermined, Check: check}
	}
}

// hiddenCheck returns an earlier operation that may revert for a stranger out of our sight, or nil.
func (c *Contract) hiddenCheck(op *ir.Op) *ir.Op {
	type key struct{ *ir.Entry }
	checks := Keep(c, key{op.Entry()}, func() (checks []*ir.Op) {
		for _, op := range op.Entry().Ops {
			if op.Kind == ir.Opaque || op.Kind == ir.Invoke && hidesVerdict(op.Call) && c.asksAboutCaller(op.Call) ||
				op.Kind == ir.Branch && op.Block.Loop != nil && searchesOrFails(op) {
				checks = append(checks, op)
			}
		}
		return checks
	})
	for _, check := range checks {
		if check.Kind != ir.Branch && check.Dominates(op) || check.Kind == ir.Branch && followsLoop(op, check) {
			return check
		}
	}
	return nil
}

// hidesVerdict reports whether a question has no answer but to revert, or one that comes as raw bytes.
func hidesVerdict(call *ir.Call) bool {
	if call.Success == nil {
		return len(call.Results) == 0
	}
	return !call.Caught && call.Selector != BalanceOf && call.Selector != Allowance
}

// searchesOrFails recognises a loop that looks the caller up on one list after another, and reverts in its last round.
// Only some round is lowered, so the revert does not look certain.
func searchesOrFails(test *ir.Op) bool {
	found := test.Value
	if found.Op == ir.Not && found.X.Op == ir.Equal && found.X.Y.IsZero() {
		found = found.X.X
	}
	if found.Op != ir.Load || found.Any&ir.FromLoop == 0 || !found.HasKey(isIdentity) || found.Any&ir.FromInput != 0 {
		return false
	}
	for _, op := range test.Entry().Ops[test.Index+1:] {
		if op.Block.Loop != test.Block.Loop || Gravity(op) > 0 {
			break
		}
		if op.Kind == ir.Fail {
			return true
		}
	}
	return false
}

// followsLoop reports whether the loop around an operation is over whenever a later one runs.
func followsLoop(later, inside *ir.Op) bool {
	loop, before := inside.Block.Loop, inside.Block
	for loop.Encloses(before) {
		before = before.Parent
	}
	return later.Index > inside.Index && !loop.Encloses(later.Block) && before.Dominates(later.Block)
}

// barrier is a block that a stranger gets to the door of, and cannot enter.
type barrier struct {
	block       *ir.Block
	authorities []Authority
}

func (c *Contract) barriers(entry *ir.Entry) []barrier {
	type key struct{ *ir.Entry }
	return Keep(c, key{entry}, func() (barriers []barrier) {
		s := c.stranger()
		reached := s.Reached(entry)
		for _, block := range entry.Blocks {
			if reached[block.Index] || !slices.ContainsFunc(block.Preds, func(pred *ir.Block) bool { return reached[pred.Index] }) {
				continue
			}
			found := barrier{block: block}
			s.suppose(func(authority Authority) {
				if authority.Who != Nobody && !slices.Contains(found.authorities, authority) {
					found.authorities = append(found.authorities, authority)
				}
			}).Of(block.Cond)
			if len(found.authorities) > 0 {
				barriers = append(barriers, found)
			}
		}
		return barriers
	})
}

// barred explains why a stranger cannot pass a block.
func (c *Contract) barred(block *ir.Block) Access {
	barriers := c.barriers(block.Entry)
	if !c.canSucceed(block) {
		return Access{Who: Nobody}
	}
	if i := slices.IndexFunc(barriers, func(b barrier) bool { return b.block.Dominates(block) }); i >= 0 {
		return c.narrowest(barriers[i], block)
	}
	// No one check decides: several paths lead here, or the check comes afterwards.
	access := Access{Who: Nobody}
	for _, b := range barriers {
		if b.block.Index < block.Index || b.block.Required {
			access.Authorities, access.Check = append(access.Authorities, b.authorities...), cmp.Or(b.block.Test, access.Check)
		}
	}
	return access.widest()
}

// narrowest prefers a later check for an insider to a first one that only a record's holder needs to pass.
func (c *Contract) narrowest(first barrier, block *ir.Block) Access {
	access := Access{Who: Nobody, Authorities: first.authorities, Check: first.block.Test}.widest()
	for inner := block; inner != first.block && !access.Who.Privileged(); inner = inner.Parent {
		later := Access{Who: Nobody, Check: inner.Test}
		note := func(authority Authority) { later.Authorities = append(later.Authorities, authority) }
		if inner.Cond != nil && inner.Cond.Any&identities != 0 && c.stranger().suppose(note).Of(inner.Cond).IsZero() && later.widest().Who.Privileged() {
			access = later.widest()
		}
	}
	return access
}

func (a Access) widest() Access {
	for _, authority := range a.Authorities {
		a.Who = min(a.Who, authority.Who)
	}
	return a
}

func (c *Contract) canSucceed(block *ir.Block) bool {
	type key struct{ *ir.Entry }
	return Keep(c, key{block.Entry}, func() []bool { return c.Suppose(0, nil).Live(block.Entry) })[block.Index]
}
