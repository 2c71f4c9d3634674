package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var tautology = &rules.Rule{
	ID: "tautology", Title: "A comparison always has the same result",
	Kind: finding.Vulnerability, Category: rules.Arithmetic, Severity: finding.Medium, SWC: []int{129}, CWE: []int{570, 571},
	Why: "An unsigned number is never below zero, and a narrow one never passes its type's limit. A guard against underflow that is " +
		"written this way guards nothing, and a loop with such a condition cannot end. A harmless `x >= 0` is only informational.",
	Fix: "Compare the operands before subtracting, or use a type that can hold the limit.",
	Bad: `pragma solidity ^0.7.0;
contract Bank {
    mapping(address => uint) balance;
    function spend(uint amount) external {
        require(balance[msg.sender] - amount >= 0);
        balance[msg.sender] -= amount;
    }
}`,
	Good: `pragma solidity ^0.7.0;
contract Bank {
    mapping(address => uint) balance;
    function spend(uint amount) external {
        require(balance[msg.sender] >= amount);
        balance[msg.sender] -= amount;
    }
}`,
	CheckSource: func(p *rules.SourcePass) {
		eachStatement(p, "", func(_ *sema.Function, s *syntax.Stmt) {
			s.X.Walk(func(e *syntax.Expr) {
				if e.Kind != syntax.BinaryExpr || !e.Op.IsComparison() {
					return
				}
				subject, outcome, fixed := fixedOutcome(p, e)
				if !fixed {
					return
				}
				report := rules.Report{At: p.Site(e.Span), Severity: finding.Info, Message: fmt.Sprintf("This comparison is always %t", outcome)}
				switch subject = subject.Unparen(); {
				case s.Kind == syntax.LoopStmt && s.X == e && outcome && !leavesLoop(s.Body):
					report.Severity, report.Message = finding.Medium, report.Message+", so the loop ends only by failing"
				case subject.Kind == syntax.BinaryExpr && subject.Op == syntax.Sub && p.Newest < syntax.V(8, 0):
					report.Severity, report.Message = finding.Medium, report.Message+": an unsigned difference wraps instead of going below zero"
				case p.Info(e.X).Type.Kind != sema.Rational && p.Info(e.Y).Type.Kind != sema.Rational:
					report.Severity, report.Message = finding.Low, report.Message+": both sides are the same"
				}
				p.Report(report)
			})
		})
	},
}

// fixedOutcome returns the side of a comparison that varies, and the result if that cannot.
func fixedOutcome(p *rules.SourcePass, e *syntax.Expr) (subject *syntax.Expr, outcome, fixed bool) {
	subject, bound, op := e.X, e.Y, e.Op
	if isSameVariable(subject, bound) {
		return subject, op == syntax.Eq || op == syntax.LessEq || op == syntax.GreaterEq, true
	}
	below, above := op == syntax.Less || op == syntax.LessEq, op == syntax.Greater || op == syntax.GreaterEq
	if p.Info(subject).Type.Kind == sema.Rational {
		subject, bound, below, above = bound, subject, above, below
	}
	t, limit := p.Info(subject).Type, p.Info(bound).Type
	if t.Kind != sema.Uint || limit.Kind != sema.Rational {
		return nil, false, false
	}
	orEqual := op == syntax.LessEq || op == syntax.GreaterEq
	switch {
	case limit.Value.Sign() == 0:
		return subject, above, above && orEqual || below && !orEqual
	case limit.Value.IsInt() && limit.Value.Num().BitLen() > t.Bits:
		return subject, below || op == syntax.NotEq, true
	}
	return nil, false, false
}

func isSameVariable(a, b *syntax.Expr) bool {
	switch {
	case a == nil || b == nil || a.Kind != b.Kind || a.Text != b.Text:
		return false
	case a.Kind == syntax.IdentExpr:
		return true
	case a.Kind == syntax.MemberExpr:
		return isSameVariable(a.X, b.X)
	}
	return a.Kind == syntax.IndexExpr && isSameVariable(a.X, b.X) && isSameVariable(a.Y, b.Y)
}

func leavesLoop(body *syntax.Stmt) (leaves bool) {
	body.Walk(func(s *syntax.Stmt) { leaves = leaves || s.Kind == syntax.BreakStmt || s.Kind == syntax.ReturnStmt })
	return leaves
}
