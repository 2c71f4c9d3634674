package lower

import (
	"fmt"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// Expanding calls in place can take exponential time, so work is counted, in expressions.
// Past a budget, calls are no longer expanded, and that is a gap.
const (
	entryBudget    = 400_000
	contractBudget = 4_000_000
	leanBudget     = 5_000 // for each entry point that is left once the contract's budget is spent
	deepestCall    = 64
	mostModifiers  = 64
)

// frame is one expansion of a function or a modifier.
type frame struct {
	parent    *frame
	depth     int
	unit      *sema.Unit
	contract  *sema.Contract
	function  *sema.Function // nil for a variable's initial value
	shown     *ir.Frame
	base      int // of its locals
	unchecked bool
	// wrapped is the frame that a modifier's _ runs, from its modifier number next on.
	wrapped *frame
	next    int

	returns []*ir.State
	loop    *loopExits
	escapes int // paths that have left by return, break or continue
}

func (l *lowerer) info(e *syntax.Expr) sema.Info { return l.frame.unit.Info(e) }

func (l *lowerer) typeOf(e *syntax.Expr) *sema.Type { return l.frame.unit.Info(e).Type }

// at sets the site of the operations that follow.
func (l *lowerer) at(span source.Span) { l.Site = ir.Site{Frame: l.frame.shown, Span: span} }

func (l *lowerer) push(unit *sema.Unit, contract *sema.Contract, function *sema.Function) *frame {
	var f *frame
	if last := len(l.spareFrames) - 1; last >= 0 {
		f, l.spareFrames = l.spareFrames[last], l.spareFrames[:last]
	} else {
		f = new(frame)
	}
	*f = frame{parent: l.frame, unit: unit, contract: contract, function: function, returns: f.returns[:0]}
	f.shown = l.NewFrame(ir.Frame{Caller: l.Site, File: unit.Source, Library: contract == nil || contract.Kind == syntax.Library})
	if contract != nil {
		f.shown.Contract = contract.Name.Text
	}
	if l.frame != nil {
		f.depth = l.frame.depth + 1
	}
	if l.State != nil {
		f.base = len(l.Locals)
	}
	if function != nil {
		f.shown.Function, f.shown.Modifier = function.Name.Text, function.Kind == syntax.Modifier
		if l.State != nil {
			l.Locals = append(l.Locals, make([]*ir.Value, function.LocalCount)...)
		}
	}
	l.frame = f
	return f
}

func (l *lowerer) pop() {
	f := l.frame
	if l.State != nil {
		l.Locals = l.Locals[:f.base]
	}
	l.frame, l.Site, l.spareFrames = f.parent, f.shown.Caller, append(l.spareFrames, f)
}

func (l *lowerer) bind(args []*ir.Value) {
	if function := l.frame.function; function != nil {
		for i, param := range function.Params[:min(len(args), len(function.Params))] {
			l.setLocal(param, args[i])
		}
	}
}

func (l *lowerer) local(variable *sema.Variable) *ir.Value {
	if at := l.frame.base + variable.Index; l.State != nil && at < len(l.Locals) && l.Locals[at] != nil {
		return l.Locals[at]
	}
	return l.initial(variable)
}

func (l *lowerer) setLocal(variable *sema.Variable, value *ir.Value) {
	if at := l.frame.base + variable.Index; l.State != nil && at < len(l.Locals) {
		l.Locals[at] = value
	}
}

func (l *lowerer) initial(variable *sema.Variable) *ir.Value {
	if variable.Pointer {
		return l.dangling(variable)
	}
	return l.False
}

// expand runs a function in place and returns its results. If after is not nil, it sees the
// function's frame once more before that ends.
func (l *lowerer) expand(function *sema.Function, args []*ir.Value, after func()) []*ir.Value {
	if !l.canExpand(function, args) {
		results := make([]*ir.Value, len(function.Results))
		for i, result := range function.Results {
			results[i] = l.Unknown(bitsOf(result.Type), args...)
		}
		return results
	}
	function.Resolve()
	assembly := l.Assembly
	f := l.push(function.Unit, function.Contract, function)
	l.bind(args)
	for _, result := range function.Results {
		if !result.Pointer {
			l.setLocal(result, l.False)
		}
	}
	l.runFrom(f, 0)
	results := make([]*ir.Value, len(function.Results))
	for i, result := range function.Results {
		results[i] = l.local(result)
	}
	if len(args) == 0 && len(results) == 1 && isRelayedSender(results[0]) {
		results[0] = l.Env(ir.Caller)
	}
	if after != nil {
		after()
	}
	l.pop()
	l.Assembly = assembly
	return results
}

// isRelayedSender recognises ERC-2771's sender: the caller or, if the caller is a trusted relay, the account that it appends to the call.
func isRelayedSender(v *ir.Value) bool {
	if v.Op != ir.Select || v.Bits != 160 || v.X.Any&ir.FromCaller == 0 {
		return false
	}
	return v.Y.Op == ir.Caller && v.Z.Data == ir.FromInput || v.Z.Op == ir.Caller && v.Y.Data == ir.FromInput
}

func (l *lowerer) canExpand(function *sema.Function, args []*ir.Value) bool {
	switch {
	case l.State == nil, l.frame != nil && l.isOnlyAValue(function):
		return false
	case function.Body == nil:
		l.Record(ir.Opaque, l.List(args...)).Unimplemented = true
		return false
	case l.work < 0 || l.frame != nil && l.frame.depth >= deepestCall:
		l.gap(fmt.Sprintf("%s makes too many internal calls to follow them all", l.Entry.Name))
		l.Record(ir.Opaque, l.List(args...))
		return false
	}
	// A recursive call does nothing that the outer one does not show.
	for f := l.frame; f != nil; f = f.parent {
		if f.function == function {
			return false
		}
	}
	return true
}

// isOnlyAValue reports whether a call to a pure library function is worth no more than "some value of its arguments":
// it formats text, or its caller is a library judged by itself, as the callee will be.
func (l *lowerer) isOnlyAValue(function *sema.Function) bool {
	if function.Mutability != syntax.Pure || len(function.Results) == 0 || function.Contract != nil && function.Contract.Kind != syntax.Library {
		return false
	}
	return len(function.Results) == 1 && function.Results[0].Type.Kind == sema.String ||
		l.Entry.Kind == ir.Internal && function.Visibility != syntax.Private && !function.Results[0].Pointer
}

// runFrom runs a function's modifiers from number next on, with its body inside them.
func (l *lowerer) runFrom(f *frame, next int) {
	if len(f.function.Modifiers) > mostModifiers {
		l.at(f.function.Name.Span)
		l.gap(fmt.Sprintf("%s has more than %d modifiers, which are left out", f.function.Name.Text, mostModifiers))
		l.Record(ir.Opaque, l.List())
		next = len(f.function.Modifiers)
	}
	for ; next < len(f.function.Modifiers); next++ {
		invocation := f.function.Modifiers[next]
		l.at(invocation.Span)
		switch ref := l.info(invocation.Target).Ref.(type) {
		case *sema.Contract: // a base's constructor, which runs by itself
		case *sema.Function:
			if l.runModifier(f, next, ref) {
				return
			}
		default:
			l.missing(invocation.Target.Text, l.evalAll(invocation.Args))
		}
	}
	l.runBody(f)
}

func (l *lowerer) runModifier(f *frame, number int, modifier *sema.Function) bool {
	invocation := f.function.Modifiers[number]
	if l.contract != nil && invocation.Target.Kind == syntax.IdentExpr {
		modifier = l.contract.Override(modifier)
	}
	args := l.arguments(nil, invocation.Args, modifier.Params)
	if l.at(invocation.Span); modifier.Body == nil || l.work < 0 {
		return l.canExpand(modifier, args)
	}
	modifier.Resolve()
	l.work-- // it may have no expression, and still run what it wraps twice
	l.spent++
	inner := l.push(modifier.Unit, modifier.Contract, modifier)
	inner.wrapped, inner.next = f, number+1
	l.bind(args)
	l.runBody(inner)
	l.pop()
	return true
}

// placeholder runs what a modifier wraps.
func (l *lowerer) placeholder() {
	if modifier := l.frame; modifier.wrapped != nil {
		l.frame = modifier.wrapped
		l.runFrom(modifier.wrapped, modifier.next)
		l.frame = modifier
	}
}

func (l *lowerer) runBody(f *frame) {
	if f.function.Broken {
		l.at(f.function.Name.Span)
		l.gap(f.function.Name.Text + " has a syntax error")
	}
	halts := l.Halts()
	l.statement(f.function.Body)
	if len(f.returns) > 0 {
		l.State = l.Join(append(f.returns, l.State), l.Halts() == halts)
		f.returns = f.returns[:0]
	}
}

// missing stands for a function or a modifier that was not found.
func (l *lowerer) missing(name string, args []*ir.Value) *ir.Value {
	l.undeclared(name)
	l.Record(ir.Opaque, l.List(args...))
	return l.Unknown(256, args...)
}

func (l *lowerer) undeclared(name string) { l.gap("'" + name + "' is not declared") }
