package facts

import (
	"cmp"
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Harm is what calling back achieves while a write is pending.
type Harm uint8

// The harms.
const (
	Repeat    Harm = iota // the same function passes the same check again
	Spend                 // another function acts on the old value
	Overwrite             // what the inner call stores is lost
)

// Hazard is a value that is out of date during a call, with a way to profit from that.
type Hazard struct {
	Harm Harm
	// Write brings the value up to date, too late. Inner is what the callee makes happen first.
	Write, Inner *ir.Op
	// Pays says that ether or tokens leave on the strength of the old value.
	Pays bool
}

// Outranks reports whether a hazard is worse than another, which may be nil.
func (h *Hazard) Outranks(other *Hazard) bool {
	return other == nil || h.Pays && !other.Pays || h.Pays == other.Pays && h.Harm < other.Harm
}

// Hazard returns the worst that calling back can do with the call's pending writes, or nil.
func (k *Callout) Hazard() (worst *Hazard) {
	if len(k.Pending) == 0 {
		return nil
	}
	relied, tried := k.reliance(), map[*ir.Value]bool{}
	for _, write := range k.Pending {
		if tried[write.Place] || write.Value == write.Old {
			continue
		}
		hazard := k.hazardOf(write, relied)
		if hazard == nil {
			tried[write.Place] = true
			continue
		}
		if !hazard.Outranks(worst) || !k.concerns(hazard) || k.undoes(write) || k.isRetested(write) || k.creditsDeposit(write, relied) || !isFeasible(write.Block) {
			continue
		}
		if worst, tried[write.Place] = hazard, true; hazard.Pays && hazard.Harm == Repeat {
			break
		}
	}
	return worst
}

// concerns leaves out what only a contract of the insiders' own choosing could exploit, unless it is a payment
// or a user's record that could be used twice.
func (k *Callout) concerns(hazard *Hazard) bool {
	if k.Handover != ToInsider {
		// A total that is read afresh after the call loses nothing by another function's change to it.
		isFreshTotal := hazard.Harm == Spend && hazard.Write.Place.Var.Depth == 0 && k.rereads(hazard.Write)
		// Nor does paying in twice gain anything from a shared clock or setting.
		payment, _ := PaymentOf(k.Op)
		variable := hazard.Write.Place.Var
		onlyPaysIn := hazard.Inner == k.Op && payment.From != nil && payment.From.Op == ir.Caller && variable.Depth == 0 && variable.Shape == ir.Number
		return k.Handover == ToOutsider || hazard.Harm != Overwrite && !isFreshTotal && !onlyPaysIn
	}
	return hazard.Harm == Repeat && !k.staysAmongInsiders() && (hazard.Pays && k.Call.Selector != mintTo || isUsersRecord(hazard.Write))
}

// staysAmongInsiders reports whether the call is a pool's sync, or a swap or a token transfer that names no outsider.
func (k *Callout) staysAmongInsiders() bool {
	const sync = 0xfff6cae9
	_, swaps := k.contract.SwapOf(k.Call)
	return k.Call.Selector == sync || (swaps || IsTokenMove(k.Call.Selector)) && !slices.ContainsFunc(k.Call.Args, func(arg *ir.Value) bool {
		return isAccount(arg) && k.contract.OutsiderPicks(arg, k.Op)
	})
}

// isUsersRecord tells an account's or an order's record, or the mark that something is done, from a setting
// or from the clock of a pool that anyone may update.
func isUsersRecord(write *ir.Op) bool {
	if shape := write.Place.Var.Shape; shape == ir.Account || shape == ir.Flag && write.Value.IsTrue() {
		return shape == ir.Flag
	}
	isClock := write.Value.Data&(ir.FromTime|ir.FromBlockNumber) != 0
	return write.Place.HasKey(func(key *ir.Value) bool { return isAccount(key) || key.Any&ir.FromInput != 0 && !isClock })
}

// undoes reports whether a write only takes back what the function did before the call, as the end of a flash loan does.
func (k *Callout) undoes(write *ir.Op) bool {
	if isCounter := write.Old.Op == ir.Add && write.Old.Y.Op == ir.Const; write.Value == k.contract.Load(write.Place) && !isCounter {
		return true
	}
	taken := Decrease(write)
	return taken != nil && taken.Op != ir.Const && slices.ContainsFunc(k.contract.Writes(write.Place.Var), func(earlier *ir.Op) bool {
		return earlier.Entry() == k.Entry() && earlier.Index < k.Index && earlier.Place == write.Place && Increase(earlier) == taken
	})
}

// isRetested reports whether a state is checked again after the call, before it moves on. An inner run that
// moved it on first then makes the whole transaction fail.
func (k *Callout) isRetested(write *ir.Op) bool {
	if Increase(write) != nil || Decrease(write) != nil || !k.rereads(write) {
		return false
	}
	c, old := k.contract, k.contract.Load(write.Place)
	movedOn := c.SupposeVariable(write.Place.Var, write.Value)
	for block := write.Block; block != nil && block.Index > k.Block.Index; block = block.Parent {
		if !block.Required || block.Cond.Any&ir.FromCall != 0 || !c.Contains(block.Cond, old) {
			continue
		}
		if movedOn.Of(block.Cond).IsZero() || write.Value.Op == ir.BitOr { // a bit that is set cannot be followed, but marks a state too
			return true
		}
	}
	return false
}

// creditsDeposit reports whether a write credits the tokens that the call takes from their holder. With hooks, that is the safe order.
func (k *Callout) creditsDeposit(write *ir.Op, relied map[*ir.Value]*ir.Op) bool {
	payment, _ := PaymentOf(k.Op)
	return k.Handover != ToOutsider && payment.From != nil && Increase(write) != nil && cmp.Or(relied[write.Place], k.Op) == k.Op
}

func (k *Callout) hazardOf(write *ir.Op, relied map[*ir.Value]*ir.Op) *Hazard {
	c, effect := k.contract, effectOf(write.Place, relied)
	_, paid := PaymentOf(k.Op)
	if effect != nil {
		_, pays := PaymentOf(effect)
		paid = paid || pays
		// A lock for each account does not protect what accounts share.
		if by := k.callerFor(write.Place); by.Admits(effect) && by.Admits(write) {
			return &Hazard{Repeat, write, effect, paid}
		}
	}
	if k.Handover == ToInsider || write.Old.Op == ir.Const { // marked as under way before the call
		return nil
	}
	cached := (effect != nil || c.Flows(c.Load(write.Place), write.Value)) && !k.rereads(write)
	if effect == nil && !cached {
		return k.stillStanding(write)
	}
	for _, other := range k.rivals(write.Place.Var) {
		if c.Spend(1); !mayCoincide(other.Place, write.Place) || !k.Admits(other) {
			continue
		}
		if effect != nil && write.Place.Var.Shape == ir.Flag && write.Value.IsZero() && other.Value.IsTrue() && c.drawsOn(other) {
			continue // it opens a record that must be closed, and this one is still open
		}
		if effect != nil && other.Entry() != k.Entry() && c.drawsOn(other) {
			return &Hazard{Spend, write, other, paid}
		}
		if other.Value != write.Value && (cached || Decrease(write) == write.Old || write.Value.IsZero()) || other == write && cached {
			return &Hazard{Overwrite, write, other, false}
		}
	}
	return nil
}

// effectOf looks up what relied on a place. Two loops have counters of their own, but may well visit the same keys.
func effectOf(place *ir.Value, relied map[*ir.Value]*ir.Op) (effect *ir.Op) {
	if effect = relied[place]; effect != nil || place.Any&ir.FromLoop == 0 {
		return effect
	}
	for other, op := range relied {
		if other.Var == place.Var && other.Any == place.Any && op.Block.Loop != nil && (effect == nil || op.Index > effect.Index) {
			effect = op
		}
	}
	return effect
}

// stillStanding finds another function that pays on the strength of a record which this one has yet to cancel.
func (k *Callout) stillStanding(write *ir.Op) *Hazard {
	if k.Handover != ToOutsider || !write.Value.IsZero() || write.Place.Var.Depth == 0 || write.Old.Op != ir.Load ||
		write.Place.HasKey(isNewKey) || k.rereads(write) {
		return nil
	}
	for _, other := range k.rivals(write.Place.Var) {
		k.contract.Spend(1)
		if entry := other.Entry(); entry != k.Entry() && len(k.contract.Payouts(entry)) > 0 && k.Admits(other) && k.contract.drawsOn(other) {
			return &Hazard{Spend, write, other, true}
		}
	}
	return nil
}

// isNewKey reports whether a key is worked out from a counter, as that of a record being made is.
func isNewKey(key *ir.Value) bool { return key.Data&ir.FromStorage != 0 && key.Bits != 160 }

// OwedRecord returns a pending write to the payee's own record, on whose old content the payment rests, or nil.
// It matters where only insiders can call, for they may be made to, as a token calls its dividend tracker for anyone.
func (k *Callout) OwedRecord() *ir.Op {
	payment, pays := PaymentOf(k.Op)
	if !pays || payment.From != nil || payment.To.Op == ir.Caller || k.Call.Selector == mintTo {
		return nil
	}
	var relied map[*ir.Value]*ir.Op
	for _, write := range k.Pending {
		if !write.Place.HasKey(func(key *ir.Value) bool { return key == payment.To }) {
			continue
		}
		if relied == nil {
			relied = k.contract.reliedOn(k.Op)
		}
		if relied[write.Place] != nil && !k.undoes(write) && !k.isBooked(payment, relied) && k.passable(k.Entry())[k.Block.Index] {
			return write
		}
	}
	return nil
}

// isBooked reports whether a payment has already been entered in a record that its amount rests on, so that a second would be of nothing.
func (k *Callout) isBooked(payment Payment, relied map[*ir.Value]*ir.Op) bool {
	k.contract.Spend(int(k.Index))
	return slices.ContainsFunc(k.Entry().Ops[:k.Index], func(op *ir.Op) bool {
		return op.Kind == ir.Write && Increase(op) == payment.Amount && relied[op.Place] != nil && op.Dominates(k.Op) &&
			slices.Contains(op.Place.Keys(), payment.To) && k.contract.Contains(payment.Amount, op.Old)
	})
}

// mayCoincide reports whether two places of one variable can be the same.
func mayCoincide(a, b *ir.Value) bool {
	for ; a != nil && b != nil; a, b = a.X, b.X {
		if a.Y != b.Y && a.Y.Any&^ir.FromSelf == 0 && b.Y.Any&^ir.FromSelf == 0 {
			return false
		}
	}
	return true
}

// drawsOn reports whether a write uses up what its place holds.
func (c *Contract) drawsOn(write *ir.Op) bool {
	type key struct{ *ir.Op }
	return Decrease(write) != nil || Increase(write) == nil && Keep(c, key{write}, func() bool { return c.reliedOn(write)[write.Place] != nil })
}

// rereads reports whether a write's place is read again between the call and the write.
func (k *Callout) rereads(write *ir.Op) bool {
	k.contract.Spend(int(write.Index - k.Index))
	return slices.ContainsFunc(k.Entry().Ops[k.Index:write.Index], func(op *ir.Op) bool { return op.Kind == ir.Read && op.Place == write.Place })
}

// reliance maps each place whose old content allowed or sized the call, or an earlier payout, to that effect.
func (k *Callout) reliance() map[*ir.Value]*ir.Op {
	effects := []*ir.Op{k.Op}
	for _, payout := range k.contract.Payouts(k.Entry()) {
		if k.follows(payout) {
			effects = append(effects, payout)
		}
	}
	relied := k.contract.reliedOn(effects...)
	// A check that only some runs make, such as a cap that spares some buyers, is relied on too.
	walker := k.contract.Walker()
	defer walker.Done()
	for _, op := range k.Entry().Ops[:k.Index] {
		if op.Kind == ir.Fail && !op.Site.Frame.Library && k.follows(op) {
			walker.All(op.Value, func(v *ir.Value) bool {
				if v.Op == ir.Load && relied[v.X] == nil {
					relied[v.X] = k.Op
				}
				return v.Any&ir.FromStorage != 0 && !isOverflowTest(v)
			})
		}
	}
	return relied
}

func (c *Contract) reliedOn(effects ...*ir.Op) map[*ir.Value]*ir.Op {
	relied, walker := map[*ir.Value]*ir.Op{}, c.Walker()
	defer walker.Done()
	for _, effect := range effects {
		note := func(root *ir.Value) {
			walker.All(root, func(v *ir.Value) bool {
				if v.Op == ir.Load {
					relied[v.X] = effect
				}
				return v.Any&ir.FromStorage != 0 && !isOverflowTest(v)
			})
		}
		if effect.Kind == ir.Invoke {
			Operands(effect, note)
		}
		for block := effect.Block; block != nil; block = block.Parent {
			c.Spend(1)
			note(block.Cond)
		}
	}
	return relied
}

// isOverflowTest recognises the comparisons by which a sum or a product is checked for wrapping.
func isOverflowTest(v *ir.Value) bool {
	undoes := func(quotient, factor *ir.Value) bool {
		return quotient.Op == ir.Div && quotient.X.Op == ir.Mul && quotient.X.Other(quotient.Y) == factor
	}
	switch v.Op {
	case ir.Less:
		return v.X.Op == ir.Add && v.X.Other(v.Y) != nil
	case ir.Equal:
		return undoes(v.X, v.Y) || undoes(v.Y, v.X)
	}
	return false
}
