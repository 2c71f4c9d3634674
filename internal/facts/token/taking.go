package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Taking is a way to lower or spend a holder's balance without that holder's approval.
type Taking struct {
	Power
	// ByAllowance says that it grants an allowance in the holder's name, to be spent afterwards.
	ByAllowance bool
}

// Takings returns the ways to get at others' balances.
func (t *Token) Takings() []Taking {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() (takings []Taking) {
		for _, entry := range t.Entries {
			for _, change := range t.Changes(entry) {
				if power, ok := t.takingBy(change); ok {
					takings = append(takings, Taking{Power: power})
				}
			}
		}
		for _, power := range t.deferred(false) {
			takings = append(takings, Taking{Power: power})
		}
		for _, allowances := range t.Allowances {
			for _, write := range t.Writes(allowances) {
				if power, ok := t.forgedApproval(write); ok {
					takings = append(takings, Taking{power, true})
				}
			}
		}
		return takings
	})
}

func (t *Token) takingBy(change Change) (Power, bool) {
	entry := change.Entry()
	if !change.Lowers || !t.isVictim(change.Holder) || t.Settled(change.Amount).IsZero() && !change.Raises || t.onlyTakesBack(change) {
		return Power{}, false
	}
	if !t.withoutConsent(entry, change.Holder)[change.Block.Index] || t.onlyOnce(change.Op) {
		return Power{}, false
	}
	power, ok := t.powerOf(change.Op)
	if power.Who.Privileged() || !ok {
		return power, ok
	}
	if bypass, found := t.insiderBypass(change); found {
		return bypass, !t.sparesAmount(bypass, change)
	}
	if t.IsPath(entry) || t.readsAllowance(entry) {
		return power, entry == t.TransferFrom && change.Holder == entry.Params[0].Value && t.ignoresAllowance(change)
	}
	if holder := change.Holder.Bare(); holder.Op == ir.Load && holder.Var.Depth == 0 {
		// Whoever names the account that pays can name any holder.
		for _, setter := range t.Setters(holder.Var) {
			if isInput(setter.Value) && (setter.Who == facts.Anyone || t.paysCaller(entry)) {
				return setter, true
			}
		}
	}
	return power, isInput(change.Holder) && !t.checksSignature(entry)
}

func (t *Token) paysCaller(entry *ir.Entry) bool {
	return slices.ContainsFunc(t.Changes(entry), func(change Change) bool { return change.Raises && change.Holder.Op == ir.Caller })
}

// ignoresAllowance reports whether an allowance of zero is known to fail none of the checks on the way of a change.
func (t *Token) ignoresAllowance(change Change) bool {
	entry, none := change.Entry(), t.unapproved(change.Holder, nil)
	if entry.Incomplete || len(t.Allowances) == 0 || t.checksSignature(entry) {
		return false
	}
	return all(entry.Ops, func(op *ir.Op) bool {
		tested := op.Value
		if op.Kind == ir.Compute && op.Checked {
			return op.Opcode != ir.Sub || !none.Of(op.X).IsZero()
		}
		if op.Kind != ir.Fail && op.Kind != ir.Branch {
			return true
		}
		// Any test of the caller may be an approval of another kind.
		return tested.Any&ir.FromCaller == 0 || tested == t.Equal(t.Env(ir.Caller), t.False) ||
			none.Of(tested).Op == ir.Const && (op.Kind == ir.Branch || none.Of(tested).IsZero())
	})
}

// isVictim reports whether an account can be any holder: the caller names it, or has stored it for the purpose.
func (t *Token) isVictim(holder *ir.Value) bool {
	if holder = holder.Bare(); holder.Data&(ir.FromCaller|ir.FromTxOrigin|ir.FromSigner) != 0 {
		return false
	}
	if holder.Op != ir.Load {
		return isInput(holder)
	}
	if holder.Var.Depth > 0 {
		return !holder.HasKey(func(key *ir.Value) bool { return key.Op == ir.Caller })
	}
	return !t.isAuthority(holder.Var) && !t.markets().has(holder) && slices.ContainsFunc(t.Setters(holder.Var), func(p Power) bool { return isInput(p.Value) })
}

