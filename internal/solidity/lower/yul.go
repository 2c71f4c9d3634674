package lower

import (
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// suffixOf returns what follows a variable's name in assembly: "slot" for x.slot and for the older x_slot.
func suffixOf(e *syntax.Expr, variable *sema.Variable) string {
	return strings.TrimLeft(strings.TrimPrefix(e.Text, variable.Name.Text), "._")
}

func (l *lowerer) yulIdentifier(e *syntax.Expr, info sema.Info) *ir.Value {
	variable, ok := info.Ref.(*sema.Variable)
	if !ok {
		l.at(e.Span)
		return l.instruction(e.Text, nil)
	}
	value := l.places[variable]
	switch {
	case variable.Local:
		value = l.local(variable)
	case variable.Mutability == syntax.Constant && variable.Value != nil:
		return l.constant(variable)
	case value == nil:
		return l.Unknown(256)
	}
	switch suffix := suffixOf(e, variable); {
	case suffix == "length":
		return l.lengthOf(value)
	case suffix == "offset" && value.Op == ir.Place:
		return l.Int(uint64(value.Var.Offset))
	}
	return value
}

func (l *lowerer) yulAssignment(e *syntax.Expr) *ir.Value {
	targets := []*syntax.Expr{e.X}
	if e.X.Kind == syntax.TupleExpr {
		targets = e.X.Args
	}
	for i, value := range l.components(l.eval(e.Y), len(targets))[:len(targets)] {
		variable, ok := l.info(targets[i]).Ref.(*sema.Variable)
		switch {
		case !ok || !variable.Local || suffixOf(targets[i], variable) == "length":
			continue
		case variable.Pointer:
			value = described(l.PlaceAt(ir.Persistent, value), variable.Type, nameOfSlot(variable))
		case variable.Type.Kind == sema.Bool:
			value = l.Truth(value)
		case !value.Ref:
			value = l.Narrow(value, bitsOf(variable.Type))
		}
		l.setLocal(variable, value)
	}
	return l.False
}

// nameOfSlot names storage that only a pointer reaches, as a namespace's is, by its struct.
func nameOfSlot(pointer *sema.Variable) string {
	if pointer.Type.Decl != nil {
		return pointer.Type.Decl.Name.Text
	}
	return pointer.Name.Text
}

func (l *lowerer) yulCall(e *syntax.Expr, info sema.Info) *ir.Value {
	var few [7]*ir.Value
	args := slices.Grow(few[:0], len(e.Args))[:len(e.Args)]
	for i, arg := range slices.Backward(e.Args) { // assembly evaluates from the right
		args[i] = l.eval(arg)
	}
	l.at(e.Span)
	if function, ok := info.Ref.(*sema.Function); ok {
		return l.tuple(l.expand(function, args, nil))
	}
	return l.instruction(e.Text, args)
}
