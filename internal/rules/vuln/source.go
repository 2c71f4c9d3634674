package vuln

import (
	"strings"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// eachStatement visits every statement of a file, with the function that it stands in.
func eachStatement(p *rules.SourcePass, visit func(*sema.Function, *syntax.Stmt)) {
	eachMembers(p, func(members *sema.Members) {
		for _, function := range members.Functions {
			function.Body.Walk(func(s *syntax.Stmt) { visit(function, s) })
		}
	})
}

// eachExpression visits every expression in a file's function bodies and initial values.
func eachExpression(p *rules.SourcePass, visit func(*syntax.Expr)) {
	eachStatement(p, func(_ *sema.Function, s *syntax.Stmt) { s.X.Walk(visit) })
	eachMembers(p, func(members *sema.Members) {
		for _, variable := range members.Variables {
			variable.Value.Walk(visit)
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
