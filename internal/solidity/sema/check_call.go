package sema

import (
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// call types a call; outer, if not nil, calls its result.
func (s *scope) call(e, outer *syntax.Expr) *Type {
	s.checkAll(e.Args)
	// In the old f.value(v)(args), the outer arguments choose f.
	if setter := e.X; outer != nil && setter.Kind == syntax.MemberExpr && (setter.Text == "value" || setter.Text == "gas") {
		owner := s.checkCallee(setter.X, outer)
		if owner.Kind == FunctionType || owner.Kind == Unknown {
			s.unit.info[setter.ID] = Info{returning(owner), builtinMember("function", setter.Text)[0]}
			return owner
		}
		s.unit.info[setter.ID] = s.memberOf(owner, setter, e)
	} else {
		s.checkCallee(e.X, e)
	}
	callee := s.unit.Info(e.X).Type
	if builtin, ok := s.unit.info[e.X.ID].Ref.(*Builtin); ok {
		if result := s.builtinResult(builtin, e); result != nil {
			return result
		}
	}
	switch callee.Kind {
	case Meta:
		return callee.Elem
	case FunctionType:
		if len(callee.Results) == 2 && callee.Results[1] == bytesType && s.isOldLowLevelCall(e.X) {
			return boolType
		}
		return tupleOf(callee.Results)
	}
	return UnknownType
}

// isOldLowLevelCall reports whether callee is an address's call before 0.5, which returns success alone.
func (s *scope) isOldLowLevelCall(callee *syntax.Expr) bool {
	if s.unit.Version >= syntax.V(5, 0) {
		return false
	}
	t := s.unit.Info(callee).Type
	return t == typeOfSymbol(builtinMember("address", "call")[0])
}

func (s *scope) builtinResult(builtin *Builtin, call *syntax.Expr) *Type {
	receiver, last := UnknownType, UnknownType
	if call.X.X != nil {
		receiver = s.unit.Info(call.X.X).Type
	}
	if len(call.Args) > 0 {
		last = s.unit.Info(call.Args[len(call.Args)-1]).Type
	}
	switch builtin.Name {
	case "type":
		return &Type{Kind: TypeInfo, Elem: named(last)}
	case "abi.decode":
		if last.Kind != Tuple {
			return named(last)
		}
		parts := slices.Clone(last.Parts)
		for i, part := range parts {
			parts[i] = named(part)
		}
		return tupleOf(parts)
	case "array.push":
		if len(call.Args) == 0 && receiver.Elem != nil {
			return receiver.Elem
		}
		if s.unit.Version >= syntax.V(6, 0) {
			return voidType
		}
		return Uint256 // the new length
	case "value.wrap":
		return named(receiver)
	case "value.unwrap":
		return named(receiver).Underlying()
	case "function.value", "function.gas":
		return receiver
	}
	return nil
}

// named returns the type that an expression of type meta names.
func named(meta *Type) *Type {
	if meta.Kind != Meta {
		return UnknownType
	}
	return meta.Elem
}

// choose picks one meaning of the name used at e. The first skipped parameters are not among call's arguments.
func (s *scope) choose(meanings []Symbol, e, call *syntax.Expr, skipped int) Symbol {
	if len(meanings) == 1 {
		return meanings[0]
	}
	best, bestFit := s.nearest(meanings, e.Start), 0
	for _, symbol := range meanings {
		if variable, isVariable := symbol.(*Variable); isVariable && call == nil {
			return variable
		}
		if function, ok := symbol.(*Function); ok && call != nil {
			if fit := s.fit(function, call.Args, skipped); fit > bestFit {
				best, bestFit = function, fit
			}
		}
	}
	return best
}

// fit is 0 if the number of arguments is wrong, and grows with each that converts and more with each that matches.
func (s *scope) fit(function *Function, args []*syntax.Expr, skipped int) int {
	params := function.Params[min(skipped, len(function.Params)):]
	if len(params) != len(args) {
		return 0
	}
	fit := 1
	for i, arg := range InOrder(args, params) {
		if arg == nil {
			return 1
		}
		switch from, to := s.unit.Info(arg).Type, params[i].Type; {
		case identical(from, to):
			fit += len(args) + 2
		case convertible(from, to):
			fit += len(args) + 1
		}
	}
	return fit
}

// InOrder returns a call's arguments in the order of params, sorting those that are given by name.
// A parameter that no argument names gets nil.
func InOrder(args []*syntax.Expr, params []*Variable) []*syntax.Expr {
	if len(args) == 0 || args[0].Kind != syntax.NamedExpr {
		return args
	}
	ordered := make([]*syntax.Expr, len(params))
	byName := map[string]*syntax.Expr{}
	for _, arg := range args {
		byName[arg.Text] = arg.X
	}
	for i, param := range params {
		ordered[i] = byName[param.Name.Text]
	}
	return ordered
}
