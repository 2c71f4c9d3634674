package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var assemblyReturn = &rules.Rule{
	ID: "assembly-return", Title: "return in assembly skips the rest of the caller",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.Medium, SWC: []int{135}, CWE: []int{670},
	Why: "In assembly, `return` ends the whole external call, not the function that it stands in. What its callers meant to do " +
		"afterwards never happens: a check is skipped, or a lock stays set.",
	Fix: "Assign the result variable, and use `leave` in a function of assembly.",
	Bad: `contract Counter {
    uint count;
    function one() internal pure returns (uint n) {
        assembly { mstore(0, 1) return(0, 32) }
    }
    function step() external {
        uint n = one();
        count += n;
    }
}`,
	Good: `contract Counter {
    uint count;
    function one() internal pure returns (uint n) {
        assembly { n := 1 }
    }
    function step() external {
        uint n = one();
        count += n;
    }
}`,
	CheckSource: func(p *rules.SourcePass) {
		eachStatement(p, "", func(_ *sema.Function, block *syntax.Stmt) {
			if block.Kind != syntax.BlockStmt || len(block.List) < 2 {
				return
			}
			for i, s := range block.List[:len(block.List)-1] {
				if s.X == nil || s.X.Kind != syntax.CallExpr || block.List[i+1].Kind == syntax.ReturnStmt && block.List[i+1].X == nil {
					continue
				}
				callee, ok := p.Info(s.X.X).Ref.(*sema.Function)
				if ok && s.X.X.Kind == syntax.IdentExpr && endsCall(callee.Body) {
					p.Report(rules.Report{
						At:      p.Site(s.X.Span),
						Message: fmt.Sprintf("%s() ends the whole call with return in assembly, so what follows here never runs", callee.Name.Text),
						Related: []rules.Note{{At: p.Site(block.List[i+1].Span), Message: "this is skipped"}},
					})
				}
			}
		})
	},
}

// endsCall reports whether the last thing that a statement does, unless it reverts, is assembly's return.
func endsCall(s *syntax.Stmt) bool {
	switch {
	case s == nil:
		return false
	case s.Kind == syntax.ExprStmt:
		return s.X.Kind == syntax.YulCall && s.X.Text == "return"
	case s.Kind == syntax.ClauseStmt:
		return s.X == nil && endsCall(s.Body) // the default of a switch
	}
	isSequence := s.Kind == syntax.BlockStmt || s.Kind == syntax.AssemblyStmt || s.Kind == syntax.SwitchStmt
	return isSequence && len(s.List) > 0 && endsCall(s.List[len(s.List)-1])
}
