package vuln

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var ineffectiveCheck = &rules.Rule{
	ID: "ineffective-check", Title: "A check that stops nobody",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{135}, CWE: []int{284, 697},
	Why: "The code reads as if it were protected, and is not: a modifier does nothing, a comparison stands without `require`, or the " +
		"test of the owner is the wrong way round.",
	Fix: "Make the check revert for those whom it should stop.",
	Bad: `contract Vault {
    address owner = msg.sender;
    uint fee;
    modifier onlyOwner() { msg.sender == owner; _; }
    function setFee(uint next) external onlyOwner { fee = next; }
}`,
	Good: `contract Vault {
    address owner = msg.sender;
    uint fee;
    modifier onlyOwner() { require(msg.sender == owner); _; }
    function setFee(uint next) external onlyOwner { fee = next; }
}`,
	CheckSource: func(p *rules.SourcePass) {
		eachStatement(p, "", func(function *sema.Function, s *syntax.Stmt) {
			if s.Kind != syntax.ExprStmt {
				return
			}
			if e := s.X.Unparen(); e.Kind == syntax.BinaryExpr && e.Op.IsComparison() {
				report := rules.Report{At: p.Site(e.Span), Severity: finding.Medium, Message: "The result of this comparison is thrown away: it checks nothing and assigns nothing"}
				if isBuiltin(p.Info(e.X), "msg.sender") || isBuiltin(p.Info(e.Y), "msg.sender") {
					report.Severity, report.Message = finding.High, "The caller is compared here, but the result is thrown away, so everyone passes"
					report.Related = usersOfModifier(p, function)
				}
				p.Report(report)
			}
		})
	},
	Check: func(p *rules.Pass) {
		reportInvertedChecks(p)
		if p.Declared != nil && !p.Abstract {
			reportEmptyModifiers(p)
		}
	},
}

func usersOfModifier(p *rules.SourcePass, modifier *sema.Function) (notes []rules.Note) {
	eachMembers(p, func(members *sema.Members) {
		for _, function := range members.Functions {
			if slices.ContainsFunc(function.Modifiers, func(use *syntax.Invocation) bool { return p.Info(use.Target).Ref == modifier }) {
				notes = append(notes, rules.Note{At: p.Site(function.Name.Span), Message: "anyone can call this"})
			}
		}
	})
	return notes
}

// reportInvertedChecks finds functions that are closed to the owner alone, where nothing is open to the owner alone.
func reportInvertedChecks(p *rules.Pass) {
	var first *ir.Op
	var exposed []*ir.Op
	for _, entry := range p.Entries {
		if check := p.ExcludesOwner(entry); check != nil {
			if gravest := facts.Gravest(entry); gravest != nil && p.Open(gravest) {
				first, exposed = cmp.Or(first, check), append(exposed, gravest)
			}
		}
	}
	if first != nil {
		slices.SortStableFunc(exposed, func(a, b *ir.Op) int { return cmp.Compare(facts.Gravity(b), facts.Gravity(a)) })
		summary, notes := unlocked(p, exposed)
		p.Report(rules.Report{At: first.Site, Message: "This check stops only the owner: everyone else can call " + summary, Related: notes})
	}
}

func reportEmptyModifiers(p *rules.Pass) {
	for _, contract := range p.Declared.Linearization {
		for _, modifier := range contract.Functions {
			if modifier.Kind != syntax.Modifier || modifier.Body == nil || modifier.Broken || len(modifier.Body.List) != 1 ||
				modifier.Body.List[0].Kind != syntax.PlaceholderStmt || p.Declared.Override(modifier) != modifier {
				continue
			}
			report := rules.Report{
				At: declarationSite(modifier.Unit, contract, modifier.Name.Text, modifier.Name.Span), Severity: finding.Medium,
				Message: fmt.Sprintf("The modifier %s does nothing, so the functions that rely on it are unprotected", modifier.Name.Text),
			}
			for _, entry := range p.Entries {
				if gravest := facts.Gravest(entry); gravest != nil && p.Open(gravest) && isWrappedBy(gravest, p.Declared, modifier) {
					report.Related = append(report.Related, rules.Note{At: entry.Site, Message: "anyone can call this"})
				}
			}
			if len(report.Related) > 0 {
				p.Report(report)
			}
		}
	}
}

func isWrappedBy(op *ir.Op, heir *sema.Contract, modifier *sema.Function) bool {
	functions, _ := heir.Interface()
	return slices.ContainsFunc(functions, func(f *sema.Function) bool {
		return f.Name.Span == op.Entry().Site.Span && slices.ContainsFunc(f.Modifiers, func(use *syntax.Invocation) bool { return use.Target.Text == modifier.Name.Text })
	})
}
