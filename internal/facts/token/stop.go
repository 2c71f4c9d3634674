package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// Stop is one set of circumstances in which a trade reverts, or ends without moving anything.
type Stop struct {
	// At is the Fail, or the Branch that leads away.
	At *ir.Op
	// Listed are the listings that must hold, and Exempt those that would let the trade through.
	Listed, Exempt []*ir.Value
	// Switches are the conditions that are the same for everyone.
	Switches []*ir.Value
	// Cap is set if the trade stops only above some size.
	Cap *Cap
	// Other are conditions of any other kind, such as another contract's answer.
	Other []*ir.Value

	test *ir.Value // the last condition, as written
}

// Cap is a limit on size.
type Cap struct {
	Limit *ir.Value
	// OnWallet says that it limits what the recipient then holds, and OnSender what the sender holds, whatever is sent.
	OnWallet, OnSender bool
}

// IsGeneral reports whether the stop applies to every ordinary holder, whatever the amount.
func (s Stop) IsGeneral() bool { return len(s.Listed) == 0 && s.Cap == nil && len(s.Other) == 0 }

// Stops returns the ways in which the trade can fail, apart from lack of funds and the checks of arithmetic.
func (tr *Trade) Stops() []Stop {
	type key struct{ *Trade }
	t := tr.token
	return facts.Keep(t.Contract, key{tr}, func() (stops []Stop) {
		for _, exit := range t.exits(tr.Entry) {
			if tr.Of(exit.test).IsZero() {
				continue
			}
			for _, clause := range t.clauses(t.And(tr.Of(t.Route(exit.block)), tr.Of(exit.test)), exit.op.Site) {
				stop := Stop{At: exit.op, test: exit.test}
				if !slices.ContainsFunc(clause, func(cond *ir.Value) bool { return !tr.classify(&stop, cond) }) {
					stops = append(stops, stop)
				}
			}
		}
		return stops
	})
}

// exit is a way out of the transfer path with nothing moved: in block, if test holds.
type exit struct {
	op    *ir.Op
	block *ir.Block
	test  *ir.Value
}

func (t *Token) exits(entry *ir.Entry) []exit {
	type key struct{ *ir.Entry }
	return facts.Keep(t.Contract, key{entry}, func() (exits []exit) {
		for _, op := range entry.Ops {
			if op.Kind != ir.Fail {
				continue
			}
			test := op.Value
			if test == t.True && op.Block.Cond != nil {
				test = op.Block.Cond
			}
			if !t.isArithmeticCheck(test, entry) {
				exits = append(exits, exit{op, op.Block, test})
			}
		}
		return append(exits, t.silentExits(entry)...)
	})
}

// silentExits finds the branches after which no balance is written, as with "if (frozen[from]) return false".
func (t *Token) silentExits(entry *ir.Entry) (exits []exit) {
	ahead, behind, ends := make([]bool, len(entry.Blocks)), make([]bool, len(entry.Blocks)), make([]bool, len(entry.Blocks))
	for _, change := range t.Changes(entry) {
		if change.Holder.Data&(ir.FromInput|ir.FromCaller) != 0 {
			ahead[change.Block.Index], behind[change.Block.Index] = true, true
		}
	}
	ends[entry.Exit.Index] = true
	for _, block := range slices.Backward(entry.Blocks) {
		for _, pred := range block.Preds {
			ahead[pred.Index] = ahead[pred.Index] || ahead[block.Index]
			ends[pred.Index] = ends[pred.Index] || ends[block.Index]
		}
	}
	for i, block := range entry.Blocks {
		for _, pred := range block.Preds {
			behind[i] = behind[i] || behind[pred.Index]
		}
		if block.Test != nil && block.Test.Kind == ir.Branch && ends[i] && !ahead[i] && !behind[i] && ahead[block.Parent.Index] &&
			!t.isArithmeticCheck(block.Cond, entry) {
			exits = append(exits, exit{block.Test, block.Parent, block.Cond})
		}
	}
	return exits
}

