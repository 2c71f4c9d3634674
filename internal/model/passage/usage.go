package passage

import (
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// outward are the members that call another account wherever they stand.
var outward = []string{"call", "delegatecall", "send", "transfer", "transferFrom"}

// usage is what a function's own text shows.
type usage struct {
	mentioned, assigned []string
	// ordered has the members that it calls for their effect: another contract's functions, or a library's.
	ordered []string
	// Whichever way it goes, it runs the functions in checks, and stops unless the conditions come out as wanted.
	checks     []string
	conditions []condition
}

type condition struct {
	*syntax.Expr
	wanted bool
}

func (d *declaration) survey() {
	for _, modifier := range d.Modifiers {
		d.checks = append(d.checks, modifier.Target.Text)
		modifier.Target.Walk(d.expression)
		for _, argument := range modifier.Args {
			argument.Walk(d.expression)
		}
	}
	for _, s := range d.Body.List {
		d.outermost(s)
	}
	d.Body.Walk(d.statement)
}

func (d *declaration) outermost(s *syntax.Stmt) {
	switch called := calledBy(s); {
	case (called == "require" || called == "assert") && len(s.X.Args) > 0:
		d.demand(s.X.Args[0], true)
	case s.Kind == syntax.IfStmt && stops(s.Body):
		d.demand(s.X, false)
	case d.onlyChecks() && s.X != nil && s.Kind != syntax.DeclStmt:
		d.demand(s.X, true)
	case called != "":
		d.checks = append(d.checks, called)
	}
}

func (u *usage) demand(e *syntax.Expr, wanted bool) {
	switch e = e.Unparen(); {
	case e.Kind == syntax.UnaryExpr && e.Op == syntax.Not:
		u.demand(e.X, !wanted)
	case e.Kind == syntax.BinaryExpr && (e.Op == syntax.AndAnd || e.Op == syntax.OrOr):
		u.demand(e.X, wanted)
		u.demand(e.Y, wanted)
	case e.Kind == syntax.BinaryExpr && e.Y.Kind == syntax.BoolExpr:
		u.demand(e.X, wanted == (e.Op == syntax.Eq) == (e.Y.Text == "true"))
	default:
		if u.conditions = append(u.conditions, condition{e, wanted}); wanted && e.Kind == syntax.CallExpr {
			u.checks = append(u.checks, e.X.Text)
		}
	}
}

func (u *usage) statement(s *syntax.Stmt) {
	if s.X == nil {
		return
	}
	s.X.Walk(u.expression)
	if len(s.Vars) == 1 && s.Vars[0] != nil && s.Vars[0].Location == syntax.Storage {
		u.assign(s.X) // a pointer is mostly taken to write through it
	} else if calledBy(s) != "" && s.X.X.Kind == syntax.MemberExpr && s.X.X.X.Text != "super" {
		u.ordered = append(u.ordered, s.X.X.Text)
	}
}

// calledBy names the function, for a statement that is only a call.
func calledBy(s *syntax.Stmt) string {
	if s.Kind == syntax.ExprStmt && s.X != nil && s.X.Kind == syntax.CallExpr {
		return s.X.X.Text
	}
	return ""
}

// onlyChecks tells the functions that others use as a guard.
func (d *declaration) onlyChecks() bool {
	answers := len(d.Results) == 0 || d.Results[0].Type != nil && d.Results[0].Type.Text == "bool"
	return d.Kind == syntax.Modifier || answers && (d.Mutability == syntax.View || d.Mutability == syntax.Constant)
}

func stops(s *syntax.Stmt) bool {
	for s != nil && s.Kind == syntax.BlockStmt && len(s.List) > 0 {
		s = s.List[len(s.List)-1]
	}
	return s != nil && (s.Kind == syntax.RevertStmt || calledBy(s) == "revert")
}

func (u *usage) expression(e *syntax.Expr) {
	switch e.Kind {
	case syntax.IdentExpr, syntax.MemberExpr, syntax.YulCall:
		u.mentioned = append(u.mentioned, e.Text)
		if e.Kind != syntax.IdentExpr && slices.Contains(outward, e.Text) {
			u.ordered = append(u.ordered, e.Text)
		}
	case syntax.AssignExpr:
		u.assign(e.X)
	case syntax.UnaryExpr, syntax.PostfixExpr:
		if e.Op == syntax.Inc || e.Op == syntax.Dec || e.Op == syntax.Delete {
			u.assign(e.X)
		}
	case syntax.CallExpr:
		if e.X.Kind == syntax.MemberExpr && (e.X.Text == "push" || e.X.Text == "pop") {
			u.assign(e.X.X)
		}
	}
}

func (u *usage) assign(target *syntax.Expr) {
	for target != nil && (target.Kind == syntax.IndexExpr || target.Kind == syntax.MemberExpr) {
		target = target.X
	}
	switch {
	case target == nil:
	case target.Kind == syntax.IdentExpr:
		u.assigned = append(u.assigned, target.Text)
	case target.Kind == syntax.TupleExpr:
		for _, part := range target.Args {
			u.assign(part)
		}
	}
}