// onlyTakesBack reports whether a change takes a part of what the same call has just given, as a fee on receipt does.
func (t *Token) onlyTakesBack(change Change) bool {
	return !change.Raises && change.Amount != change.Old && slices.ContainsFunc(t.Changes(change.Entry()), func(other Change) bool {
		return other.Raises && other.Holder == change.Holder && other.Index < change.Index && t.related(other.Amount, change.Amount)
	})
}

func (t *Token) readsAllowance(entry *ir.Entry) bool {
	return slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
		return op.Kind == ir.Read && t.IsAllowance(op.Place.Var) && op.Place.HasKey(isInput)
	})
}

func (t *Token) checksSignature(entry *ir.Entry) bool {
	return slices.ContainsFunc(entry.Blocks, func(block *ir.Block) bool {
		return block.Cond != nil && block.Cond.Any&(ir.FromSigner|ir.FromHash) != 0
	})
}

// withoutConsent says which blocks a call can pass when the holder is not the caller, has signed nothing and has approved nothing.
func (t *Token) withoutConsent(entry *ir.Entry, holder *ir.Value) []bool {
	type key struct {
		entry  *ir.Entry
		holder *ir.Value
	}
	return facts.Keep(t.Contract, key{entry, holder}, func() []bool { return t.unapproved(holder, nil).LiveChecked(entry) })
}

// unapproved supposes that the holder has consented to nothing, and that the condition insider, if any, is false.
func (t *Token) unapproved(holder *ir.Value, insiders []*ir.Value) *ir.Supposition {
	return t.Suppose(ir.FromAnything, func(v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.Load && v.Var.Depth > 1 && v.Keys()[0] == holder && t.isGrant(v.Var), slices.Contains(insiders, v):
			return t.False
		case v.Op != ir.Equal:
			return nil
		case v.Other(holder) != nil && v.Other(holder).Data&(ir.FromCaller|ir.FromTxOrigin|ir.FromSigner) != 0:
			return t.False
		case v.Y.IsZero() && isInput(v.X) && v.X.Bits != 160: // nobody would move nothing
			return t.False
		}
		return nil
	})
}

// isGrant reports whether holders fill a mapping under their own key, as they do allowances and operators.
func (t *Token) isGrant(variable *ir.Variable) bool {
	return t.IsAllowance(variable) || slices.ContainsFunc(t.Writes(variable), func(write *ir.Op) bool { return write.Place.Keys()[0].Op == ir.Caller })
}

// insiderBypass finds the check by which an insider skips the allowance that others need.
func (t *Token) insiderBypass(change Change) (Power, bool) {
	for _, block := range change.Entry().Blocks {
		if block.Cond == nil || block.Cond.Any&ir.FromCaller == 0 || block.Test == nil {
			continue
		}
		for _, authority := range t.AuthoritiesIn(block.Cond) {
			if authority.Who != facts.Owner && authority.Who != facts.Role {
				continue
			}
			test := authority.Value
			if authority.Who == facts.Owner {
				test = t.Equal(t.Env(ir.Caller), test)
			}
			if !t.unapproved(change.Holder, []*ir.Value{test}).LiveChecked(change.Entry())[change.Block.Index] {
				return Power{change.Op, facts.Access{Who: authority.Who, Authorities: []facts.Authority{authority}, Check: block.Test}}, true
			}
		}
	}
	return Power{}, false
}

// sparesAmount reports whether the insider needs no allowance only because nothing is taken, as with an exemption from a fee.
func (t *Token) sparesAmount(bypass Power, change Change) bool {
	list := bypass.Authorities[0]
	return list.Who == facts.Role && t.SupposeVariable(list.Variable, t.True).Of(change.Amount).IsZero()
}

func (t *Token) forgedApproval(write *ir.Op) (Power, bool) {
	keys := write.Place.Keys()
	if len(keys) != 2 || !isInput(keys[0]) || write.Value.IsZero() || t.Mentions(write.Value, write.Place.Var) && facts.Increase(write) == nil {
		return Power{}, false
	}
	spender := keys[1].Bare()
	if !isInput(spender) && spender.Op != ir.Caller && (spender.Op != ir.Load || !t.isAuthority(spender.Var)) {
		return Power{}, false
	}
	power, ok := t.powerOf(write)
	return power, ok && power.Who.Privileged() && t.withoutConsent(write.Entry(), keys[0])[write.Block.Index]
}
