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
)

// world is a state of the token's settings: the present one, with some changed.
type world struct {
	token   *Token
	changed map[*ir.Value]Range // by place, or by argument
	// anyKey holds settings that were changed for whichever account one likes.
	anyKey map[*ir.Variable]Range
	// flagsOpen says that a flag, an account or a clock which can change may hold anything.
	flagsOpen bool
}

func (t *Token) present() *world {
	return &world{token: t, changed: map[*ir.Value]Range{}, anyKey: map[*ir.Variable]Range{}}
}

func (w *world) estimator() *estimator {
	return newEstimator(func(v *ir.Value) (Range, bool) {
		switch v.Op {
		case ir.Timestamp, ir.BlockNumber:
			return exactly(longAfter), true
		case ir.Symbol:
			return exactly(typicalAmount), hasAmount(v)
		case ir.Param:
			value, ok := w.changed[v]
			return value, ok
		case ir.Load:
			return w.load(v)
		}
		return Range{}, false
	})
}

func (w *world) load(v *ir.Value) (Range, bool) {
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
	if w.flagsOpen && (v.Var.Shape == ir.Flag || v.Var.Shape == ir.Account || t.isRestartable(v.Var)) {
		return Range{}, false
	}
	present := t.Present(v.X)
	isKnown := present != nil && present.Op == ir.Const && (t.Storage != nil || !t.awaitsInitializer(v.Var))
	switch {
	case t.Storage == nil && t.isClock(v.Var):
		return exactly(1), true
	case w.flagsOpen && !isKnown && len(t.Setters(v.Var)) > 0: // what its setters allow is the bound that lasts
		return exactly(0), true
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
		case v.Op == ir.Select && v.Bits > 1 && t.isUncredited(v.Y) != t.isUncredited(v.Z):
			// The side that credits nothing is a stop, not a fee.
			if t.isUncredited(v.Y) {
				return e.of(v.Z), true
			}
			return e.of(v.Y), true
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
	if share.High < 1 {
		return share, true
	}
	// Where balances are shares at a rate that cannot be followed, nothing seems to arrive either.
	t := tr.token
	return share, share.Low > 0.5 && !t.hasOwnScale(credit) && (len(t.Scales) == 0 || t.hasDeduction(credit))
}

func (t *Token) hasDeduction(credit *ir.Value) bool {
	return t.FindData(credit, ir.FromQuantity, func(v *ir.Value) bool { return v.Op == ir.Sub && hasAmount(v.X) && hasAmount(v.Y) }) != nil
}

// isExemption reports whether a listing does away with a fee that others pay.
func (t *Token) isExemption(listing, credit *ir.Value) bool {
	now := t.present()
	return now.charge(t.listedOnlyIn(listing).Of(credit)).High == 0 && now.charge(t.Ordinary(credit)).High > 0
}

// hasOwnScale reports whether the amount is converted at a rate that draws on the books or on another contract.
func (t *Token) hasOwnScale(credit *ir.Value) bool {
	return slices.ContainsFunc(t.rates(credit), func(rate *ir.Value) bool {
		return rate.Data&(ir.FromCall|ir.FromUnknown) != 0 || slices.ContainsFunc(t.DataLoads(rate), func(load *ir.Value) bool { return t.IsLedger(load.Var) })
	})
}

// isPunishment reports whether a listing costs an account nearly all of a transfer.
func (t *Token) isPunishment(listing, credit *ir.Value) bool {
	const nearlyAll, ordinaryAtMost = 0.8, 0.5
	now := t.present()
	return now.charge(t.listedOnlyIn(listing).Of(credit)).Low >= nearlyAll && now.charge(t.Ordinary(credit)).Low < ordinaryAtMost
}

func (t *Token) isUncredited(balance *ir.Value) bool {
	return balance.Op == ir.Load && t.IsBalance(balance.Var)
}

func asWritten(v *ir.Value) *ir.Value { return v }
