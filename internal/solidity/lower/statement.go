package lower

import (
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

func (l *lowerer) statement(s *syntax.Stmt) {
	if s == nil || l.State == nil {
		return
	}
	switch s.Kind {
	case syntax.BlockStmt:
		l.statements(s.List)
	case syntax.UncheckedStmt:
		outer := l.frame.unchecked
		l.frame.unchecked = true
		l.statements(s.List)
		l.frame.unchecked = outer
	case syntax.AssemblyStmt:
		l.Assembly, l.freePointer = true, nil
		l.memory.Reset()
		l.statements(s.List)
		l.Assembly = false
	case syntax.ExprStmt, syntax.EmitStmt:
		l.eval(s.X)
	case syntax.DeclStmt:
		l.declaration(s)
	case syntax.IfStmt:
		l.branch(l.condition(s.X), func() { l.statement(s.Body) }, func() { l.statement(s.Else) })
	case syntax.LoopStmt, syntax.DoStmt:
		l.loop(s)
	case syntax.ReturnStmt:
		l.returnStatement(s)
	case syntax.BreakStmt, syntax.ContinueStmt:
		l.leaveRound(s.Kind)
	case syntax.RevertStmt:
		l.at(s.Span)
		l.Revert()
	case syntax.PlaceholderStmt:
		l.placeholder()
	case syntax.TryStmt:
		l.try(s)
	case syntax.SwitchStmt:
		l.cases(l.eval(s.X), s.List)
	}
}

func (l *lowerer) statements(list []*syntax.Stmt) {
	for _, s := range list {
		l.statement(s)
	}
}

func (l *lowerer) condition(e *syntax.Expr) *ir.Value {
	cond := l.eval(e)
	l.at(e.Span)
	return cond
}

// branch runs both sides of a decision and joins them. Where one side only reverts, the other is required.
func (l *lowerer) branch(cond *ir.Value, then, otherwise func()) {
	var ends [2]*ir.State
	var starts [2]*ir.Block
	var reverts [2]bool
	ends[0], ends[1] = l.Split(cond)
	before := l.escapes()
	for side, run := range [...]func(){then, otherwise} {
		if l.State = ends[side]; l.State == nil {
			continue
		}
		escapes := l.escapes()
		starts[side] = l.Block
		run()
		ends[side], reverts[side] = l.State, l.State == nil && l.escapes() == escapes
	}
	if starts[0] != nil && starts[1] != nil && reverts[0] != reverts[1] {
		starts[0].Required, starts[1].Required = reverts[1], reverts[0]
	}
	l.State = l.Join(ends[:], l.escapes() == before)
}

func (l *lowerer) escapes() int { return l.frame.escapes + l.Halts() }

func (l *lowerer) declaration(s *syntax.Stmt) {
	unit := l.frame.unit
	switch {
	case s.X == nil:
		for _, decl := range s.Vars {
			if decl != nil {
				l.setLocal(unit.Variable(decl), l.initial(unit.Variable(decl)))
			}
		}
	case len(s.Vars) == 1 && s.Vars[0] != nil:
		variable := unit.Variable(s.Vars[0])
		l.setLocal(variable, l.evalFor(s.X, variable))
	default:
		values := l.components(l.eval(s.X), len(s.Vars))
		for i, decl := range s.Vars {
			if decl != nil {
				l.setLocal(unit.Variable(decl), l.heldBy(unit.Variable(decl), values[i]))
			}
		}
	}
}

// components splits a tuple into count values, even where its type is unknown or, as 0.4 allows, of another size.
func (l *lowerer) components(tuple *ir.Value, count int) []*ir.Value {
	values := tuple.Items()
	for len(values) < count {
		values = append(values, l.Unknown(256, tuple))
	}
	return values
}

func (l *lowerer) returnStatement(s *syntax.Stmt) {
	f := l.frame
	switch results := f.function.Results; {
	case s.X == nil:
	case len(results) == 1:
		l.setLocal(results[0], l.evalFor(s.X, results[0]))
	default:
		for i, value := range l.components(l.eval(s.X), len(results))[:len(results)] {
			l.setLocal(results[i], l.heldBy(results[i], value))
		}
	}
	if l.State != nil {
		f.returns = append(f.returns, l.Leave())
		f.escapes++
	}
}

func (l *lowerer) try(s *syntax.Stmt) {
	results, success := l.tryCall(s.X)
	l.at(s.X.Span)
	l.branch(success, func() { l.clause(s.List[0], results) }, func() { l.catches(s.List[1:]) })
}

func (l *lowerer) clause(clause *syntax.Stmt, value *ir.Value) {
	for i, part := range l.components(value, len(clause.Vars))[:len(clause.Vars)] {
		l.setLocal(l.frame.unit.Variable(clause.Vars[i]), part)
	}
	l.statement(clause.Body)
}

func (l *lowerer) catches(clauses []*syntax.Stmt) {
	if len(clauses) > 0 {
		matches := l.True
		if len(clauses) > 1 {
			matches = l.Unknown(1)
		}
		l.branch(matches, func() { l.clause(clauses[0], l.Unknown(256)) }, func() { l.catches(clauses[1:]) })
	}
}

func (l *lowerer) cases(subject *ir.Value, clauses []*syntax.Stmt) {
	if len(clauses) == 0 {
		return
	}
	matches := l.True
	if label := clauses[0].X; label != nil {
		matches = l.Equal(subject, l.condition(label))
	}
	l.branch(matches, func() { l.statement(clauses[0].Body) }, func() { l.cases(subject, clauses[1:]) })
}
