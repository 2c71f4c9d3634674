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
		eachMembers(p, func(members *sema.Members) {
			for _, function := range members.Functions {
				reportLostThroughParameter(p, function)
			}
		})
		var last *sema.Function
		var uses *localUses
		eachStatement(p, "memory", func(function *sema.Function, s *syntax.Stmt) {
			if s.Kind != syntax.DeclStmt || len(s.Vars) != 1 || s.Vars[0] == nil || s.Vars[0].Location != syntax.Memory || s.X == nil ||
				function.Mutability == syntax.View || function.Mutability == syntax.Pure {
				return
			}
			if origin, _ := p.Info(rootOf(s.X)).Ref.(*sema.Variable); origin == nil || origin.Local && !origin.Pointer {
				return
			}
			if function != last {
				last, uses = function, localUsesIn(p, function)
			}
			if write := uses.lostWriteTo(p.Variable(s.Vars[0])); write != nil {
				p.Report(rules.Report{
					At:      p.Site(write.Span),
					Message: fmt.Sprintf("This changes only %s, a copy in memory that is never stored", s.Vars[0].Name.Text),
					Related: []rules.Note{{At: p.Site(s.Span), Message: "it is copied from storage here"}},
				})
			}
		})
	},
}

// reportLostThroughParameter finds a helper that changes its parameter for its caller's sake, and is given a copy of storage.
func reportLostThroughParameter(p *rules.SourcePass, helper *sema.Function) {
	if helper.Body == nil || helper.IsPublic() || len(helper.Results) > 0 {
		return
	}
	for i, param := range helper.Params {
		if param.Pointer || param.Type.Kind != sema.Struct && param.Type.Kind != sema.Array {
			continue
		}
		if write := localUsesIn(p, helper).lostWriteTo(param); write != nil {
			eachExpression(p, helper.Name.Text, func(_ *sema.Function, call *syntax.Expr) {
				if call.Kind == syntax.CallExpr && p.Info(call.X).Ref == helper && len(call.Args) == len(helper.Params) && isStored(p, call.Args[i]) {
					p.Report(rules.Report{
						At:      p.Site(call.Span),
						Message: fmt.Sprintf("%s() gets a copy in memory, so its change to %s is never stored", helper.Name.Text, param.Name.Text),
						Related: []rules.Note{{At: p.Site(write.Span), Message: "this changes only the copy"}},
					})
				}
			})
		}
	}
}

// localUses is what a function does with its structs and arrays in memory.
type localUses struct {
	writes, mentions map[sema.Symbol][]*syntax.Expr
	// fields has the field that a mention selects, if it does.
	fields map[*syntax.Expr]string
	loops  []source.Span
}

func localUsesIn(p *rules.SourcePass, function *sema.Function) *localUses {
	uses := &localUses{writes: map[sema.Symbol][]*syntax.Expr{}, mentions: map[sema.Symbol][]*syntax.Expr{}, fields: map[*syntax.Expr]string{}}
	inMemory := func(e *syntax.Expr) bool {
		variable, ok := p.Info(e).Ref.(*sema.Variable)
		return ok && variable.Location == syntax.Memory
	}
	function.Body.Walk(func(s *syntax.Stmt) {
		if s.Kind == syntax.LoopStmt || s.Kind == syntax.DoStmt {
			uses.loops = append(uses.loops, s.Span)
		}
		s.X.Walk(func(e *syntax.Expr) {
			switch ref := p.Info(e).Ref; {
			case e.Kind == syntax.AssignExpr || e.Op == syntax.Inc || e.Op == syntax.Dec:
				if root := rootOf(e.X); root != e.X && inMemory(root) {
					uses.writes[p.Info(root).Ref] = append(uses.writes[p.Info(root).Ref], e)
				}
			case e.Kind == syntax.MemberExpr:
				if _, isField := ref.(*sema.Variable); isField && inMemory(e.X) {
					uses.fields[e.X] = e.Text
				}
			case inMemory(e):
				uses.mentions[ref] = append(uses.mentions[ref], e)
			}
		})
	})
	return uses
}

// lostWriteTo returns an assignment to a part of a copy after which neither that part nor the whole is used, or nil.
func (u *localUses) lostWriteTo(copied *sema.Variable) *syntax.Expr {
	for _, write := range u.writes[copied] {
		field := u.fields[rootOf(write.X)]
		used := func(mention *syntax.Expr) bool {
			repeats := func(loop source.Span) bool {
				return loop.Contains(write.Span) && loop.Contains(mention.Span) && !loop.Contains(copied.Span)
			}
			return (u.fields[mention] == "" || u.fields[mention] == field) &&
				(mention.Start >= write.End || !write.Contains(mention.Span) && slices.ContainsFunc(u.loops, repeats))
		}
		if !slices.ContainsFunc(u.mentions[copied], used) {
			return write
		}
	}
	return nil
}
