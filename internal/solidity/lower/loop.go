package lower

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

type loopExits struct{ breaks, continues []*ir.State }

// loop runs the body once, as some round: each local that the loop assigns starts it as an ir.Varying.
func (l *lowerer) loop(s *syntax.Stmt) {
	if l.statements(s.List); l.State == nil {
		return
	}
	changed := l.assignedIn(s)
	before := make([]*ir.Value, len(changed))
	for i, variable := range changed {
		before[i] = l.Varying(bitsOf(variable.Type), l.local(variable))
		l.setLocal(variable, before[i])
	}
	l.at(source.Span{Start: s.Start, End: s.Body.Start})
	f, outer, exits := l.frame, l.frame.loop, &loopExits{}
	loop := &ir.Loop{Parent: l.Loop, Site: l.Site, Cond: l.True}
	l.Loop, f.loop = loop, exits
	l.Advance()

	returns, halts, escapes := len(f.returns), l.Halts(), f.escapes
	var done *ir.State
	if s.Kind == syntax.LoopStmt && s.X != nil {
		loop.Cond = l.Truth(l.condition(s.X))
		l.State, done = l.Split(loop.Cond)
	}
	l.statement(s.Body)
	l.State = l.Join(append(exits.continues, l.State), false)
	l.statement(s.Else)
	if s.Kind == syntax.DoStmt {
		loop.Cond = l.Truth(l.condition(s.X))
		l.Record(ir.Branch, loop.Cond)
	}

	l.Loop, f.loop = loop.Parent, outer
	f.escapes = escapes + len(f.returns) - returns // break and continue go no further than here
	l.State = l.Join(append(exits.breaks, l.State, done), len(f.returns) == returns && l.Halts() == halts)
	l.Advance()
	l.settleFlags(changed, before)
}

// settleFlags gives a flag that no round set its value from before the loop, so that
// "found" is known to be false for someone who is on no list.
func (l *lowerer) settleFlags(changed []*sema.Variable, varying []*ir.Value) {
	for i, variable := range changed {
		if variable.Type.Kind != sema.Bool {
			continue
		}
		untouched := l.Suppose(ir.FromLoop, func(v *ir.Value) *ir.Value {
			if v == varying[i] {
				return v.X
			}
			return nil
		})
		l.setLocal(variable, untouched.Of(l.local(variable)))
	}
}

func (l *lowerer) leaveRound(kind syntax.StmtKind) {
	exits := l.frame.loop
	if exits == nil {
		return
	}
	if l.frame.escapes++; kind == syntax.BreakStmt {
		exits.breaks = append(exits.breaks, l.Leave())
	} else {
		exits.continues = append(exits.continues, l.Leave())
	}
}

// assignedIn returns the locals of value type that are declared before a loop's body and assigned in the loop.
func (l *lowerer) assignedIn(loop *syntax.Stmt) (changed []*sema.Variable) {
	note := func(target *syntax.Expr) {
		if target == nil {
			return
		}
		variable, ok := l.info(target).Ref.(*sema.Variable)
		if ok && variable.Local && !variable.Type.IsReference() && !loop.Body.Contains(variable.Span) && !slices.Contains(changed, variable) {
			changed = append(changed, variable)
		}
	}
	inExpr := func(e *syntax.Expr) {
		if e.Kind == syntax.AssignExpr || e.Op == syntax.Inc || e.Op == syntax.Dec || e.Op == syntax.Delete {
			if note(e.X); e.X.Kind == syntax.TupleExpr {
				for _, part := range e.X.Args {
					note(part)
				}
			}
		}
	}
	inStmt := func(s *syntax.Stmt) { s.X.Walk(inExpr) }
	loop.X.Walk(inExpr)
	loop.Body.Walk(inStmt)
	loop.Else.Walk(inStmt)
	return changed
}
