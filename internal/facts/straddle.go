package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// LateCheck returns a check that the function makes only after the call, on a value that it changed before it,
// with that write. The inner run of a re-entered function then decides what the outer one checks.
func (k *Callout) LateCheck() (check, write *ir.Op) {
	if !k.Admits(k.Op) {
		return nil, nil
	}
	c, ops := k.contract, k.Entry().Ops
	changed := map[*ir.Value]*ir.Op{}
	for _, op := range ops[:k.Index] {
		if op.Kind == ir.Write && op.Value != op.Old && op.Dominates(k.Op) {
			changed[op.Place] = op
		}
	}
	var reread []*ir.Op
	for _, op := range ops[k.Index+1:] {
		switch {
		case len(changed) == 0 || !k.later(op):
		case op.Kind == ir.Read && changed[op.Place] != nil && !slices.Contains(reread, changed[op.Place]):
			reread = append(reread, changed[op.Place])
		case (op.Kind == ir.Fail || op.Kind == ir.Branch) && !op.Site.Frame.Library && !k.onlyOnFailure(op):
			for _, write := range reread {
				if write.Value.Op != ir.Const && c.Contains(op.Value, write.Value) && k.Admits(write) &&
					(op.Kind == ir.Fail || c.swaysChecks(k.Entry(), write.Place)) {
					return op, write
				}
			}
		}
	}
	return nil, nil
}

// swaysChecks reports whether a place decides what an entry point leaves in another that it checks, now or in a later run.
func (c *Contract) swaysChecks(entry *ir.Entry, place *ir.Value) bool {
	checked, walker := map[*ir.Value]bool{}, c.Walker()
	defer walker.Done()
	var note func(*ir.Value) bool
	note = func(v *ir.Value) bool {
		if v.Op == ir.Load && !checked[v.X] {
			checked[v.X] = true
			walker.All(FinalValue(entry, v.X), note)
		}
		return v.Any&ir.FromStorage != 0
	}
	for _, op := range entry.Ops {
		if op.Kind == ir.Fail && !op.Site.Frame.Library && !c.Mentions(op.Value, place.Var) {
			walker.All(op.Value, note)
		}
	}
	return checked[place]
}

// MeasuredAcross returns a subtraction of a holding as it was before the call from the same holding after it, and the first reading.
func (k *Callout) MeasuredAcross() (use *ir.Op, before *ir.Value) {
	c := k.contract
	if payment, pays := PaymentOf(k.Op); pays && payment.To.Op != ir.Self {
		return nil, nil
	}
	straddles := func(old, now *ir.Value) bool {
		switch {
		case old == nil || now == nil || old.Op != now.Op:
			return false
		case old.Op == ir.Balance:
			return int(old.Aux) <= k.callsBefore() && k.callsBefore() < int(now.Aux)
		}
		return old.X == now.X && old.Source.Index < k.Index && k.Index < now.Source.Index
	}
	for _, op := range k.Entry().Ops[k.Index+1:] {
		if op.Kind != ir.Compute || op.Opcode != ir.Sub || op.X.Data&op.Y.Data&(ir.FromBalance|ir.FromCall) == 0 || !k.later(op) {
			continue
		}
		if old := c.HoldingIn(op.Y); straddles(old, c.HoldingIn(op.X)) && c.FirstUse(op.Value, op, isCredit) != nil {
			return op, old
		}
	}
	return nil, nil
}

func isCredit(op *ir.Op) bool { return op.Kind == ir.Write }

// callsBefore is what a Balance that is read just before the call has in Aux.
func (k *Callout) callsBefore() (count int) {
	for _, op := range k.Entry().Ops[:k.Index] {
		if op.Kind == ir.Invoke && op.Call.Kind != ir.Static {
			count++
		}
	}
	return count
}
