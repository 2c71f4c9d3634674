package vuln

import (
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var compilerBug = &rules.Rule{
	ID: "compiler-bug", Title: "Code that the chosen compiler builds wrongly",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.Medium, SWC: []int{102}, CWE: []int{1103},
	Why: "The pragma allows only releases with a known bug that this code meets. Before 0.5.10, negative numbers are stored wrongly when a " +
		"whole array of signed integers is assigned, and the new ABI encoder garbles arrays of fixed-size arrays. Before 0.4.5, a " +
		"conversion to an enum is not checked.",
	Fix: "Require a current compiler.",
	Bad: `pragma solidity 0.5.8;
contract Table {
    int128[2] steps;
    function reset() external { steps = [int128(-1), -2]; }
}`,
	Good: `pragma solidity 0.5.17;
contract Table {
    int128[2] steps;
    function reset() external { steps = [int128(-1), -2]; }
}`,
	CheckSource: func(p *rules.SourcePass) {
		if p.Newest >= syntax.V(5, 10) {
			return
		}
		isGrid := func(e *syntax.Expr) bool {
			t := p.Info(e).Type
			return t.Kind == sema.Array && t.Elem.Kind == sema.Array && t.Elem.Length != sema.Dynamic
		}
		eachExpression(p, "", func(_ *sema.Function, e *syntax.Expr) {
			var fault string
			switch t := p.Info(e).Type; {
			case e.Kind == syntax.AssignExpr && t.Kind == sema.Array && t.Elem.Kind == sema.Int && isStored(p, e.X):
				fault = "Before 0.5.10, assigning an array of signed integers to storage can turn negative numbers into positive ones"
			case e.Kind != syntax.CallExpr:
			case isBuiltin(p.Info(e.X), "abi.encode") && slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return isGrid(arg) && isStored(p, arg) }):
				fault = "Before 0.5.10, a stored array of fixed-size arrays is encoded wrongly"
			case p.Newest < syntax.V(4, 5) && t.Kind == sema.Enum && p.Info(e.X).Type.Kind == sema.Meta && len(e.Args) == 1 &&
				p.Info(e.Args[0]).Type.IsInteger():
				fault = "Before 0.4.5, this conversion lets through numbers that the enum does not have"
			}
			if fault != "" {
				p.Report(rules.Report{At: p.Site(e.Span), Message: fault})
			}
		})
	},
}
