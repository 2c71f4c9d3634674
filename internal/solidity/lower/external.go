package lower

import (
	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/keccak"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// callSite is a call expression with its options taken off its callee.
type callSite struct {
	*syntax.Expr
	callee     *syntax.Expr
	ether, gas *ir.Value
	caught     **ir.Value
}

// peelOptions reads both f{value: v} and the older f.value(v), and returns f.
func (l *lowerer) peelOptions(callee *syntax.Expr, site *callSite) *syntax.Expr {
	option := func(name string, value *syntax.Expr) {
		switch given := l.eval(value); name {
		case "value":
			site.ether = given
		case "gas":
			site.gas = given
		}
	}
	for {
		switch callee = callee.Unparen(); {
		case callee.Kind == syntax.OptionsExpr:
			for _, arg := range callee.Args {
				option(arg.Text, arg.X)
			}
			callee = callee.X
		case callee.Kind == syntax.CallExpr && len(callee.Args) == 1 && l.isOptionSetter(callee.X):
			option(callee.X.Text, callee.Args[0])
			callee = callee.X.X
		default:
			return callee
		}
	}
}

func (l *lowerer) isOptionSetter(e *syntax.Expr) bool {
	ref := l.info(e).Ref
	return isBuiltin(ref, "function.value") || isBuiltin(ref, "function.gas")
}

func (l *lowerer) externalCall(site *callSite, callee sema.Info) *ir.Value {
	call, args := &ir.Call{Name: site.callee.Text, Target: l.eval(site.callee.X), HasSelector: true}, site.Args
	results := callee.Type.Results
	switch ref := callee.Ref.(type) {
	case *sema.Function:
		call.Selector, args = ref.Selector(), sema.InOrder(args, ref.Params)
		call.DeclaredReadOnly = ref.Mutability == syntax.View || ref.Mutability == syntax.Pure
	case *sema.Variable:
		call.Selector, call.DeclaredReadOnly = keccak.Selector(ref.Signature()), true
	default:
		call.HasSelector, results = false, []*sema.Type{sema.UnknownType}
		l.Entry.Incomplete = true
	}
	if call.Args = l.evalCopies(args); call.DeclaredReadOnly && l.version >= syntax.V(5, 0) {
		call.Kind = ir.Static
	}
	call.ReturnsFlag = len(results) == 1 && results[0].Kind == sema.Bool
	return l.invoke(site, call, results)
}

// invoke records a call that reverts its caller when it fails, unless it stands in a try.
func (l *lowerer) invoke(site *callSite, call *ir.Call, results []*sema.Type) *ir.Value {
	call.Ether, call.Gas, call.Caught = site.ether, site.gas, site.caught != nil
	l.at(site.Span)
	op := l.Invoke(call, call.Caught)
	if call.Caught {
		*site.caught = call.Success
	}
	for _, t := range results {
		l.Result(op, bitsOf(t))
	}
	return l.tuple(call.Results)
}

func (l *lowerer) create(site *callSite, t *sema.Type) *ir.Value {
	args := l.evalCopies(site.Args)
	if t.IsReference() {
		return l.Apply(ir.Array, l.tuple(args))
	}
	return l.invoke(site, &ir.Call{Kind: ir.Create, Name: site.callee.X.Text, Args: args}, []*sema.Type{t})
}

// payment lowers an address's transfer and send.
func (l *lowerer) payment(site *callSite, mayFail bool) *ir.Value {
	call := &ir.Call{Target: l.eval(site.callee.X), Ether: l.tuple(l.evalAll(site.Args)), Gas: l.Int(ir.Stipend)}
	l.at(site.Span)
	if l.Invoke(call, mayFail); mayFail {
		return call.Success
	}
	return l.False
}

func (l *lowerer) lowLevelCall(site *callSite, kind ir.CallKind) *ir.Value {
	call := &ir.Call{Kind: kind, Target: l.eval(site.callee.X), Ether: site.ether, Gas: site.gas}
	if args := l.evalCopies(site.Args); len(args) == 1 {
		l.setInput(call, args[0])
	} else if len(args) > 1 { // before 0.5 the arguments were packed
		l.setInput(call, l.Encode(true, args...))
	}
	l.at(site.Span)
	op := l.Invoke(call, true)
	if l.typeOf(site.Expr).Kind == sema.Bool {
		return call.Success
	}
	return l.List(call.Success, l.Result(op, 256))
}

// setInput splits call data that starts with a known selector.
func (l *lowerer) setInput(call *ir.Call, data *ir.Value) {
	parts := []*ir.Value{data}
	if data.Op == ir.Encode && data.X != nil {
		parts = data.X.Items()
	}
	switch head := parts[0]; {
	case len(parts) == 1 && (head.IsZero() || head.Op == ir.Text && l.TextOf(head) == "" || head.Op == ir.Array && head.X.IsZero()):
	case head.Op == ir.Const && head.Num[0]|head.Num[1]|head.Num[2] == 0 && uint32(head.Num[3]) == 0:
		call.Selector, call.HasSelector, call.Args = uint32(head.Num[3]>>32), true, parts[1:]
		call.Name = l.selectorNames[call.Selector]
	default:
		call.Data = data
	}
}

// selector returns four bytes as a bytes4, and remembers their name for a low-level call that uses them.
func (l *lowerer) selector(selector uint32, name string) *ir.Value {
	l.selectorNames[selector] = name
	return l.Const(&uint256.Int{3: uint64(selector) << 32})
}
