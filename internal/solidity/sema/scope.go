package sema

import (
	"math"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// scope resolves the names at one place in a file.
type scope struct {
	unit     *Unit
	contract *Contract
	function *Function
	locals   []local // innermost last
	// innermost holds 1 + the place in locals of each name, once there are many.
	innermost map[string]int
	excluded  Symbol // a contract is never its own base, though a base may share its name
}

type local struct {
	name     string
	meanings [1]Symbol
	shadows  int // what innermost held for the name before
}

func (s *scope) bind(name string, symbol Symbol) {
	s.locals = append(s.locals, local{name: name, meanings: [1]Symbol{symbol}})
	from := len(s.locals) - 1
	if s.innermost == nil {
		if len(s.locals) <= 4*few {
			return
		}
		s.innermost, from = map[string]int{}, 0
	}
	for i := from; i < len(s.locals); i++ {
		bound := &s.locals[i]
		bound.shadows, s.innermost[bound.name] = s.innermost[bound.name], i+1
	}
}

// unbind drops all but the first count locals.
func (s *scope) unbind(count int) {
	for i := len(s.locals) - 1; i >= count && s.innermost != nil; i-- {
		s.innermost[s.locals[i].name] = s.locals[i].shadows
	}
	clear(s.locals[count:]) // a pooled scope must not keep a program alive
	s.locals = s.locals[:count]
}

func (s *scope) local(name string) []Symbol {
	last := len(s.locals)
	if s.innermost != nil {
		last = s.innermost[name]
	}
	for i := last - 1; i >= 0; i-- {
		if s.locals[i].name == name {
			return s.locals[i].meanings[:]
		}
	}
	return nil
}

// lookup returns the meanings of a name; there are several for an overloaded function.
func (s *scope) lookup(name string) []Symbol {
	if meanings := s.local(name); meanings != nil {
		return meanings
	}
	if s.contract != nil {
		if meanings := s.contract.members(name, byPlainName); meanings != nil {
			return meanings
		}
	}
	if meanings := s.unit.meanings(name); meanings != nil {
		return meanings
	}
	return globals[name]
}

// nearest chooses among namesakes, which files joined into one often have: a contract that extends
// its namesake, or else the last declared before the use.
func (s *scope) nearest(meanings []Symbol, use int32) (best Symbol) {
	bestRank := -1
	for _, symbol := range meanings {
		if rank := s.rank(symbol, use); symbol != s.excluded && (rank > bestRank || rank == bestRank && rank > 1) {
			best, bestRank = symbol, rank
		}
	}
	return best
}

func (s *scope) rank(symbol Symbol, use int32) int {
	switch symbol := symbol.(type) {
	case *Contract:
		switch {
		case symbol.linearizing: // as a base, it would close a cycle
			return 0
		case symbol.Unit != s.unit:
		case len(symbol.Bases) == 1 && symbol.Bases[0].Target.Text == symbol.Name.Text:
			return 3
		case symbol.Start < use:
			return 2
		}
	case *Type:
		if symbol.declared.unit == s.unit && symbol.Contract == nil && symbol.Decl.Start < use {
			return 2
		}
	}
	return 1
}

// resolvePath resolves a name, perhaps qualified, that must be a type, a contract, a modifier or a function.
func (s *scope) resolvePath(e *syntax.Expr) Symbol {
	meanings, ownerFound := s.meaningsOfPath(e)
	symbol := s.nearest(meanings, e.Start)
	if symbol == nil && ownerFound {
		s.notFound(e)
	}
	s.unit.info[e.ID].Ref = symbol
	return symbol
}

func (s *scope) meaningsOfPath(e *syntax.Expr) (meanings []Symbol, ownerFound bool) {
	switch e.Kind {
	case syntax.IdentExpr:
		// In "Token Token;" and "IERC20 IERC20;" the variable does not hide its own type.
		if meanings = s.lookup(e.Text); len(meanings) > 0 {
			if _, isVariable := meanings[0].(*Variable); isVariable {
				meanings = s.unit.meanings(e.Text)
			}
		}
		return meanings, true
	case syntax.MemberExpr:
		owner := s.resolvePath(e.X)
		switch owner := owner.(type) {
		case *Unit:
			meanings = owner.meanings(e.Text)
		case *Contract:
			if meanings = owner.names[e.Text]; meanings == nil && owner.Linearization != nil {
				meanings = owner.membersOrNamesakes(e.Text, fromWithin)
			}
		}
		return meanings, owner != nil
	}
	return nil, false
}

func (s *scope) notFound(e *syntax.Expr) {
	if e.Text != "" {
		s.unit.problem(e.Start, "'"+e.Text+"' is not declared")
	}
}

// typeOf resolves a type name.
func (s *scope) typeOf(e *syntax.Expr) *Type {
	t := UnknownType
	switch e.Kind {
	case syntax.ElementaryType:
		return elementary(e.Text)
	case syntax.MappingType:
		t = &Type{Kind: Mapping, Key: s.typeOf(e.X), Elem: s.typeOf(e.Y)}
	case syntax.IndexExpr:
		t = s.arrayOf(s.typeOf(e.X), e.Y)
	case syntax.FunctionType:
		t = &Type{Kind: FunctionType, External: e.Text != ""}
		for _, param := range e.X.Args {
			t.Parts = append(t.Parts, s.typeOf(param))
		}
		for _, result := range e.Y.Args {
			t.Results = append(t.Results, s.typeOf(result))
		}
	default:
		switch symbol := s.resolvePath(e).(type) {
		case *Contract:
			t = symbol.Type
		case *Type:
			t = symbol
		}
	}
	return t
}

func (s *scope) arrayOf(element *Type, length *syntax.Expr) *Type {
	array := &Type{Kind: Array, Elem: element, Length: Dynamic}
	if length != nil {
		s.check(length)
		array.Length = 1
		switch value := s.unit.constant(length, 0); {
		case value == nil || value.Sign() < 0:
			s.unit.problem(length.Start, "the length of this array could not be worked out")
		case value.Num().IsInt64():
			array.Length = value.Num().Int64()
		default:
			array.Length, array.Value = math.MaxInt64, value
		}
	}
	return array
}
