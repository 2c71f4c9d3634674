package sema

import "github.com/assay-scan/assay/internal/solidity/syntax"

// check resolves an expression and returns its type.
func (s *scope) check(e *syntax.Expr) *Type { return s.checkCallee(e, nil) }

func (s *scope) checkAll(list []*syntax.Expr) {
	for _, e := range list {
		if e != nil {
			s.check(e)
		}
	}
}

// checkCallee is check for an expression that call, if not nil, calls: its arguments choose among overloads.
func (s *scope) checkCallee(e, call *syntax.Expr) *Type {
	var info Info
	switch e.Kind {
	case syntax.IdentExpr:
		info = s.identifier(e, call)
	case syntax.MemberExpr:
		info = s.memberOf(s.check(e.X), e, call)
	case syntax.CallExpr:
		info.Type = s.call(e, call)
	case syntax.OptionsExpr:
		s.checkAll(e.Args)
		info.Type = s.checkCallee(e.X, call)
	case syntax.BinaryExpr:
		info = s.binary(e)
	case syntax.UnaryExpr, syntax.PostfixExpr:
		info = s.unary(e)
	default:
		info.Type = s.plain(e)
	}
	s.unit.info[e.ID] = info
	return info.Type
}

// plain types the expressions that refer to no declaration.
func (s *scope) plain(e *syntax.Expr) *Type {
	switch e.Kind {
	case syntax.NumberExpr:
		return numberType(e)
	case syntax.StringExpr:
		return literalType
	case syntax.BoolExpr:
		return boolType
	case syntax.NamedExpr:
		return s.check(e.X)
	case syntax.AssignExpr:
		s.check(e.Y)
		if target := s.check(e.X); target.Kind != Tuple {
			return target
		}
		return voidType
	case syntax.CondExpr:
		s.check(e.X)
		return CommonType(s.check(e.Args[0]), s.check(e.Args[1]))
	case syntax.IndexExpr:
		return s.index(e)
	case syntax.SliceExpr:
		s.checkAll(e.Args)
		return s.check(e.X)
	case syntax.TupleExpr:
		if len(e.Args) == 1 && e.Args[0] != nil {
			return s.check(e.Args[0])
		}
		s.checkAll(e.Args)
		return tupleOf(s.typesOf(e.Args))
	case syntax.ArrayExpr:
		s.checkAll(e.Args)
		element := UnknownType
		for i, arg := range e.Args {
			if t := s.unit.Info(arg).Type; i == 0 {
				element = mobile(t)
			} else {
				element = CommonType(element, t)
			}
		}
		return &Type{Kind: Array, Elem: element, Length: int64(len(e.Args))}
	case syntax.NewExpr:
		return returning(s.typeOf(e.X))
	case syntax.ElementaryType:
		return metaOf(elementary(e.Text))
	}
	return UnknownType
}

var metaAddress, metaUint256 = &Type{Kind: Meta, Elem: addressType}, &Type{Kind: Meta, Elem: Uint256}

func metaOf(t *Type) *Type {
	switch t {
	case addressType:
		return metaAddress
	case Uint256:
		return metaUint256
	}
	return &Type{Kind: Meta, Elem: t}
}

func (s *scope) typesOf(list []*syntax.Expr) []*Type {
	types := make([]*Type, len(list))
	for i, e := range list {
		if types[i] = UnknownType; e != nil {
			types[i] = s.unit.Info(e).Type
		}
	}
	return types
}

func (s *scope) identifier(e, call *syntax.Expr) Info {
	symbol := s.choose(s.lookup(e.Text), e, call, 0)
	if builtin, ok := symbol.(*Builtin); ok && builtin.Name == "this" && s.contract != nil {
		return Info{s.contract.Type, symbol}
	}
	if symbol == nil {
		s.notFound(e)
	}
	return Info{typeOfSymbol(symbol), symbol}
}

func typeOfSymbol(symbol Symbol) *Type {
	switch symbol := symbol.(type) {
	case *Variable:
		return symbol.declaredType()
	case *Function:
		return &symbol.typ
	case *Contract:
		return metaOf(symbol.Type)
	case *Type:
		return metaOf(symbol)
	case *Builtin:
		return symbol.Type
	case *Unit:
		return namespaceType
	}
	return UnknownType
}

func (s *scope) index(e *syntax.Expr) *Type {
	base := s.check(e.X)
	if base.Kind == Meta {
		return metaOf(s.arrayOf(base.Elem, e.Y))
	}
	if e.Y != nil {
		s.check(e.Y)
	}
	switch {
	case base.Kind == FixedBytes:
		return sized(FixedBytes, 8)
	case base.IsReference() && base.Elem != nil:
		return base.Elem
	}
	return UnknownType
}

func (s *scope) unary(e *syntax.Expr) Info {
	operand := s.check(e.X)
	if function := operatorFunction(operand, e.Op, 1); function != nil {
		return Info{tupleOf(function.typ.Results), function}
	}
	switch {
	case e.Op == syntax.Delete:
		return Info{Type: voidType}
	case e.Op == syntax.Not:
		return Info{Type: boolType}
	case operand.Kind == Rational:
		return Info{Type: rational(foldUnary(e.Op, operand.Value))}
	}
	return Info{Type: operand}
}

func (s *scope) binary(e *syntax.Expr) Info {
	left, right := s.check(e.X), s.check(e.Y)
	if function := operatorFunction(left, e.Op, 2); function != nil {
		return Info{tupleOf(function.typ.Results), function}
	}
	switch {
	case e.Op.IsComparison(), e.Op == syntax.AndAnd, e.Op == syntax.OrOr:
		return Info{Type: boolType}
	case left.Kind == Rational && right.Kind == Rational:
		return Info{Type: rational(fold(e.Op, left.Value, right.Value))}
	case e.Op != syntax.Pow && e.Op != syntax.Shl && e.Op != syntax.Shr:
		return Info{Type: CommonType(left, right)}
	// 0.6 gave a power the type of its base, and 0.7 widened a literal on the left of a power or a shift.
	case e.Op == syntax.Pow && s.unit.Newest < syntax.V(6, 0), left.Kind == Rational && s.unit.Newest < syntax.V(7, 0):
		return Info{Type: CommonType(left, right)}
	case left.Kind == Rational && left.Value.Sign() < 0:
		return Info{Type: sized(Int, 256)}
	case left.Kind == Rational:
		return Info{Type: Uint256}
	}
	return Info{Type: left}
}
