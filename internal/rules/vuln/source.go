package vuln

import (
	"strings"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// eachStatement visits the statements of a file, with the function that each stands in. It passes over
// functions whose text lacks a token that the rule cannot do without, which is quicker than walking them. The token may be empty.
func eachStatement(p *rules.SourcePass, token string, visit func(*sema.Function, *syntax.Stmt)) {
	eachMembers(p, func(members *sema.Members) {
		for _, function := range members.Functions {
			if function.Body != nil && strings.Contains(p.Source.Slice(function.Span), token) {
				function.Body.Walk(func(s *syntax.Stmt) { visit(function, s) })
			}
		}
	})
}

// eachExpression is eachStatement for expressions, with those of initial values too, for which the function is nil.
func eachExpression(p *rules.SourcePass, token string, visit func(*sema.Function, *syntax.Expr)) {
	eachStatement(p, token, func(function *sema.Function, s *syntax.Stmt) { s.X.Walk(func(e *syntax.Expr) { visit(function, e) }) })
	eachMembers(p, func(members *sema.Members) {
		for _, variable := range members.Variables {
			if variable.Value != nil && strings.Contains(p.Source.Slice(variable.Value.Span), token) {
				variable.Value.Walk(func(e *syntax.Expr) { visit(nil, e) })
			}
		}
	})
}

func eachMembers(p *rules.SourcePass, visit func(*sema.Members)) {
	visit(&p.Members)
	for _, contract := range p.Contracts {
		visit(&contract.Members)
	}
}

// declarationSite returns the site of a declaration in any file.
func declarationSite(unit *sema.Unit, contract *sema.Contract, function string, span source.Span) ir.Site {
	return ir.Site{Frame: &ir.Frame{File: unit.Source, Contract: contract.Name.Text, Function: function}, Span: span}
}

func isBuiltin(info sema.Info, name string) bool {
	builtin, ok := info.Ref.(*sema.Builtin)
	return ok && builtin.Name == name
}

func isHexadecimal(e *syntax.Expr) bool {
	return e.Kind == syntax.NumberExpr && strings.HasPrefix(e.Text, "0x")
}

func isDecimal(e *syntax.Expr) bool { return e.Kind == syntax.NumberExpr && !isHexadecimal(e) }

// rootOf returns the variable that an expression is a member or an element of.
func rootOf(e *syntax.Expr) *syntax.Expr {
	for e.Kind == syntax.MemberExpr || e.Kind == syntax.IndexExpr {
		e = e.X
	}
	return e
}

// isStored reports whether an expression is a state variable or a part of one.
func isStored(p *rules.SourcePass, e *syntax.Expr) bool {
	variable, ok := p.Info(rootOf(e)).Ref.(*sema.Variable)
	return ok && (!variable.Local || variable.Pointer && e.Kind != syntax.IdentExpr)
}
