package lower

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// call evaluates a call of any kind. For the call of a try, caught receives whether it succeeded.
func (l *lowerer) call(e *syntax.Expr, caught **ir.Value) *ir.Value {
	site := callSite{Expr: e, caught: caught}
	site.callee = l.peelOptions(e.X, &site)
	info := l.info(site.callee)
	switch ref := info.Ref.(type) {
	case *sema.Builtin:
		return l.builtinCall(&site, ref.Name)
	case *sema.Function:
		return l.functionCall(&site, ref)
	}
	switch callee := site.callee; {
	case info.Type.Kind == sema.Meta:
		return l.construct(e, info.Type.Elem)
	case callee.Kind == syntax.NewExpr:
		return l.create(&site, info.Type.Results[0])
	case callee.Kind == syntax.MemberExpr && l.isRemote(callee.X):
		return l.externalCall(&site, info)
	case info.Type.Kind == sema.FunctionType:
		return l.pointerCall(&site, info.Type)
	case callee.Kind == syntax.MemberExpr:
		args := l.evalAll(append([]*syntax.Expr{callee.X}, e.Args...))
		l.at(e.Span)
		return l.missing(callee.Text, args)
	}
	args := l.evalAll(e.Args)
	l.at(e.Span)
	return l.missing(site.callee.Text, args)
}

// isRemote reports whether e is another contract. A value of a type that was not found is taken for one.
func (l *lowerer) isRemote(e *syntax.Expr) bool {
	info := l.info(e)
	return info.Type.Kind == sema.ContractType || info.Type.Kind == sema.Unknown && (e.Kind != syntax.IdentExpr || info.Ref != nil)
}

func (l *lowerer) tryCall(e *syntax.Expr) (results, success *ir.Value) {
	if e.Kind == syntax.CallExpr && l.State != nil {
		results = l.call(e, &success)
	}
	if success == nil {
		return l.Unknown(256), l.Unknown(1)
	}
	return results, success
}

func (l *lowerer) functionCall(site *callSite, function *sema.Function) *ir.Value {
	callee, args := site.callee, site.Args
	switch function.Kind {
	case syntax.Event:
		values := l.evalAll(args)
		l.at(site.Span)
		l.Record(ir.Emit, l.List(values...))
		return l.False
	case syntax.ErrorDecl:
		return l.False
	}
	var receiver *syntax.Expr
	if callee.Kind == syntax.MemberExpr {
		switch owner := l.typeOf(callee.X).Kind; {
		case owner == sema.ContractType && function.Contract != nil && function.Contract.Kind != syntax.Library:
			return l.externalCall(site, l.info(callee))
		case owner != sema.Meta && owner != sema.Namespace:
			receiver = callee.X
		}
	}
	return l.internalCall(site.Expr, receiver, l.dispatch(callee, function))
}

// dispatch returns the function that runs when callee names function.
func (l *lowerer) dispatch(callee *syntax.Expr, function *sema.Function) *sema.Function {
	switch {
	case l.contract == nil:
	case callee.Kind == syntax.IdentExpr:
		return l.contract.Override(function)
	case isBuiltin(l.info(callee.X).Ref, "super"):
		return l.contract.Super(l.frame.contract, function)
	}
	return function
}

// arguments evaluates what a function's parameters receive; receiver, if not nil, is the first.
func (l *lowerer) arguments(receiver *syntax.Expr, args []*syntax.Expr, params []*sema.Variable) []*ir.Value {
	values := make([]*ir.Value, len(params))
	for i := range params {
		values[i] = l.evalFor(argument(i, receiver, args, params), params[i])
	}
	return values
}

func argument(i int, receiver *syntax.Expr, args []*syntax.Expr, params []*sema.Variable) *syntax.Expr {
	if receiver != nil {
		if i == 0 {
			return receiver
		}
		i, params = i-1, params[1:]
	}
	if args = sema.InOrder(args, params); i < len(args) {
		return args[i]
	}
	return nil
}

func (l *lowerer) internalCall(e, receiver *syntax.Expr, function *sema.Function) *ir.Value {
	args := l.arguments(receiver, e.Args, function.Params)
	l.at(e.Span)
	if !slices.ContainsFunc(function.Params, isSharedMemory) {
		return l.tuple(l.expand(function, args, nil))
	}
	// The callee may change a struct or an array in memory, which its caller then sees.
	final := slices.Clone(args)
	results := l.expand(function, args, func() {
		for i, param := range function.Params {
			final[i] = l.local(param)
		}
	})
	for i, param := range function.Params {
		arg := argument(i, receiver, e.Args, function.Params)
		if arg == nil || final[i] == args[i] || !isSharedMemory(param) || final[i].Op != ir.With && final[i].Op != ir.Select {
			continue
		}
		if variable, ok := l.info(arg).Ref.(*sema.Variable); ok && variable.Local && !variable.Pointer {
			l.setLocal(variable, final[i])
		}
	}
	return l.tuple(results)
}

func isSharedMemory(param *sema.Variable) bool {
	return !param.Pointer && (param.Type.Kind == sema.Struct || param.Type.Kind == sema.Array)
}

func (l *lowerer) pointerCall(site *callSite, t *sema.Type) *ir.Value {
	pointer := l.eval(site.callee)
	if t.External {
		return l.invoke(site, &ir.Call{Target: pointer, Args: l.evalCopies(site.Args)}, t.Results)
	}
	return l.callThrough(site.Expr, pointer)
}

func (l *lowerer) callThrough(e *syntax.Expr, pointer *ir.Value) *ir.Value {
	switch pointer.Op {
	case ir.Func:
		return l.internalCall(e, nil, l.pointedTo[pointer.Aux])
	case ir.Select:
		yes, no := l.False, l.False
		l.branch(pointer.X, func() { yes = l.callThrough(e, pointer.Y) }, func() { no = l.callThrough(e, pointer.Z) })
		return l.choose(pointer.X, yes, no)
	}
	args := l.evalAll(e.Args)
	if l.at(e.Span); pointer.Data&ir.FromStorage != 0 {
		l.gap("a call through a stored function pointer cannot be followed")
	}
	l.Record(ir.Opaque, l.List(args...)).Unimplemented = pointer.Op == ir.Param
	return l.Unknown(256, args...)
}

// construct converts a value or builds a struct.
func (l *lowerer) construct(e *syntax.Expr, t *sema.Type) *ir.Value {
	if t.Kind != sema.Struct {
		if len(e.Args) != 1 {
			return l.Unknown(256)
		}
		value := l.eval(e.Args[0])
		l.at(e.Span)
		return l.convert(value, l.typeOf(e.Args[0]), t)
	}
	given := slices.DeleteFunc(slices.Clone(t.Fields), func(field *sema.Variable) bool { return field.Type.Kind == sema.Mapping })
	built := l.False
	for i, value := range l.arguments(nil, e.Args, given) {
		built = l.With(built, l.Int(uint64(given[i].Index)), value)
	}
	return built
}
