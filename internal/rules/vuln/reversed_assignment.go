package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var reversedAssignment = &rules.Rule{
	ID: "reversed-assignment", Title: "=+ or =- stands for += or -=",
	Kind: finding.Vulnerability, Category: rules.Arithmetic, Severity: finding.Medium, SWC: []int{129}, CWE: []int{480},
	Why: "`x =+ 1` and `x =- 1` assign a signed number. The old value is lost.",
	Fix: "Write `+=` or `-=`.",
	Bad: `contract Score {
    int total;
    function lose(int points) external { total =- points; }
}`,
	Good: `contract Score {
    int total;
    function lose(int points) external { total -= points; }
}`,
	CheckSource: func(p *rules.SourcePass) {
		eachStatement(p, "", func(_ *sema.Function, s *syntax.Stmt) {
			e := s.X
			if e == nil || e.Kind != syntax.AssignExpr || e.Op != syntax.Assign {
				return
			}
			// x=-1 and x = -1 are ordinary ways to write a negative number.
			text, at := p.Source.Text, int(e.Y.Start)
			if at+1 < len(text) && text[at-1] == '=' && text[at+1] != text[at] && (text[at] == '+' || text[at] == '-' && text[at+1] == ' ') {
				p.Report(rules.Report{At: p.Site(e.Span), Message: fmt.Sprintf("=%c replaces the old value, where %[1]c= seems meant", text[at])})
			}
		})
	},
}
