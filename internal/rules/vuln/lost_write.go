package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

var lostWrite = &rules.Rule{
	ID: "lost-write", Title: "A copy in memory is changed instead of storage",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.Medium, SWC: []int{135}, CWE: []int{563},
	Why: "Assigning a stored struct or array to a `memory` variable copies it. The change is made to the copy, which is then thrown " +
		"away.",
	Fix: "Declare the variable `storage`, or write it back.",
	Bad: `contract Grants {
    struct Grant { uint amount; bool paid; }
    mapping(address => Grant) grants;
    function claim() external {
        Grant memory grant = grants[msg.sender];
        require(!grant.paid);
        grant.paid = true;
        payable(msg.sender).transfer(grant.amount);
    }
}`,
	Good: `contract Grants {
    struct Grant { uint amount; bool paid; }
    mapping(address => Grant) grants;
    function claim() external {
        Grant storage grant = grants[msg.sender];
        require(!grant.paid);
        grant.paid = true;
        payable(msg.sender).transfer(grant.amount);
    }
}`,
	CheckSource: func(p *rules.SourcePass) {
		eachStatement(p, "memory", func(function *sema.Function, s *syntax.Stmt) {
			if s.Kind != syntax.DeclStmt || len(s.Vars) != 1 || s.Vars[0] == nil || s.Vars[0].Location != syntax.Memory || s.X == nil ||
				function.Mutability == syntax.View || function.Mutability == syntax.Pure {
				return
			}
			if origin, _ := p.Info(rootOf(s.X)).Ref.(*sema.Variable); origin == nil || origin.Local && !origin.Pointer {
				return
			}
			if write := lostWriteTo(p, function, p.Variable(s.Vars[0])); write != nil {
				p.Report(rules.Report{
					At:      p.Site(write.Span),
					Message: fmt.Sprintf("This changes only %s, a copy in memory that is never stored", s.Vars[0].Name.Text),
					Related: []rules.Note{{At: p.Site(s.Span), Message: "it is copied from storage here"}},
				})
			}
		})
	},
}

// rootOf returns the variable that an expression is a member or an element of.
func rootOf(e *syntax.Expr) *syntax.Expr {
	for e.Kind == syntax.MemberExpr || e.Kind == syntax.IndexExpr {
		e = e.X
	}
	return e
}

// lostWriteTo returns an assignment to a part of a copy after which neither that part nor the whole is used, or nil.
func lostWriteTo(p *rules.SourcePass, function *sema.Function, copied *sema.Variable) *syntax.Expr {
	var writes []*syntax.Expr
	parts := map[*syntax.Expr]string{} // each mention, with the member that it selects
	var mentions []*syntax.Expr
	var loops []source.Span
	function.Body.Walk(func(s *syntax.Stmt) {
		if (s.Kind == syntax.LoopStmt || s.Kind == syntax.DoStmt) && !s.Contains(copied.Span) {
			loops = append(loops, s.Span)
		}
		s.X.Walk(func(e *syntax.Expr) {
			switch {
			case e.Kind == syntax.AssignExpr || e.Op == syntax.Inc || e.Op == syntax.Dec:
				if root := rootOf(e.X); root != e.X && p.Info(root).Ref == copied {
					writes = append(writes, e)
				}
			case e.Kind == syntax.MemberExpr && e.X.Kind == syntax.IdentExpr:
				if _, isField := p.Info(e).Ref.(*sema.Variable); isField {
					parts[e.X] = e.Text
				}
			case p.Info(e).Ref == copied:
				mentions = append(mentions, e)
			}
		})
	})
	for _, write := range writes {
		part := parts[rootOf(write.X)]
		used := func(mention *syntax.Expr) bool {
			inOneLoop := slices.ContainsFunc(loops, func(loop source.Span) bool { return loop.Contains(write.Span) && loop.Contains(mention.Span) })
			return (mention.Start >= write.End || inOneLoop && !write.Contains(mention.Span)) && (parts[mention] == "" || parts[mention] == part)
		}
		if !slices.ContainsFunc(mentions, used) {
			return write
		}
	}
	return nil
}