// classify files one condition of a stop. It returns false if the stop is then of no interest.
func (tr *Trade) classify(stop *Stop, cond *ir.Value) bool {
	t := tr.token
	if cond.Op == ir.Less && t.isOverflowCheck(cond) { // holds only on overflow
		return false
	}
	if listings := t.Listings(cond); len(listings) > 0 {
		ordinary := t.Ordinary(cond)
		switch {
		case ordinary.IsTrue():
			stop.Exempt = add(stop.Exempt, listings...)
			return true
		case ordinary.IsZero(), tr.lacksFunds(ordinary) && t.holdsBack(cond, listings), ordinary.Any&ir.FromQuantity == 0 && DependsOnTime(cond):
			stop.Listed = add(stop.Listed, listings...)
			return true
		}
		stop.Exempt, cond = add(stop.Exempt, listings...), ordinary
	}
	limit, size := exceeds(cond)
	switch {
	case tr.lacksFunds(cond), cond.Data&ir.FromInput != 0: // the second is a check of the call's encoding
		return false
	case size != nil && tr.isSize(size) && !hasAmount(limit):
		stop.Cap = &Cap{limit, t.readsBalanceOf(size, tr.To), !hasAmount(size) && t.readsBalanceOf(size, tr.From)}
	case size != nil && hasAmount(limit) && (t.readsBalanceOf(size, tr.From) || tr.isSize(limit) && stop.Cap == nil && size.Op != ir.Const && cond.Op == ir.Not):
		// Enough funds, or a size that an earlier limit let through.
	case cond.Any&(ir.FromActor|ir.FromQuantity|ir.FromCall|ir.FromBalance|ir.FromUnknown|ir.FromGas|ir.FromLoop) != 0,
		slices.ContainsFunc(t.Loads(cond), func(load *ir.Value) bool { return t.IsBalance(load.Var) }):
		stop.Other = append(stop.Other, cond)
	default:
		stop.Switches = append(stop.Switches, cond)
	}
	return true
}

// exceeds reads a condition as "size is above limit"; size is nil if it is no comparison.
func exceeds(cond *ir.Value) (limit, size *ir.Value) {
	switch {
	case cond.Op == ir.Less:
		return cond.X, cond.Y
	case cond.Op == ir.Not && cond.X.Op == ir.Less:
		return cond.X.Y, cond.X.X
	}
	return nil, nil
}

// isSize reports whether v is the amount traded or what one of the traders holds.
func (tr *Trade) isSize(v *ir.Value) bool {
	t := tr.token
	isQuote := v.Data&ir.FromCall != 0 && t.FindData(v, ir.FromCall, func(inner *ir.Value) bool {
		return inner.Op == ir.Result && inner.X != nil && hasAmount(inner.X)
	}) != nil
	return isQuote || hasAmount(v) && !t.readsBalanceOf(v, t.Env(ir.Self)) || t.readsBalanceOf(v, tr.To) || t.readsBalanceOf(v, tr.From)
}

func (t *Token) readsBalanceOf(v, account *ir.Value) bool {
	return t.FindData(v, account.Any, func(inner *ir.Value) bool {
		if inner.Op == ir.Result { // the token's own balanceOf, called from outside
			return inner.Source.Call.Selector == facts.BalanceOf && inner.X.Y != nil && inner.X.Y.X == account
		}
		return inner.Op == ir.Load && t.IsBalance(inner.Var) && inner.Keys()[0] == account
	}) != nil
}

// lacksFunds reports whether a condition says only that the sender has less than the amount.
func (tr *Trade) lacksFunds(cond *ir.Value) bool {
	t := tr.token
	if cond.Op == ir.Equal && cond.Y.IsZero() {
		return t.readsBalanceOf(cond.X, tr.From)
	}
	limit, size := exceeds(cond)
	if size == nil || !hasAmount(size) || !t.readsBalanceOf(limit, tr.From) {
		return false
	}
	isShare := limit.Op == ir.Div && !t.isScale(limit.Y) || limit.Op == ir.Mul && !t.isScale(limit.X) && !t.isScale(limit.Y)
	return !isShare
}

// holdsBack reports whether a listing is an amount that is set apart from the sender's balance.
func (t *Token) holdsBack(cond *ir.Value, listings []*ir.Value) bool {
	return slices.ContainsFunc(listings, func(listing *ir.Value) bool { return !slices.Contains(t.selectors, listOf(listing)) }) && cond.Any&ir.FromQuantity != 0
}

// DependsOnTime reports whether the time or the block number flows into a value.
func DependsOnTime(v *ir.Value) bool { return v.Data&(ir.FromTime|ir.FromBlockNumber) != 0 }

// HoldsNow reports whether a stop's switches are all known to be against trading, as deployed or on the chain.
func (t *Token) HoldsNow(stop Stop) bool {
	return !slices.ContainsFunc(stop.Switches, func(cond *ir.Value) bool { return t.Now(cond).Low == 0 })
}
