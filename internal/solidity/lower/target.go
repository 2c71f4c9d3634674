package lower

import (
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// target is something that can be read and assigned, with its subexpressions already evaluated.
// Structs and arrays in memory are values, so assigning to a member replaces the whole.
type target struct {
	t     *sema.Type
	place *ir.Value      // in storage
	local *sema.Variable // on the stack
	outer *target        // or member key of this, in memory
	key   *ir.Value
	value *ir.Value // where it is only a value
}

func (l *lowerer) target(e *syntax.Expr) target {
	e = e.Unparen()
	info := l.info(e)
	variable, _ := info.Ref.(*sema.Variable)
	switch {
	case variable != nil && variable.Local:
		return target{t: info.Type, local: variable}
	case variable != nil && l.places[variable] != nil && info.Type == variable.Type:
		return target{t: info.Type, place: l.places[variable]}
	case variable != nil && e.Kind == syntax.MemberExpr && l.typeOf(e.X).Kind == sema.Struct:
		outer := l.target(e.X)
		whole := l.get(outer)
		if whole.Ref {
			return target{t: info.Type, place: l.field(whole, outer.t, variable)}
		}
		return memberOf(outer, l.Int(uint64(variable.Index)), info.Type)
	case e.Kind == syntax.IndexExpr && e.Y != nil:
		return l.indexTarget(e, info.Type)
	case e.Kind == syntax.MemberExpr && isBuiltin(info.Ref, "array.length"):
		return l.lengthTarget(e)
	case e.Kind == syntax.CallExpr && len(e.Args) == 0 && isBuiltin(l.info(e.X).Ref, "array.push"):
		if array := l.eval(e.X.X); array.Ref {
			l.at(e.Span)
			place, _ := l.appendTo(array, l.typeOf(e.X.X), nil)
			return target{t: info.Type, place: place}
		}
		return target{t: info.Type, value: l.False}
	}
	return target{t: info.Type, value: l.compute(e, info)}
}

func isBuiltin(symbol sema.Symbol, name string) bool {
	builtin, ok := symbol.(*sema.Builtin)
	return ok && builtin.Name == name
}

func memberOf(outer target, key *ir.Value, t *sema.Type) target {
	return target{t: t, outer: &outer, key: key}
}

func (l *lowerer) indexTarget(e *syntax.Expr, t *sema.Type) target {
	outer := l.target(e.X)
	l.at(e.X.Span)
	whole, keyType := l.get(outer), sema.Uint256
	if outer.t.Kind == sema.Mapping {
		keyType = outer.t.Key
	}
	key := l.evalAs(e.Y, keyType)
	if keyType.IsReference() {
		key = l.copyOut(key, keyType)
	}
	switch {
	case whole.Ref && outer.t.IsReference():
		return target{t: t, place: l.element(whole, key, t)}
	case outer.t.IsReference():
		return memberOf(outer, key, t)
	}
	return target{t: t, value: l.Get(whole, key, 256)}
}

func (l *lowerer) lengthTarget(e *syntax.Expr) target {
	array, t := l.eval(e.X), l.typeOf(e.X)
	switch {
	case t.Kind == sema.FixedBytes:
		array = l.Int(uint64(t.Bits / 8))
	case t.Length != sema.Dynamic:
		array = l.Int(uint64(t.Length))
	case array.Ref:
		return target{t: sema.Uint256, place: l.Length(array)}
	case array.Op == ir.Get && array.X.Op == ir.CodeSize: // address.code
		array = array.X
	default:
		array = l.lengthOf(array)
	}
	return target{t: sema.Uint256, value: array}
}

// get returns a target's value or, for a struct, an array or a mapping in storage, its place.
func (l *lowerer) get(t target) *ir.Value {
	switch {
	case t.local != nil:
		return l.local(t.local)
	case t.place != nil && t.t.IsReference():
		return t.place
	case t.place != nil:
		return l.Read(t.place)
	case t.outer == nil:
		return t.value
	}
	whole := l.get(*t.outer)
	if whole.Op == ir.Load && t.outer.t.Kind == sema.Array { // a copy of an array in storage
		return l.copyOut(l.element(whole.X, t.key, t.t), t.t)
	}
	return l.Get(whole, t.key, bitsOf(t.t))
}

func (l *lowerer) set(t target, value *ir.Value) {
	switch {
	case t.local != nil:
		l.setLocal(t.local, l.heldBy(t.local, value))
	case t.place != nil:
		l.store(t.place, value, t.t)
	case t.outer != nil:
		if t.t.IsReference() {
			value = l.copyOut(value, t.t)
		}
		l.set(*t.outer, l.With(l.get(*t.outer), t.key, value))
	}
}

func (l *lowerer) assignment(e *syntax.Expr) *ir.Value {
	if e.Op == syntax.Define {
		return l.yulAssignment(e)
	}
	if left := e.X.Unparen(); left.Kind == syntax.TupleExpr {
		tuple := l.eval(e.Y)
		for i, value := range l.components(tuple, len(left.Args))[:len(left.Args)] {
			if left.Args[i] != nil {
				part := l.target(left.Args[i])
				l.at(e.Span)
				l.set(part, value)
			}
		}
		return tuple
	}
	value := l.evalAs(e.Y, l.typeOf(e.X))
	left := l.target(e.X)
	if l.at(e.Span); e.Op != syntax.Assign {
		value = l.arithmetic(e.Op.Compound(), l.get(left), value, left.t)
	}
	l.set(left, value)
	return value
}
