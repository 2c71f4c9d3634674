package sema

import (
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

func (s *scope) member(e, call *syntax.Expr) Info {
	owner := s.check(e.X)
	own := s.membersOf(owner, s.unit.info[e.X.ID].Ref, e.Text)
	symbol, skipped := s.choose(own, e, call, 0), 0
	if owner.Kind < Meta && !s.takes(symbol, owner, call) {
		if attached := s.choose(s.attached(owner, e.Text), e, call, 1); attached != nil {
			symbol, skipped = attached, 1
		} else if owner.Kind == ContractType && (symbol == nil || s.unit.Version < syntax.V(5, 0)) {
			// Before 0.5 a contract has the members of an address too.
			if builtin := builtinMember("address", e.Text); builtin != nil && (symbol == nil || call != nil && len(call.Args) == 1) {
				symbol = builtin[0]
			}
		}
	}
	info := Info{typeOfSymbol(symbol), symbol}
	switch symbol := symbol.(type) {
	case nil:
		s.memberNotFound(e, owner)
	case *Variable:
		if owner.Kind == ContractType && skipped == 0 {
			info.Type = symbol.Getter()
		}
	case *Builtin:
		if symbol.Name == "type.min" || symbol.Name == "type.max" {
			info.Type = owner.Elem
		}
	}
	return info
}

// takes reports whether a value's own member settles the name, so that no attached function needs to be sought.
func (s *scope) takes(symbol Symbol, owner *Type, call *syntax.Expr) bool {
	switch symbol := symbol.(type) {
	case *Function:
		return call == nil || len(call.Args) == len(symbol.Params)
	case *Variable:
		if owner.Kind == ContractType {
			return call == nil || len(call.Args) == len(symbol.Getter().Parts)
		}
		return call == nil || symbol.Type.Kind == FunctionType
	case *Builtin:
		switch symbol.Name {
		case "address.transfer", "address.send":
			return call == nil || len(call.Args) == 1
		case "array.length", "address.balance":
			return call == nil
		}
		return true
	}
	return false
}

func (s *scope) memberNotFound(e *syntax.Expr, owner *Type) {
	if owner.Kind != Unknown && e.Text != "" { // an unknown owner is already a problem
		s.unit.problem(e.End-int32(len(e.Text)), "member '"+e.Text+"' is not declared")
	}
}

func (s *scope) membersOf(owner *Type, ref Symbol, name string) []Symbol {
	switch owner.Kind {
	case Struct:
		return fieldNamed(owner, name)
	case ContractType:
		return orNamesakes(owner.Contract, func(c *Contract) []Symbol { return externalMembers(c, name) })
	case Address, Rational: // 0.4 takes any number for an address
		return builtinMember("address", name)
	case Array, Bytes, FixedBytes:
		return builtinMember("array", name)
	case FunctionType:
		return builtinMember("function", name)
	case TypeInfo:
		return builtinMember("type", name)
	case Meta:
		return s.staticMembers(owner.Elem, name)
	case Namespace:
		switch ref := ref.(type) {
		case *Unit:
			return ref.names[name]
		case *Builtin:
			if ref.Name == "super" && s.contract != nil {
				return inherited(s.contract.Linearization[1:], name, s.contract)
			}
			return builtinMember(ref.Name, name)
		}
	}
	return nil
}

// orNamesakes turns to other contracts of the same name where one lacks a member: in files joined
// into one, the nearest may not be the one that was imported.
func orNamesakes(contract *Contract, members func(*Contract) []Symbol) []Symbol {
	found := members(contract)
	for _, symbol := range contract.Unit.names[contract.Name.Text] {
		if namesake, ok := symbol.(*Contract); ok && found == nil && namesake != contract {
			found = members(namesake)
		}
	}
	return found
}

func externalMembers(contract *Contract, name string) (found []Symbol) {
	for _, base := range contract.Linearization {
		for _, symbol := range base.names[name] {
			function, isFunction := symbol.(*Function)
			variable, isVariable := symbol.(*Variable)
			if (isFunction && function.IsPublic() || isVariable && variable.Visibility == syntax.Public) && !hiddenBy(found, symbol) {
				found = append(found, symbol)
			}
		}
	}
	return found
}

func (s *scope) staticMembers(t *Type, name string) []Symbol {
	switch t.Kind {
	case ContractType:
		return orNamesakes(t.Contract, func(c *Contract) []Symbol { return inherited(c.Linearization, name, c) })
	case Enum:
		return fieldNamed(t, name)
	case ValueType:
		return builtinMember("value", name)
	case Bytes:
		return builtinMember("bytes", name)
	case String:
		return builtinMember("string", name)
	}
	return nil
}

func fieldNamed(t *Type, name string) []Symbol {
	if i := slices.IndexFunc(t.Fields, func(field *Variable) bool { return field.Name.Text == name }); i >= 0 {
		return []Symbol{t.Fields[i]}
	}
	return nil
}
