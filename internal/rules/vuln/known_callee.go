package vuln

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// knownCallee returns the code behind a call, if its target is a state variable whose type is one particular contract in sight.
func knownCallee(p *rules.Pass, call *ir.Call) *sema.Function {
	if contract := declaredTarget(p, call); contract != nil {
		return implementation(contract, call.Selector)
	}
	return nil
}

func declaredTarget(p *rules.Pass, call *ir.Call) *sema.Contract {
	if p.Declared == nil || !call.HasSelector || call.Target.Op != ir.Load || call.Target.Var.Parent != nil {
		return nil
	}
	type key struct{ *ir.Variable }
	return facts.Keep(p.Contract, key{call.Target.Var}, func() *sema.Contract {
		for _, base := range p.Declared.Linearization {
			for _, variable := range base.Variables {
				if variable.Name.Text == call.Target.Var.Name {
					return particular(variable.Type)
				}
			}
		}
		return nil
	})
}

// particular tells a project's own token, which sets itself up, from a general base that is used as an interface for any token.
func particular(t *sema.Type) *sema.Contract {
	if t == nil || t.Contract == nil || t.Contract.MissingBase {
		return nil
	}
	setsUp := slices.ContainsFunc(t.Contract.Bases, func(base *syntax.Invocation) bool { return len(base.Args) > 0 })
	if constructor := t.Contract.Constructor(); constructor != nil && constructor.Contract == t.Contract {
		setsUp = !slices.ContainsFunc(constructor.Params, func(param *sema.Variable) bool { return param.Type.Kind == sema.String })
	}
	if !setsUp {
		return nil
	}
	return t.Contract
}

func implementation(contract *sema.Contract, selector uint32) *sema.Function {
	for _, base := range contract.Linearization {
		for _, function := range base.Functions {
			if function.Kind == syntax.PlainFunction && function.Body != nil && function.IsPublic() && function.Selector() == selector {
				return function
			}
		}
	}
	return nil
}

// onlyReturnsTrue reports whether a function, which may be nil, can fail only by reverting.
func onlyReturnsTrue(function *sema.Function) bool {
	if function == nil || function.Broken || len(function.Body.List) == 0 {
		return false
	}
	only := function.Body.List[len(function.Body.List)-1].Kind == syntax.ReturnStmt
	function.Body.Walk(func(s *syntax.Stmt) {
		only = only && (s.Kind != syntax.ReturnStmt || s.X != nil && function.Unit.Source.Slice(s.X.Span) == "true")
	})
	return only
}

// keepsControl reports whether the code behind a call is in sight, and passes control to no other.
func keepsControl(p *rules.Pass, call *ir.Call) bool {
	function := knownCallee(p, call)
	if function == nil {
		return false
	}
	type key struct {
		*sema.Contract
		*sema.Function
	}
	contract := declaredTarget(p, call)
	return facts.Keep(p.Contract, key{contract, function}, func() bool { return !calleeSearch{}.callsOut(calleeCode{contract, function}) })
}

// calleeCode is a function as a part of one contract.
type calleeCode struct {
	contract *sema.Contract
	function *sema.Function
}

// calleeSearch holds the code that has been looked at.
type calleeSearch map[calleeCode]bool

func (seen calleeSearch) callsOut(code calleeCode) (out bool) {
	function := code.function
	if function == nil || function.Broken {
		return true
	}
	if seen[code] || function.Mutability == syntax.View || function.Mutability == syntax.Pure {
		return false
	}
	seen[code] = true
	function.Resolve()
	for _, modifier := range function.Modifiers {
		out = out || seen.leadsOut(code, modifier.Target)
	}
	function.Body.Walk(func(s *syntax.Stmt) {
		s.X.Walk(func(e *syntax.Expr) { out = out || e.Kind == syntax.CallExpr && seen.leadsOut(code, e.X.Unparen()) })
	})
	return out
}

// leadsOut reports whether calling an expression may run code that is not in sight.
func (seen calleeSearch) leadsOut(code calleeCode, callee *syntax.Expr) bool {
	unit := code.function.Unit
	switch ref := unit.Info(callee).Ref.(type) {
	case *sema.Builtin:
		return slices.Contains([]string{"call", "delegatecall", "callcode", "create", "create2"}, callee.Text)
	case *sema.Function:
		if callee.Kind == syntax.MemberExpr && isAnotherContracts(unit.Info(callee.X).Type, ref) {
			other := particular(unit.Info(callee.X).Type)
			return other == nil || seen.callsOut(calleeCode{other, implementation(other, ref.Selector())})
		}
		// Every function of that name is searched, which takes in whichever override or super is meant.
		return seen.callsOut(calleeCode{code.contract, ref}) || slices.ContainsFunc(code.contract.Linearization, func(base *sema.Contract) bool {
			return slices.ContainsFunc(base.Functions, func(f *sema.Function) bool {
				return f.Name.Text == ref.Name.Text && seen.callsOut(calleeCode{code.contract, f})
			})
		})
	case *sema.Variable:
		return true
	case nil:
		return callee.Kind == syntax.MemberExpr || callee.Kind == syntax.OptionsExpr || callee.Kind == syntax.CallExpr
	}
	return false
}

// isAnotherContracts reports whether a function, as a member of a value of some type, is called from outside its contract.
func isAnotherContracts(receiver *sema.Type, function *sema.Function) bool {
	return receiver != nil && receiver.Kind == sema.ContractType && function.Contract != nil && function.Contract.Kind != syntax.Library
}
