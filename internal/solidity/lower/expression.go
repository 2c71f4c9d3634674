package lower

import (
	"math/big"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// eval returns an expression's value: a List for a tuple, and a place for a reference into storage.
func (l *lowerer) eval(e *syntax.Expr) *ir.Value {
	if l.State == nil || e == nil {
		return l.False
	}
	l.work--
	l.spent++
	info := l.info(e)
	switch e.Kind {
	case syntax.IdentExpr, syntax.MemberExpr, syntax.IndexExpr:
		if variable, ok := info.Ref.(*sema.Variable); ok && variable.Local {
			return l.local(variable)
		}
		t := l.target(e)
		l.at(e.Span)
		return l.get(t)
	}
	return l.compute(e, info)
}

// compute evaluates what is not a variable or a part of one.
func (l *lowerer) compute(e *syntax.Expr, info sema.Info) *ir.Value {
	if info.Type.Kind == sema.Rational || e.Kind == syntax.NumberExpr && info.Type.Value != nil {
		return l.number(info.Type.Value)
	}
	switch e.Kind {
	case syntax.IdentExpr, syntax.MemberExpr:
		return l.named(e, info)
	case syntax.StringExpr:
		if l.Assembly {
			return l.leftAligned(e.Bytes())
		}
		return l.Text(e.Bytes())
	case syntax.BoolExpr:
		return l.Bool(e.Text == "true")
	case syntax.UnaryExpr, syntax.PostfixExpr:
		return l.unary(e, info)
	case syntax.BinaryExpr:
		return l.binary(e, info)
	case syntax.AssignExpr:
		return l.assignment(e)
	case syntax.CondExpr:
		return l.conditional(e, info.Type)
	case syntax.CallExpr:
		return l.call(e, nil)
	case syntax.NamedExpr, syntax.OptionsExpr:
		return l.eval(e.X)
	case syntax.SliceExpr:
		return l.Get(l.eval(e.X), l.List(l.evalAll(e.Args)...), 256)
	case syntax.TupleExpr:
		return l.tuple(l.evalAll(e.Args))
	case syntax.ArrayExpr:
		return l.aggregate(l.Apply(ir.Array, l.Int(uint64(len(e.Args)))), l.evalAll(e.Args))
	case syntax.YulIdent:
		return l.yulIdentifier(e, info)
	case syntax.YulCall:
		return l.yulCall(e, info)
	}
	return l.Unknown(256)
}

func (l *lowerer) evalAll(list []*syntax.Expr) []*ir.Value {
	values := make([]*ir.Value, len(list))
	for i, e := range list {
		values[i] = l.eval(e)
	}
	return values
}

// evalCopies is evalAll for values that leave the contract, and so cannot be references.
func (l *lowerer) evalCopies(list []*syntax.Expr) []*ir.Value {
	values := l.evalAll(list)
	for i, e := range list {
		if e != nil && values[i].Ref {
			values[i] = l.copyOut(values[i], l.typeOf(e))
		}
	}
	return values
}

// evalAs evaluates e where a value of another type is expected.
func (l *lowerer) evalAs(e *syntax.Expr, to *sema.Type) *ir.Value {
	value := l.eval(e)
	if to.Kind == sema.FixedBytes && e != nil {
		if from := l.typeOf(e); from.Kind == sema.Rational || from.Kind == sema.StringLiteral {
			return l.convert(value, from, to)
		}
	}
	return value
}

func (l *lowerer) evalFor(e *syntax.Expr, variable *sema.Variable) *ir.Value {
	return l.heldBy(variable, l.evalAs(e, variable.Type))
}

func (l *lowerer) tuple(values []*ir.Value) *ir.Value {
	switch len(values) {
	case 0:
		return l.False
	case 1:
		return values[0]
	}
	return l.List(values...)
}

func (l *lowerer) aggregate(empty *ir.Value, members []*ir.Value) *ir.Value {
	for i, member := range members {
		empty = l.With(empty, l.Int(uint64(i)), member)
	}
	return empty
}

func (l *lowerer) number(value *big.Rat) *ir.Value {
	whole := value.Num()
	if !value.IsInt() {
		whole = new(big.Int).Quo(whole, value.Denom())
	}
	if whole.IsUint64() {
		return l.Int(whole.Uint64())
	}
	var word uint256.Int
	word.SetFromBig(whole)
	return l.Const(&word)
}

func (l *lowerer) leftAligned(content string) *ir.Value {
	var word [32]byte
	copy(word[:], content)
	return l.Const(new(uint256.Int).SetBytes32(word[:]))
}

// named evaluates a name or a member that is not in storage or on the stack.
func (l *lowerer) named(e *syntax.Expr, info sema.Info) *ir.Value {
	switch ref := info.Ref.(type) {
	case *sema.Builtin:
		return l.builtinValue(e, ref.Name)
	case *sema.Function:
		if e.Kind == syntax.MemberExpr && l.typeOf(e.X).Kind == sema.ContractType {
			return l.Unknown(256, l.eval(e.X))
		}
		l.pointedTo = append(l.pointedTo, l.dispatch(e, ref))
		return l.Func(len(l.pointedTo) - 1)
	case *sema.Variable:
		if ref.Mutability == syntax.Constant && ref.Value != nil {
			return l.constant(ref)
		}
		if ref.Type.Kind == sema.Enum && ref.Variable.Type == nil {
			return l.Int(uint64(ref.Index))
		}
	case nil:
		if l.at(e.Span); e.Kind == syntax.IdentExpr {
			l.undeclared(e.Text)
		} else {
			return l.Unknown(256, l.eval(e.X))
		}
	}
	return l.Unknown(256)
}

func (l *lowerer) constant(variable *sema.Variable) *ir.Value {
	if value := l.constants[variable]; value != nil {
		return value
	}
	l.constants[variable] = l.Unknown(256) // ends a cycle
	assembly := l.Assembly
	l.Assembly = false
	l.push(variable.Unit, variable.Contract, nil)
	value := l.evalAs(variable.Value, variable.Type)
	l.pop()
	l.constants[variable], l.Assembly = value, assembly
	return value
}

func (l *lowerer) conditional(e *syntax.Expr, t *sema.Type) *ir.Value {
	cond, yes, no := l.condition(e.X), l.False, l.False
	l.branch(cond, func() { yes = l.evalAs(e.Args[0], t) }, func() { no = l.evalAs(e.Args[1], t) })
	if yes.Ref != no.Ref && cond.Op != ir.Const {
		yes, no = l.copyOut(yes, t), l.copyOut(no, t)
	}
	return l.choose(cond, yes, no)
}

// choose is Select for tuples too.
func (l *lowerer) choose(cond, yes, no *ir.Value) *ir.Value {
	if yes.Op != ir.List || no.Op != ir.List {
		return l.Select(cond, yes, no)
	}
	parts := yes.Items()
	for i, other := range l.components(no, len(parts))[:len(parts)] {
		parts[i] = l.Select(cond, parts[i], other)
	}
	return l.List(parts...)
}
