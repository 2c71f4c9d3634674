package features

import (
	"strings"

	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// The weights of the complexity score, which are those of solidity-code-metrics.
const (
	weightPlain    = 1
	weightBase     = 2
	weightPublic   = 2
	weightAssembly = 2
	weightPayable  = 3
	weightFor      = 5
	weightNew      = 10
)

// walker adds one file's tree to the metrics.
type walker struct {
	*sourceMetrics
	text string
	// headers run from the word function to the body, or to the semicolon.
	headers      []source.Span
	lastAssembly source.Span
}

func (w *walker) file(tree *syntax.File) {
	w.members(tree.Members, false)
	for _, contract := range tree.Contracts {
		w.contracts[contract.Kind]++
		w.complexity += weightPlain + weightBase*len(contract.Bases)
		w.arguments(contract.Bases)
		w.members(contract.Members, true)
	}
}

func (w *walker) arguments(invocations []*syntax.Invocation) {
	for _, invocation := range invocations {
		for _, argument := range invocation.Args {
			argument.Walk(w.expression)
		}
	}
}

func (w *walker) members(members syntax.Members, inContract bool) {
	for _, variable := range members.Variables {
		variable.Value.Walk(w.expression)
		if inContract {
			variable.Value.Walk(w.expression) // the score is defined by a tree that holds this value twice
			w.variables++
			w.publicVariables += oneIf(variable.Visibility == syntax.Public)
			w.complexity += weightPlain
		}
	}
	for _, function := range members.Functions {
		if function.Kind <= syntax.Receive {
			w.declaration(function, inContract)
		}
		function.Body.Walk(w.statement)
	}
}

func (w *walker) declaration(function *syntax.Function, inContract bool) {
	visibility := function.Visibility
	if visibility == syntax.DefaultVisibility && inContract && function.Kind != syntax.Constructor {
		visibility = syntax.Public
	}
	w.visibilities[visibility]++
	w.mutabilities[function.Mutability]++
	w.complexity += weightPublic*oneIf(function.Visibility == syntax.Public || function.Visibility == syntax.External) +
		weightPayable*oneIf(function.Mutability == syntax.Payable) + weightPlain*len(function.Modifiers)
	w.arguments(function.Modifiers)
	w.header(function)
}

func (w *walker) header(function *syntax.Function) {
	if span := function.Span; w.startsWith(span, "function") {
		if function.Body != nil {
			span.End = function.Body.Start + 1
		}
		w.headers = append(w.headers, span)
	}
}

func (w *walker) startsWith(span source.Span, word string) bool {
	return strings.HasPrefix(w.text[span.Start:], word)
}

func (w *walker) statement(s *syntax.Stmt) {
	s.X.Walk(w.expression)
	switch s.Kind {
	case syntax.UncheckedStmt:
		w.unchecked = true
	case syntax.TryStmt:
		w.tries = true
	case syntax.AssemblyStmt:
		w.assembly, w.lastAssembly = true, s.Span
		w.complexity += weightAssembly
	case syntax.SwitchStmt:
		w.complexity += weightAssembly * len(s.List)
	case syntax.YulFunctionStmt:
		w.header(s.Func)
	case syntax.IfStmt, syntax.LoopStmt, syntax.DoStmt:
		switch {
		case w.lastAssembly.Contains(s.Span):
			w.complexity += weightAssembly
		case w.startsWith(s.Span, "for"):
			w.complexity += weightFor
		default:
			w.complexity += weightPlain
		}
	}
}

func (w *walker) expression(e *syntax.Expr) {
	switch e.Kind {
	case syntax.CondExpr:
		w.complexity += weightPlain
	case syntax.NewExpr:
		w.complexity += weightNew
		w.creates = w.creates || e.X.Kind == syntax.IdentExpr || e.X.Kind == syntax.MemberExpr
	case syntax.CallExpr:
		w.complexity += weightPlain
		w.call(e)
	case syntax.YulCall:
		w.complexity += weightAssembly
		w.instruction(e)
	}
}

func (w *walker) call(e *syntax.Expr) {
	switch callee := w.withoutOptions(e.X); callee.Kind {
	case syntax.IdentExpr:
		w.builtin(callee.Text)
	case syntax.MemberExpr:
		w.lowLevelCall(callee.Text)
		w.sendsEther = w.sendsEther || len(e.Args) == 1 && (callee.Text == "transfer" || callee.Text == "send") // a token's takes two
	}
}

// withoutOptions strips {value: v} and the older .value(v) and .gas(g) from a callee, and notes any value.
func (w *walker) withoutOptions(callee *syntax.Expr) *syntax.Expr {
	for {
		switch callee = callee.Unparen(); {
		case callee.Kind == syntax.OptionsExpr:
			for _, option := range callee.Args {
				w.sendsEther = w.sendsEther || option.Text == "value" && !isZero(option.X)
			}
			callee = callee.X
		case callee.Kind == syntax.CallExpr && len(callee.Args) == 1 && isOption(callee.X):
			w.sendsEther = w.sendsEther || callee.X.Text == "value" && !isZero(callee.Args[0])
			callee = callee.X.X
		default:
			return callee
		}
	}
}

func isOption(e *syntax.Expr) bool {
	return e.Kind == syntax.MemberExpr && (e.Text == "value" || e.Text == "gas")
}

func isZero(e *syntax.Expr) bool {
	return e != nil && e.Kind == syntax.NumberExpr && strings.Trim(e.Text, "0x") == ""
}

func (w *walker) instruction(e *syntax.Expr) {
	w.builtin(e.Text)
	w.lowLevelCall(e.Text)
	switch e.Text {
	case "call", "callcode":
		w.sendsEther = w.sendsEther || len(e.Args) > 2 && !isZero(e.Args[2])
	case "create", "create2":
		w.creates = true
		w.sendsEther = w.sendsEther || len(e.Args) > 0 && !isZero(e.Args[0])
	}
}

func (w *walker) builtin(name string) {
	switch name {
	case "selfdestruct", "suicide":
		w.destroys = true
	case "keccak256", "sha3", "sha256", "ripemd160":
		w.hashes = true
	case "ecrecover":
		w.recovers = true
	}
}

func (w *walker) lowLevelCall(name string) {
	switch name {
	case "delegatecall":
		w.lowLevel, w.delegates = true, true
	case "call", "staticcall", "callcode":
		w.lowLevel = true
	}
}
