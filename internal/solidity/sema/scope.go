package sema

import (
	"math"
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// scope resolves the names at one place in a file.
type scope struct {
	unit     *Unit
	contract *Contract
	function *Function
	locals   []local // innermost last
	excluded Symbol  // a contract is never its own base, though a base may share its name
}

type local struct {
	name     string
	meanings [1]Symbol
}

func (s *scope) bind(name string, symbol Symbol) {
	s.locals = append(s.locals, local{name, [1]Symbol{symbol}})
}

// lookup returns the meanings of a name; there are several for an overloaded function.
func (s *scope) lookup(name string) []Symbol {
	for i := len(s.locals) - 1; i >= 0; i-- {
		if s.locals[i].name == name {
			return s.locals[i].meanings[:]
		}
	}
	if s.contract != nil {
		if meanings := inherited(s.contract.Linearization, name, s.contract); meanings != nil {
			return meanings
		}
	}
	if meanings := s.unit.names[name]; meanings != nil {
		return meanings
	}
	return globals[name]
}

// inherited gathers the members of one name along a linearization, less those overridden or private to others.
func inherited(order []*Contract, name string, viewer *Contract) (found []Symbol) {
	for _, contract := range order {
		meanings := contract.names[name]
		if found == nil && len(meanings) == 1 && (contract == viewer || !isPrivate(meanings[0])) {
			if found = meanings; !overloadable(meanings[0]) {
				return found
			}
			continue
		}
		for _, symbol := range meanings {
			if (contract == viewer || !isPrivate(symbol)) && !hiddenBy(found, symbol) {
				found = append(slices.Clip(found), symbol)
			}
		}
	}
	return found
}

func overloadable(symbol Symbol) bool {
	variable, isVariable := symbol.(*Variable)
	_, isFunction := symbol.(*Function)
	return isFunction || isVariable && variable.Unit.Version < syntax.V(5, 0)
}

func isPrivate(symbol Symbol) bool {
	switch symbol := symbol.(type) {
	case *Function:
		return symbol.Visibility == syntax.Private
	case *Variable:
		return symbol.Visibility == syntax.Private
	}
	return false
}

func hiddenBy(found []Symbol, symbol Symbol) bool {
	function, isFunction := symbol.(*Function)
	return slices.ContainsFunc(found, func(nearer Symbol) bool {
		other, ok := nearer.(*Function)
		return ok == isFunction && (!ok || other.overrides(function))
	})
}

// nearest chooses among namesakes, which files joined into one often have: the last declared before the use.
func (s *scope) nearest(meanings []Symbol, use int32) (best Symbol) {
	for _, symbol := range meanings {
		contract, isContract := symbol.(*Contract)
		if symbol != s.excluded && (best == nil || isContract && contract.Unit == s.unit && contract.Start < use) {
			best = symbol
		}
	}
	return best
}

// resolvePath resolves a name, perhaps qualified, that must be a type, a contract, a modifier or a function.
func (s *scope) resolvePath(e *syntax.Expr) Symbol {
	var meanings []Symbol
	switch e.Kind {
	case syntax.IdentExpr:
		meanings = s.lookup(e.Text)
		// In "Token Token;" and "IERC20 IERC20;" the variable does not hide its own type.
		if len(meanings) > 0 {
			if _, isVariable := meanings[0].(*Variable); isVariable {
				meanings = s.unit.names[e.Text]
			}
		}
	case syntax.MemberExpr:
		switch owner := s.resolvePath(e.X).(type) {
		case *Unit:
			meanings = owner.names[e.Text]
		case *Contract:
			if meanings = owner.names[e.Text]; meanings == nil {
				meanings = inherited(owner.Linearization, e.Text, owner)
			}
		case nil:
			return nil
		}
	default:
		return nil
	}
	symbol := s.nearest(meanings, e.Start)
	if symbol == nil {
		s.notFound(e)
	}
	s.unit.info[e.ID].Ref = symbol
	return symbol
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
		if value := s.unit.constant(length, 0); value != nil && value.Sign() > 0 {
			if array.Length = math.MaxInt64; value.Num().IsInt64() {
				array.Length = value.Num().Int64()
			}
		}
	}
	return array
}
