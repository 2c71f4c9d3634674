package sema

import (
	"sync"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// Resolve resolves the function's modifiers and body, once. It is safe for concurrent use.
func (f *Function) Resolve() {
	f.resolve.Do(func() {
		if f.Body == nil && f.Modifiers == nil {
			return
		}
		s, _ := scopes.Get().(*scope)
		s.unit, s.contract, s.function = f.Unit, f.Contract, f
		for _, modifier := range f.Modifiers {
			s.resolvePath(modifier.Target)
		}
		s.bindSignature(f)
		if f.Unit.Version < syntax.V(5, 0) {
			s.hoist(f.Body)
		}
		for _, modifier := range f.Modifiers {
			s.checkAll(modifier.Args)
		}
		s.statement(f.Body)
		s.unbind(0)
		*s = scope{locals: s.locals}
		scopes.Put(s)
	})
}

var scopes = sync.Pool{New: func() any { return new(scope) }}

func (s *scope) bindSignature(f *Function) {
	for _, list := range [...][]*Variable{f.Params, f.Results} {
		for _, variable := range list {
			s.bind(variable.Name.Text, variable)
		}
	}
}

// hoist makes each local visible throughout its function, as it is before 0.5.
func (s *scope) hoist(stmt *syntax.Stmt) {
	if stmt == nil || stmt.Kind == syntax.AssemblyStmt {
		return
	}
	s.declareAll(stmt.Vars)
	for _, child := range stmt.List {
		s.hoist(child)
	}
	s.hoist(stmt.Body)
	s.hoist(stmt.Else)
}

func (s *scope) declareAll(decls []*syntax.Variable) {
	for _, decl := range decls {
		if decl == nil {
			continue
		}
		variable := s.unit.Variable(decl)
		if !variable.Local {
			s.newLocal(decl, s.function.LocalCount)
			s.function.LocalCount++
			// Before 0.5 a local array or struct with no location points into storage.
			variable.Pointer = variable.Pointer || decl.Location == syntax.DefaultLocation && variable.Type.IsReference()
		}
		s.bind(decl.Name.Text, variable)
	}
}

func (s *scope) statement(stmt *syntax.Stmt) {
	if stmt == nil {
		return
	}
	mark := len(s.locals)
	switch stmt.Kind {
	case syntax.DeclStmt:
		s.declaration(stmt)
		return // its names outlive it
	case syntax.AssemblyStmt:
		s.yulStatement(stmt)
	default:
		s.declareAll(stmt.Vars)
		for _, child := range stmt.List {
			s.statement(child)
		}
		if stmt.X != nil {
			s.check(stmt.X)
		}
		s.statement(stmt.Body)
		s.statement(stmt.Else)
	}
	s.unbind(mark)
}

func (s *scope) declaration(stmt *syntax.Stmt) {
	value := UnknownType
	if stmt.X != nil {
		value = s.check(stmt.X)
	}
	s.declareAll(stmt.Vars)
	for i, decl := range stmt.Vars {
		if decl == nil || decl.Type != nil {
			continue
		}
		inferred := value
		if value.Kind == Tuple {
			if stmt.Vars[0] == nil && stmt.Vars[len(stmt.Vars)-1] != nil { // a leading gap takes all the surplus
				i += max(len(value.Parts)-len(stmt.Vars), 0)
			}
			if inferred = UnknownType; i < len(value.Parts) {
				inferred = value.Parts[i]
			}
		}
		variable := s.unit.Variable(decl)
		variable.Type, variable.Pointer = mobile(inferred), inferred.IsReference()
	}
}
