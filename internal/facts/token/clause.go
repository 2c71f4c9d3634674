package token

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

const (
	mostClauses = 2048
	clauseSteps = 50_000
)

// clauses returns the condition of the code at a site as alternatives, each a list of simple conditions that
// hold together. There can be exponentially many; where some are left out, that is a gap.
func (t *Token) clauses(cond *ir.Value, at ir.Site) [][]*ir.Value {
	e := expansion{Builder: t.Builder, steps: clauseSteps}
	clauses := e.expand(cond, true)
	if e.steps < 0 {
		t.Gaps = append(t.Gaps, ir.Gap{Site: at, Reason: "a check of transfers has too many cases to judge them all"})
	}
	return clauses
}

type expansion struct {
	*ir.Builder
	steps int
}

func (e *expansion) expand(v *ir.Value, holds bool) [][]*ir.Value {
	switch e.steps--; {
	case v.Op == ir.Const && v.IsTrue() != holds, e.steps < 0:
		return nil
	case v.Op == ir.Const:
		return [][]*ir.Value{nil}
	case v.Op == ir.Not:
		return e.expand(v.X, !holds)
	case v.Op == ir.Select:
		outcome := e.Bool(holds)
		return e.expand(e.Or(e.And(v.X, e.Equal(v.Y, outcome)), e.And(e.Not(v.X), e.Equal(v.Z, outcome))), true)
	case v.Op == ir.Or && holds, v.Op == ir.And && !holds:
		return append(e.expand(v.X, holds), e.expand(v.Y, holds)...)
	case v.Op == ir.Or, v.Op == ir.And:
		return e.product(e.expand(v.X, holds), e.expand(v.Y, holds))
	case holds:
		return [][]*ir.Value{{v}}
	}
	return [][]*ir.Value{{e.Not(v)}}
}

func (e *expansion) product(left, right [][]*ir.Value) (clauses [][]*ir.Value) {
	for _, some := range left {
		for _, more := range right {
			if e.steps--; e.steps < 0 || len(clauses) == mostClauses {
				e.steps = -1
				return clauses
			}
			if all(more, func(cond *ir.Value) bool { return !slices.Contains(some, e.Not(cond)) }) {
				clauses = append(clauses, add(slices.Clone(some), more...))
			}
		}
	}
	return clauses
}
