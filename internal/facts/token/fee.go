package token

import (
	"cmp"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// isScale reports whether a value is the rate between shares and tokens, as it stood or as the call has moved it.
func (t *Token) isScale(v *ir.Value) bool {
	if len(t.Scales) == 0 {
		return false
	}
	for range 64 {
		switch v.Op {
		case ir.Load:
			return slices.Contains(t.Scales, v.Var)
		case ir.Select:
			if v.Y.Op == ir.Const || v.Z.Op == ir.Load {
				v = v.Z
			} else {
				v = v.Y
			}
		case ir.Div:
			if v.X.Op == ir.Const {
				v = v.Y
			} else {
				v = v.X
			}
		case ir.Add, ir.Sub, ir.Varying, ir.Narrow:
			v = v.X
		default:
			return v.Op == ir.Const && v.Bits > 128 // a rate that never moves
		}
	}
	return false
}

// rates returns, in a fixed order, the numbers that scale the amount, or are taken off it, on its way into a balance.
func (t *Token) rates(balance *ir.Value) (rates []*ir.Value) {
	t.WalkData(balance, func(v *ir.Value) bool {
		if !hasAmount(v) || t.isScale(v) {
			return false
		}
		var rate *ir.Value
		switch {
		case v.Op == ir.Mul && !hasAmount(v.X):
			rate = v.X
		case v.Op == ir.Mul, v.Op == ir.Div, v.Op == ir.Sub, v.Op == ir.Shr:
			rate = v.Y
		}
		if rate != nil && !hasAmount(rate) && !t.isScale(rate) {
			rates = append(rates, rate)
		}
		return true
	})
	slices.SortFunc(rates, func(a, b *ir.Value) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(rates)
}

// Fee is what can be changed about the share that one kind of trade is charged.
type Fee struct {
	Kind Kind
	// Controls are the calls that change it.
	Controls []Power
	// TakenAt is where the recipient is credited what is left.
	TakenAt ir.Site
}

// Fees returns the fees that a call can change, for each kind of trade that has one.
func (t *Token) Fees() []Fee {
	type key struct{}
	return facts.Keep(t.Contract, key{}, func() (fees []Fee) {
		for _, kind := range Kinds {
			trade, fee := t.Trade(kind), Fee{Kind: kind}
			for _, variable := range trade.feeVariables() {
				for _, setter := range t.Setters(variable) {
					if !slices.ContainsFunc(fee.Controls, func(p Power) bool { return p.Op == setter.Op }) {
						fee.Controls = append(fee.Controls, setter)
					}
				}
			}
			if len(fee.Controls) > 0 {
				fee.TakenAt = trade.creditSite()
				fees = append(fees, fee)
			}
		}
		return fees
	})
}

func (tr *Trade) feeVariables() (variables []*ir.Variable) {
	t := tr.token
	for _, balance := range append(tr.left(tr.To), tr.left(tr.From)...) {
		for _, rate := range t.rates(balance) {
			for _, load := range t.DataLoads(rate) {
				if !t.IsLedger(load.Var) && load.Var.Shape != ir.Account && !t.isClock(load.Var) {
					variables = add(variables, load.Var)
				}
			}
		}
		variables = add(variables, t.feeSwitches(t.Ordinary(balance))...)
	}
	// A working copy that transfers fill from the real settings.
	for i := 0; i < len(variables); i++ {
		for _, write := range t.Automatic(variables[i]) {
			if value := write.Value.Bare(); value.Op == ir.Load && !t.IsLedger(value.Var) {
				variables = add(variables, value.Var)
			}
		}
	}
	return variables
}

// isClock reports whether a variable records a moment, from which a fee may fall by itself.
func (t *Token) isClock(variable *ir.Variable) bool {
	return slices.ContainsFunc(t.Writes(variable), func(write *ir.Op) bool { return DependsOnTime(write.Value) })
}

// isRestartable reports whether a call can set a clock again and again, and so bring back a launch tax.
func (t *Token) isRestartable(variable *ir.Variable) bool {
	return slices.ContainsFunc(t.Setters(variable), func(p Power) bool { return DependsOnTime(p.Value) && !t.Once(p.Op) })
}

// feeSwitches returns the flags on which it depends what share is charged.
func (t *Token) feeSwitches(balance *ir.Value) (flags []*ir.Variable) {
	if len(t.rates(balance)) == 0 {
		return nil
	}
	for _, load := range t.Loads(balance) {
		if load.Var.Shape != ir.Flag || load.Var.Depth > 0 || len(t.Setters(load.Var)) == 0 || t.isTradingSwitch(load.Var) {
			continue
		}
		on, off := t.rates(t.SupposeVariable(load.Var, t.True).Of(balance)), t.rates(t.SupposeVariable(load.Var, t.False).Of(balance))
		if !slices.Equal(on, off) {
			flags = append(flags, load.Var)
		}
	}
	return flags
}

func (tr *Trade) creditSite() (site ir.Site) {
	reached := tr.Reached(tr.Entry)
	for _, change := range tr.token.Changes(tr.Entry) {
		if change.Raises && reached[change.Block.Index] && tr.mayBe(change.Holder, tr.To) &&
			(site.Frame == nil || !tr.token.Ordinary(tr.Of(tr.token.Route(change.Block))).IsZero() && len(tr.token.rates(tr.Of(change.Value))) > 0) {
			site = change.Site
		}
	}
	return site
}
