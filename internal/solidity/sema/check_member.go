package sema

import "github.com/assay-scan/assay/internal/solidity/syntax"

// memberOf resolves e, whose left side has the type owner.
func (s *scope) memberOf(owner *Type, e, call *syntax.Expr) Info {
	var symbol Symbol
	ownerRef, skipped := s.unit.info[e.X.ID].Ref, 0
	switch {
	case owner.Kind == Struct:
		symbol = owner.field(e.Text)
	case named(owner).Kind == Enum:
		symbol = owner.Elem.field(e.Text)
	default:
		symbol = s.choose(s.membersOf(owner, ownerRef, e.Text), e, call, 0)
	}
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
		} else if owner.Kind == FixedBytes {
			info.Type = sized(Uint, 8) // its length
		} else if event, ok := ownerRef.(*Function); ok && event.Kind == syntax.Event {
			info.Type = bytes32Type // its selector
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
		return call == nil || symbol.declaredType().Kind == FunctionType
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
	case ContractType:
		return owner.Contract.membersOrNamesakes(name, fromOutside)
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
			return ref.meanings(name)
		case *Builtin:
			if ref.Name == "super" && s.contract != nil {
				return s.contract.members(name, fromSuper)
			}
			return builtinMember(ref.Name, name)
		}
	}
	return nil
}

func (s *scope) staticMembers(t *Type, name string) []Symbol {
	switch t.Kind {
	case ContractType:
		return t.Contract.membersOrNamesakes(name, fromWithin)
	case ValueType:
		return builtinMember("value", name)
	case Bytes:
		return builtinMember("bytes", name)
	case String:
		return builtinMember("string", name)
	}
	return nil
}
