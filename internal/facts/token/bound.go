package token

import (
	"maps"
	"math"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// unlimited is more than any rate's denominator.
const unlimited = 0x1p100

// Highest returns the greatest share to which a fee's controls can raise it, or 0 if that cannot be told, and the control that does most.
// It plays the owner, who calls each of them in turn with the worst arguments that its checks allow.
func (t *Token) Highest(fee Fee) (share float64, main Power) {
	trade, main := t.Trade(fee.Kind), fee.Controls[0]
	credit := trade.credit(t.Ordinary)
	if slices.ContainsFunc(fee.Controls, Power.IsPerAccount) {
		credit = trade.credit(asWritten)
	}
	if credit == nil {
		return 0, main
	}
	w, divisors := t.present(), t.divisors(credit)
	w.flagsOpen = true
	worst, largestStep := w.charge(credit).High, 0.0
	var called []*ir.Entry
	for _, control := range fee.Controls {
		if slices.Contains(called, control.Entry()) || worst == 1 {
			continue
		}
		called = append(called, control.Entry())
		next := w.afterCall(control, fee.Controls, divisors, true)
		share := next.charge(credit).High
		if share < worst { // the number is the part kept, not the part taken
			next = w.afterCall(control, fee.Controls, divisors, false)
			share = next.charge(credit).High
		}
		if share-worst > largestStep {
			main, largestStep = control, share-worst
		}
		if share >= worst {
			w, worst = next, share
		}
	}
	return worst, main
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

// afterCall returns the world after a control is called with its numbers as high, or as low, as its checks allow,
// and any divisor as low.
func (w *world) afterCall(control Power, controls []Power, divisors []*ir.Variable, upward bool) *world {
	t, entry := w.token, control.Entry()
	next := &world{t, maps.Clone(w.changed), maps.Clone(w.anyKey), w.flagsOpen}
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
		if next.push(param, min(unlimited, math.Ldexp(1, int(param.Bits))-1), checks); !upward {
			next.push(param, 0, checks)
		}
	}
	for _, param := range denominators {
		next.push(param, 1, checks)
	}
	next.apply(entry)
	return next
}

// apply stores what an entry point leaves, given the arguments in the world.
func (w *world) apply(entry *ir.Entry) {
	e := w.estimator()
	after := make([]Range, len(entry.Final))
	for i, cell := range entry.Final {
		after[i] = e.of(cell.Value)
	}
	for i, cell := range entry.Final {
		switch {
		case cell.Place.Var.Shape == ir.Flag:
		case cell.Place.HasKey(isInput):
			w.anyKey[cell.Place.Var] = after[i]
		default:
			w.changed[cell.Place] = after[i]
		}
	}
}

// push moves an argument toward a goal, as far as the checks allow that its present value passes.
func (w *world) push(param *ir.Value, goal float64, checks []facts.Guard) {
	fails := func(e *estimator, check facts.Guard) bool {
		outcome := e.of(check.Cond)
		return check.Holds && outcome.High == 0 || !check.Holds && outcome.Low > 0
	}
	start := w.estimator()
	checks = slices.DeleteFunc(slices.Clone(checks), func(check facts.Guard) bool {
		return check.Cond.Op == ir.Equal && !check.Holds || !w.token.Contains(check.Cond, param) || w.token.isOverflowCheck(check.Cond) || fails(start, check)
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

// Lowest returns the least to which a call can set a limit, or 0 if several arguments decide that together.
func (t *Token) Lowest(limit *ir.Value, control Power) float64 {
	params := slices.DeleteFunc(slices.Clone(control.Entry().Params), func(param ir.Parameter) bool { return !t.Contains(control.Value, param.Value) })
	if len(params) != 1 {
		return 0
	}
	w, checks, param := t.present(), slices.Collect(facts.Conditions(control.Block)), params[0].Value
	at := func() float64 {
		w.changed[control.Place] = w.estimator().of(control.Value)
		lowest := w.estimator().of(limit).Low
		delete(w.changed, control.Place)
		return lowest
	}
	// The argument may be the limit or a divisor of the supply, so both ends of its range are tried.
	w.changed[param] = exactly(0)
	w.push(param, unlimited, checks)
	atMost := at()
	w.push(param, 0, checks)
	return min(atMost, at())
}
