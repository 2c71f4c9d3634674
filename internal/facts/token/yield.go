package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Reflection returns the write by which a transfer's fee moves the rate between shares and tokens, or nil.
func (t *Token) Reflection() *ir.Op {
	type key struct{}
	return facts.Keep(t.Contract, key{}, t.findReflection)
}

func (t *Token) findReflection() *ir.Op {
	for _, scale := range t.multipliers() {
		for _, kind := range Kinds {
			trade := t.Trade(kind)
			for _, write := range t.Writes(scale) {
				if write.Entry() == trade.Entry && hasAmount(trade.Of(write.Value)) && !t.isOnlyBurn(write) {
					return write
				}
			}
		}
	}
	return nil
}

// isOnlyBurn reports whether a write lowers the supply: with shares burned alike, the rate stays.
func (t *Token) isOnlyBurn(write *ir.Op) bool { return slices.Contains(t.Supply, write.Place.Var) }

// multipliers returns the variables by which balanceOf multiplies or divides.
func (t *Token) multipliers() (variables []*ir.Variable) {
	if len(t.Scales) == 0 {
		return nil
	}
	t.WalkData(t.resultOf(facts.BalanceOf), func(v *ir.Value) bool {
		if v.Op == ir.Mul || v.Op == ir.Div {
			for _, load := range t.DataLoads(v) {
				if slices.Contains(t.Scales, load.Var) {
					variables = add(variables, load.Var)
				}
			}
			return false
		}
		return true
	})
	return variables
}

// Rebases returns the writes that scale every balance at once, other than by a fee, a mint or a burn.
func (t *Token) Rebases() (rebases []Power) {
	for _, scale := range t.multipliers() {
		for _, write := range t.Writes(scale) {
			if t.Settled(write.Value) != t.Settled(write.Old) && !t.followsBalances(write) && !t.onlyInflates(write) && !t.onlyReflects(write) && (t.IsPath(write.Entry()) || !t.IsInitializer(write)) && !t.onlyPassesThrough(write) && t.Access(write).Who != facts.Nobody {
				rebases = append(rebases, Power{write, t.Access(write)})
			}
		}
	}
	return rebases
}

// onlyReflects reports whether a reflection token does its own bookkeeping: it retires shares or supply, or resets them with a balance.
func (t *Token) onlyReflects(write *ir.Op) bool {
	entry := write.Entry()
	raises := func(other *ir.Op) bool { return other.Entry() == entry && other.Value.Bare().Op != ir.Sub }
	return t.Reflection() != nil && (!slices.ContainsFunc(t.Writes(write.Place.Var), raises) || !t.IsPath(entry) && len(t.Changes(entry)) > 0)
}

// followsBalances reports whether a write to a scale only keeps step with a change to someone's balance.
func (t *Token) followsBalances(write *ir.Op) bool {
	step := facts.Increase(write)
	if step == nil {
		step = facts.Decrease(write)
	}
	if t.IsPath(write.Entry()) && isInput(write.Value) {
		return true
	}
	if step == nil {
		step = write.Value
		if !isInput(step) || t.IsPath(write.Entry()) {
			return false
		}
	}
	return slices.ContainsFunc(t.Changes(write.Entry()), func(change Change) bool {
		return (change.Raises != change.Lowers || !isInput(step)) && t.related(step, change.Amount) && (!t.IsPath(write.Entry()) || !DependsOnTime(step)) &&
			(change.Holder.Op != ir.Load || change.Holder.Var.Depth == 0)
	})
}

// Dividends returns where transfers keep holders' claims to a dividend up to date, or nil: a call that tells
// a tracker a holder's new balance, or a use of an amount per share that payouts raise.
func (t *Token) Dividends() *ir.Op {
	for _, kind := range [...]Kind{Buy, Sell} {
		trade := t.Trade(kind)
		for _, op := range trade.Entry.Ops {
			keeps := op.Kind == ir.Invoke && op.Call.Kind == ir.Plain && trade.reportsBalance(op.Call) ||
				op.Kind == ir.Compute && op.Opcode == ir.Mul && t.isClaim(op)
			if keeps && !trade.Of(t.Route(op.Block)).IsZero() {
				return op
			}
		}
	}
	return nil
}

func (tr *Trade) reportsBalance(call *ir.Call) bool {
	if facts.IsTokenMove(call.Selector) || len(call.Args) < 2 || len(call.Args) > 4 {
		return false
	}
	for _, account := range [...]*ir.Value{tr.From, tr.To} {
		if slices.ContainsFunc(call.Args, func(arg *ir.Value) bool { return tr.Of(arg) == account }) &&
			slices.ContainsFunc(call.Args, func(arg *ir.Value) bool { return tr.token.readsBalanceOf(tr.Of(arg), account) }) {
			return true
		}
	}
	return false
}

// isClaim reports whether a product is of a holding and an amount per share.
func (t *Token) isClaim(product *ir.Op) bool {
	if product.Value.Any&(ir.FromInput|ir.FromCaller) == 0 {
		return false
	}
	return slices.ContainsFunc(t.DataLoads(product.Value), func(load *ir.Value) bool { return t.isPerShare(load.Var) })
}

func (t *Token) isPerShare(variable *ir.Variable) bool {
	type key struct{ *ir.Variable }
	return !t.IsLedger(variable) && facts.Keep(t.Contract, key{variable}, func() bool {
		return slices.ContainsFunc(t.Writes(variable), func(write *ir.Op) bool {
			step := facts.Increase(write)
			return step != nil && !write.Place.HasKey(func(key *ir.Value) bool { return key.Bits == 160 && key.Data&(ir.FromInput|ir.FromCaller) != 0 }) &&
				t.FindData(step, ir.FromStorage, func(v *ir.Value) bool { return v.Op == ir.Div && t.isTotalHeld(v.Y) }) != nil
		})
	})
}

// isTotalHeld reports whether v draws on the supply, or on a total that transfers keep.
func (t *Token) isTotalHeld(v *ir.Value) bool {
	return slices.ContainsFunc(t.DataLoads(v), func(load *ir.Value) bool {
		return slices.Contains(t.Supply, load.Var) || load.Var.Depth == 0 && !t.IsLedger(load.Var) &&
			slices.ContainsFunc(t.Automatic(load.Var), func(write *ir.Op) bool { return isInput(write.Value) && t.Mentions(write.Value, load.Var) })
	})
}

// RateSetters returns the calls that choose a number which flows into a rebase.
func (t *Token) RateSetters(scale *ir.Value) (setters []Power) {
	for _, load := range t.DataLoads(scale) {
		for _, setter := range t.Setters(load.Var) {
			if !t.IsLedger(load.Var) && !t.isClock(load.Var) && isInput(setter.Value) {
				setters = append(setters, setter)
			}
		}
	}
	return setters
}
