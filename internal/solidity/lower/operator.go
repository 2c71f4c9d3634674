package lower

import (
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var opcodes = [...]ir.Opcode{
	syntax.Add: ir.Add, syntax.Sub: ir.Sub, syntax.Mul: ir.Mul, syntax.Div: ir.Div, syntax.Mod: ir.Mod, syntax.Pow: ir.Exp,
	syntax.Shl: ir.Shl, syntax.Shr: ir.Shr, syntax.BitAnd: ir.BitAnd, syntax.BitOr: ir.BitOr, syntax.BitXor: ir.BitXor,
}

func (l *lowerer) arithmeticOf(t *sema.Type) ir.Arithmetic {
	how := ir.Arithmetic{Bits: 256, Signed: t.Kind == sema.Int, Checked: l.checked && !l.frame.unchecked}
	if t.IsInteger() {
		how.Bits = t.Bits
	}
	return how
}

func (l *lowerer) arithmetic(operator syntax.Token, x, y *ir.Value, t *sema.Type) *ir.Value {
	return l.operate(opcodes[operator], x, y, l.arithmeticOf(t))
}

// operate records only the operations that can lose something at run time.
func (l *lowerer) operate(op ir.Opcode, x, y *ir.Value, how ir.Arithmetic) *ir.Value {
	switch {
	case op <= ir.Exp && (x.Op != ir.Const || y.Op != ir.Const):
		return l.Compute(op, x, y, how)
	case how.Signed:
		return l.SignedBinary(op, x, y)
	}
	return l.Binary(op, x, y)
}

func (l *lowerer) unary(e *syntax.Expr, info sema.Info) *ir.Value {
	if function, ok := info.Ref.(*sema.Function); ok {
		return l.userOperator(e, function, l.eval(e.X))
	}
	switch e.Op {
	case syntax.Inc, syntax.Dec:
		return l.step(e)
	case syntax.Delete:
		operand := l.target(e.X)
		l.at(e.Span)
		l.set(operand, l.False)
		return l.False
	}
	x := l.eval(e.X)
	switch l.at(e.Span); e.Op {
	case syntax.Not:
		return l.Not(x)
	case syntax.BitNot:
		return l.Narrow(l.BitNot(x), bitsOf(info.Type))
	case syntax.Sub:
		return l.arithmetic(syntax.Sub, l.False, x, info.Type)
	}
	return x
}

func (l *lowerer) step(e *syntax.Expr) *ir.Value {
	operand, operator := l.target(e.X), syntax.Add
	if l.at(e.Span); e.Op == syntax.Dec {
		operator = syntax.Sub
	}
	before := l.get(operand)
	after := l.arithmetic(operator, before, l.True, operand.t)
	if l.set(operand, after); e.Kind == syntax.PostfixExpr {
		return before
	}
	return after
}

func (l *lowerer) userOperator(e *syntax.Expr, function *sema.Function, operands ...*ir.Value) *ir.Value {
	l.at(e.Span)
	return l.tuple(l.expand(function, operands, nil))
}

func (l *lowerer) binary(e *syntax.Expr, info sema.Info) *ir.Value {
	if function, ok := info.Ref.(*sema.Function); ok {
		return l.userOperator(e, function, l.eval(e.X), l.eval(e.Y))
	}
	if e.Op == syntax.AndAnd || e.Op == syntax.OrOr {
		return l.shortCircuit(e)
	}
	if e.Op.IsComparison() {
		t := sema.CommonType(l.typeOf(e.X), l.typeOf(e.Y))
		return l.compare(e.Op, l.evalAs(e.X, t), l.evalAs(e.Y, t), t.Kind == sema.Int)
	}
	rightType := info.Type
	if e.Op == syntax.Shl || e.Op == syntax.Shr {
		rightType = sema.Uint256
	}
	x, y := l.evalAs(e.X, info.Type), l.evalAs(e.Y, rightType)
	l.at(e.Span)
	return l.arithmetic(e.Op, x, y, info.Type)
}

func (l *lowerer) compare(operator syntax.Token, x, y *ir.Value, signed bool) *ir.Value {
	if operator == syntax.Greater || operator == syntax.LessEq {
		x, y = y, x
	}
	var holds *ir.Value
	switch {
	case operator == syntax.Eq || operator == syntax.NotEq:
		if holds = l.Equal(x, y); x == y && x.Any&ir.FromStorage != 0 {
			// The test folds away, but a call in between may have changed the variable: counter locks rely on that.
			test := l.Record(ir.Compute, holds)
			test.Opcode, test.X, test.Y = ir.Equal, x, y
		}
	case signed:
		holds = l.SignedLess(x, y)
	default:
		holds = l.Less(x, y)
	}
	if operator == syntax.NotEq || operator == syntax.LessEq || operator == syntax.GreaterEq {
		return l.Not(holds)
	}
	return holds
}

// shortCircuit branches only where the right side does something that its left side may guard.
func (l *lowerer) shortCircuit(e *syntax.Expr) *ir.Value {
	left, right := l.condition(e.X), l.False
	needed := left
	if e.Op == syntax.OrOr {
		needed = l.Not(left)
	}
	if l.onlyReads(e.Y) && !needed.IsZero() {
		right = l.eval(e.Y)
	} else {
		l.branch(needed, func() { right = l.eval(e.Y) }, func() {})
	}
	if e.Op == syntax.OrOr {
		return l.Or(left, right)
	}
	return l.And(left, right)
}

func (l *lowerer) onlyReads(e *syntax.Expr) bool {
	if e == nil {
		return true
	}
	switch e.Kind {
	case syntax.IdentExpr, syntax.NumberExpr, syntax.BoolExpr, syntax.StringExpr:
		return true
	case syntax.MemberExpr, syntax.IndexExpr:
		return l.onlyReads(e.X) && l.onlyReads(e.Y)
	case syntax.UnaryExpr, syntax.BinaryExpr:
		logical := e.Op == syntax.Not || e.Op == syntax.AndAnd || e.Op == syntax.OrOr || e.Op.IsComparison()
		return logical && l.info(e).Ref == nil && l.onlyReads(e.X) && l.onlyReads(e.Y)
	case syntax.TupleExpr:
		return len(e.Args) == 1 && l.onlyReads(e.Args[0])
	case syntax.CallExpr:
		return e.X.Kind == syntax.ElementaryType && len(e.Args) == 1 && l.onlyReads(e.Args[0])
	}
	return false
}

// convert follows "Explicit Conversions" in the language reference. A bytesN stands at the high end of its word.
func (l *lowerer) convert(value *ir.Value, from, to *sema.Type) *ir.Value {
	switch {
	case to.Kind == sema.FixedBytes && value.Op == ir.Text:
		return l.leftAligned(l.TextOf(value))
	case to.Kind == sema.FixedBytes && from.Kind == sema.FixedBytes:
		if gap := l.Int(uint64(256 - to.Bits)); value.Op == ir.Const {
			return l.Binary(ir.Shl, l.Binary(ir.Shr, value, gap), gap)
		}
	case to.Kind == sema.FixedBytes && !from.IsReference():
		return l.Binary(ir.Shl, value, l.Int(uint64(256-to.Bits)))
	case to.Kind == sema.FixedBytes:
		return l.Get(l.copyOut(value, from), l.False, 256)
	case from.Kind == sema.FixedBytes && !to.IsReference():
		return l.Narrow(l.Binary(ir.Shr, value, l.Int(uint64(256-from.Bits))), bitsOf(to))
	case to.IsInteger() && from.IsInteger() && to.Bits < from.Bits && value.Op != ir.Const:
		return l.Compute(ir.Narrow, value, nil, ir.Arithmetic{Bits: to.Bits, Signed: to.Kind == sema.Int})
	case !to.IsReference():
		return l.Narrow(value, bitsOf(to))
	}
	return value
}
