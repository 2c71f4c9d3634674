package sema

import (
	"strings"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

func (s *scope) yulStatement(stmt *syntax.Stmt) {
	if stmt == nil {
		return
	}
	mark := len(s.locals)
	switch stmt.Kind {
	case syntax.DeclStmt:
		stmt.X.Walk(s.yulExpr)
		s.declareAll(stmt.Vars)
		return
	case syntax.YulFunctionStmt:
		return // resolved with the block that declares it
	}
	functions := s.declareYulFunctions(stmt.List)
	for _, function := range functions {
		outer, mark := s.function, len(s.locals)
		s.function = function
		s.bindSignature(function)
		s.yulStatement(function.Body)
		s.function = outer
		s.unbind(mark)
	}
	for _, child := range stmt.List {
		s.yulStatement(child)
	}
	stmt.X.Walk(s.yulExpr)
	s.yulStatement(stmt.Body)
	s.yulStatement(stmt.Else)
	s.unbind(mark)
}

// declareYulFunctions binds a block's functions, which are visible in all of it.
func (s *scope) declareYulFunctions(block []*syntax.Stmt) (functions []*Function) {
	for _, stmt := range block {
		if stmt.Kind == syntax.YulFunctionStmt {
			function := &Function{Function: stmt.Func, Unit: s.unit, Contract: s.contract}
			function.resolve.Do(func() {}) // its caller resolves it, in the scope of the block
			s.typeSignature(function)
			s.bind(function.Name.Text, function)
			functions = append(functions, function)
		}
	}
	return functions
}

// yulExpr leaves a call with no Ref where it is an instruction.
func (s *scope) yulExpr(e *syntax.Expr) {
	info := &s.unit.info[e.ID]
	info.Type = Uint256
	switch e.Kind {
	case syntax.NumberExpr:
		info.Type = numberType(e)
	case syntax.YulCall:
		if function, ok := s.choose(s.local(e.Text), e, nil, 0).(*Function); ok {
			info.Ref = function
		}
	case syntax.YulIdent:
		base, _, _ := strings.Cut(e.Text, ".")
		for _, name := range [...]string{e.Text, base, strings.TrimSuffix(base, "_slot"), strings.TrimSuffix(base, "_offset")} {
			if variable, ok := s.choose(s.lookup(name), e, nil, 0).(*Variable); ok {
				info.Ref = variable
				return
			}
		}
		// What is left is an instruction without parentheses, or a label, as before 0.5.
	}
}
