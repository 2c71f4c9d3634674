package sema

import "github.com/assay-scan/assay/internal/solidity/syntax"

// using attaches a library's functions, or one function, to a type.
type using struct {
	target   *Type // nil for every type
	library  *Contract
	function *Function
	name     string
	operator syntax.Token
}

func (s *scope) bindUsings(members *Members, decls *syntax.Members) {
	for _, decl := range decls.Usings {
		var target *Type
		if decl.For != nil {
			target = s.typeOf(decl.For)
		}
		for _, item := range decl.Items {
			attached := using{target: target, name: item.Target.Text, operator: item.Operator}
			switch symbol := s.resolvePath(item.Target).(type) {
			case *Contract:
				attached.library = symbol
			case *Function:
				attached.function = s.functionFor(target, item.Target, symbol)
			default:
				continue
			}
			into := &members.usings
			if decl.Global && target != nil && target.declared != nil {
				into = &target.declared.global
			}
			if len(*into) < mostMeanings {
				*into = append(*into, attached)
			} else {
				s.unit.problem(item.Target.Start, pastLimit("'using' directives", mostMeanings))
			}
		}
	}
}

// functionFor returns the function named by path that takes target: in files joined into one, the first may not.
func (s *scope) functionFor(target *Type, path *syntax.Expr, first *Function) *Function {
	meanings, _ := s.meaningsOfPath(path)
	for _, symbol := range meanings {
		if function, ok := symbol.(*Function); ok && target != nil && len(function.Params) > 0 && identical(target, function.Params[0].Type) {
			s.unit.info[path.ID].Ref = function
			return function
		}
	}
	return first
}

// attached returns the functions that a value of type receiver may call as receiver.name.
func (s *scope) attached(receiver *Type, name string) (found []Symbol) {
	search := func(usings []using) {
		for _, u := range usings {
			if u.target != nil && !identical(u.target, receiver) && (receiver.Kind != Rational || !convertible(receiver, u.target)) &&
				(receiver.Kind != StringLiteral || u.target != stringType) {
				continue
			}
			candidates := []Symbol{u.function}
			if u.library != nil {
				candidates = u.library.names[name]
			} else if u.name != name || u.operator != syntax.EOF {
				continue
			}
			for _, symbol := range candidates {
				if function, ok := symbol.(*Function); ok && len(function.Params) > 0 && len(found) < mostMeanings && acceptsReceiver(function, receiver) {
					found = append(found, function)
				}
			}
		}
	}
	if s.contract != nil {
		// Directives are inherited only before 0.7; later code that compiles has its own, which come first.
		for _, contract := range s.contract.Linearization {
			if search(contract.usings); found != nil && s.unit.Version >= syntax.V(7, 0) {
				break
			}
		}
	}
	search(s.unit.usings)
	search(receiver.globalUsings())
	return found
}

func acceptsReceiver(function *Function, receiver *Type) bool {
	first := function.Params[0].Type
	return convertible(receiver, first) || first.Kind == Address && receiver.Kind == ContractType || // before 0.5
		first.Kind == Int && receiver.Kind == Uint && receiver.Bits < first.Bits // before 0.8.1
}

// operatorFunction returns the function that a user-defined value type binds to an operator, or nil.
func operatorFunction(operand *Type, operator syntax.Token, arity int) *Function {
	for _, u := range operand.globalUsings() {
		if u.operator == operator && u.function != nil && len(u.function.Params) == arity {
			return u.function
		}
	}
	return nil
}
