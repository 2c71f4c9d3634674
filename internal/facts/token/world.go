package token

import (
	"math"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

const (
	// A trade is supposed to be of this many units, long after the launch.
	typicalAmount = 0x1p80
	longAfter     = 0x1p40
	// unlimited is more than any rate's denominator.
	unlimited = 0x1p100
)

// world is a state of the token's settings: the present one, with some changed.
type world struct {
	token   *Token
	changed map[*ir.Value]Range // by place, or by argument
	// anyKey holds settings that were changed for whichever account one likes.
	anyKey map[*ir.Variable]Range
}

func (t *Token) present() *world {
	return &world{t, map[*ir.Value]Range{}, map[*ir.Variable]Range{}}
}

func (w *world) estimator() *estimator {
	var e *estimator
	e = newEstimator(func(v *ir.Value) (Range, bool) {
		switch v.Op {
		case ir.Timestamp, ir.BlockNumber:
			return exactly(longAfter), true
		case ir.Symbol:
			return exactly(typicalAmount), hasAmount(v)
		case ir.Param:
			value, ok := w.changed[v]
			return value, ok
		case ir.Load:
			return w.load(v, e)
		}
		return Range{}, false
	})
	return e
}

func (w *world) load(v *ir.Value, e *estimator) (Range, bool) {
	t := w.token
	if value, ok := w.changed[v.X]; ok {
		return value, true
	}
	if value, ok := w.anyKey[v.Var]; ok {
		return value, true
	}
	if v.Any&ir.FromActor != 0 {
		return exactly(0), true
	}
	present := t.Present(v.X)
	switch {
	case t.Storage == nil && t.isClock(v.Var):
		return exactly(1), true
	case present == nil || t.Storage == nil && t.awaitsInitializer(v.Var):
		return Range{}, false
	case present.Op == ir.Const:
		return exactly(present.Num.Float64()), true
	}
	// Set from the constructor's arguments or the time of deployment.
	return newEstimator(func(inner *ir.Value) (Range, bool) {
		return exactly(1), inner.Op == ir.Timestamp || inner.Op == ir.BlockNumber
	}).of(present), true
}

func (t *Token) awaitsInitializer(variable *ir.Variable) bool {
	return slices.ContainsFunc(t.Writes(variable), t.IsInitializer)
}

// Now returns the range of a setting as deployed, or on the chain if there is one to ask.
func (t *Token) Now(v *ir.Value) Range { return t.present().estimator().of(v) }

// SupplyNow is Now for the total supply.
func (t *Token) SupplyNow() Range { return t.Now(t.resultOf(facts.TotalSupply)) }

// charge returns the share of the amount that is missing from a balance that the trade credits.
func (w *world) charge(balance *ir.Value) Range {
	t, plain := w.token, w.estimator()
	var e *estimator
	e = newEstimator(func(v *ir.Value) (Range, bool) {
		switch {
		case v.Op == ir.Load && t.IsBalance(v.Var):
			return exactly(0), true
		case (v.Op == ir.Mul || v.Op == ir.Div) && hasAmount(v.X) && t.isScale(v.Y):
			return e.of(v.X), true
		case v.Op == ir.Mul && hasAmount(v.Y) && t.isScale(v.X):
			return e.of(v.Y), true
		case v.Op == ir.Select && v.X.Any&ir.FromQuantity == 0 && (v.Y.Op == ir.Load || v.Z.Op == ir.Load) && hasAmount(v) && !t.isScale(v):
			// The side that credits nothing is a stop, not a fee.
			if hasAmount(v.Y) != hasAmount(v.Z) && t.IsLedgerValue(v.Y) == !hasAmount(v.Y) && hasAmount(v.Z) {
				return e.of(v.Z), true
			}
		case !hasAmount(v), v.Bits == 1, v.Op == ir.Symbol:
			return plain.of(v), true
		}
		return Range{}, false
	})
	received := e.of(balance)
	share := func(units float64) float64 { return math.Round(min(max(1-units/typicalAmount, 0), 1)*1e6) / 1e6 }
	return Range{share(received.High), share(received.Low)}
}

// credit returns what the trade leaves in the balance that counts for the recipient, or nil.
func (tr *Trade) credit(supposed func(*ir.Value) *ir.Value) *ir.Value {
	for _, balance := range tr.left(tr.To) {
		if balance = supposed(balance); hasAmount(balance) {
			return balance
		}
	}
	return nil
}

// Tax returns the share that an ordinary holder's trade is charged now; ok is false if that cannot be told.
func (tr *Trade) Tax() (share Range, ok bool) {
	credit := tr.credit(tr.token.Ordinary)
	if credit == nil {
		return Range{}, false
	}
	share = tr.token.present().charge(credit)
	return share, share != maybe
}

// isPunishment reports whether a listing costs an account nearly all of a transfer.
func (t *Token) isPunishment(listing, credit *ir.Value) bool {
	const nearlyAll, ordinaryAtMost = 0.8, 0.5
	now := t.present()
	return now.charge(t.listedOnlyIn(listing).Of(credit)).Low >= nearlyAll && now.charge(t.Ordinary(credit)).Low < ordinaryAtMost
}

// Highest returns the greatest share to which a fee's controls can raise it. It plays the owner,
// who calls each of them in turn with the worst arguments that its checks allow.
func (t *Token) Highest(fee Fee) float64 {
	trade := t.Trade(fee.Kind)
	credit := trade.credit(t.Ordinary)
	if fee.PerAddress {
		credit = trade.credit(func(v *ir.Value) *ir.Value { return v })
	}
	if credit == nil {
		return 1
	}
	w := t.present()
	worst := w.charge(credit).High
	var called []*ir.Entry
	for _, control := range fee.Controls {
		if slices.Contains(called, control.Entry()) || worst == 1 {
			continue
		}
		called = append(called, control.Entry())
		next := w.afterWorstCall(control, fee.Controls, t.divisors(credit))
		if share := next.charge(credit).High; share >= worst {
			w, worst = next, share
		}
	}
	return worst
}

func (t *Token) divisors(credit *ir.Value) (divisors []*ir.Variable) {
	t.WalkData(credit, func(v *ir.Value) bool {
		if v.Op == ir.Div && v.Y.Op == ir.Load {
			divisors = add(divisors, v.Y.Var)
		}
		return hasAmount(v)
	})
	return divisors
}

func (w *world) afterWorstCall(control Power, controls []Power, divisors []*ir.Variable) *world {
	t, entry := w.token, control.Entry()
	next := t.present()
	for place, value := range w.changed {
		next.changed[place] = value
	}
	for variable, value := range w.anyKey {
		next.anyKey[variable] = value
	}
	var numerators, denominators []*ir.Value
	for _, param := range entry.Params {
		if param.Value.Bits == 1 || param.Shape >= ir.Account {
			continue
		}
		next.changed[param.Value] = exactly(0)
		for _, other := range controls {
			switch {
			case other.Entry() != entry || !t.Contains(other.Value, param.Value):
			case slices.Contains(divisors, other.Place.Var) && other.Value.Bare() == param.Value:
				next.changed[param.Value] = exactly(max(w.estimator().of(t.Load(other.Place)).Low, 1))
				denominators = add(denominators, param.Value)
			default:
				numerators = add(numerators, param.Value)
			}
		}
	}
	checks := slices.Collect(facts.Conditions(control.Block))
	for _, param := range numerators {
		next.push(param, min(unlimited, math.Ldexp(1, int(param.Bits))-1), checks)
	}
	for _, param := range denominators {
		next.push(param, 1, checks)
	}
	e := next.estimator()
	after := make([]Range, len(entry.Final))
	for i, cell := range entry.Final {
		after[i] = e.of(cell.Value)
	}
	for i, cell := range entry.Final {
		if cell.Place.HasKey(isInput) {
			next.anyKey[cell.Place.Var] = after[i]
		} else {
			next.changed[cell.Place] = after[i]
		}
	}
	return next
}

// push moves an argument toward a goal, as far as the checks allow that its present value passes.
func (w *world) push(param *ir.Value, goal float64, checks []facts.Guard) {
	fails := func(e *estimator, check facts.Guard) bool {
		outcome := e.of(check.Cond)
		return check.Holds && outcome.High == 0 || !check.Holds && outcome.Low > 0
	}
	start := w.estimator()
	checks = slices.DeleteFunc(slices.Clone(checks), func(check facts.Guard) bool {
		return check.Cond.Op == ir.Equal || !w.token.Contains(check.Cond, param) || w.token.isOverflowCheck(check.Cond) || fails(start, check)
	})
	allowed := w.changed[param].Low
	allows := func(n float64) bool {
		w.changed[param] = exactly(n)
		clear(start.memo)
		return !slices.ContainsFunc(checks, func(check facts.Guard) bool { return fails(start, check) })
	}
	if allows(goal) {
		return
	}
	for refused := goal; math.Abs(refused-allowed) > max(1, allowed*1e-9); {
		// The geometric mean closes in on a small bound from a vast goal in few steps.
		middle := math.Floor(math.Sqrt((allowed + 1) * (refused + 1)))
		if middle <= min(allowed, refused) || middle >= max(allowed, refused) {
			middle = math.Floor((allowed + refused) / 2)
		}
		if allows(middle) {
			allowed = middle
		} else {
			refused = middle
		}
	}
	w.changed[param] = exactly(allowed)
}

// Lowest returns the least to which a call can set a limit.
func (t *Token) Lowest(limit *ir.Value, control Power) float64 {
	w, checks := t.present(), slices.Collect(facts.Conditions(control.Block))
	for _, param := range control.Entry().Params {
		if param.Shape < ir.Account && t.Contains(control.Value, param.Value) {
			// From the top, or from the highest that an upper bound allows.
			w.changed[param.Value] = exactly(0)
			w.push(param.Value, unlimited, checks)
			w.push(param.Value, 0, checks)
		}
	}
	w.changed[control.Place] = w.estimator().of(control.Value)
	return w.estimator().of(limit).Low
}
