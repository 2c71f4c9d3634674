package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var swappedShift = &rules.Rule{
	ID: "swapped-shift", Title: "The operands of a shift in assembly are swapped",
	Kind: finding.Vulnerability, Category: rules.Arithmetic, Severity: finding.Medium, SWC: []int{129}, CWE: []int{683},
	Why: "In assembly the number of bits comes first: `shr(8, x)` is `x >> 8`. Written the other way round, it shifts the constant.",
	Fix: "Swap the operands.",
	Bad: `contract Bits {
    function high(uint word) external pure returns (uint part) {
        assembly { part := shr(word, 128) }
    }
}`,
	Good: `contract Bits {
    function high(uint word) external pure returns (uint part) {
        assembly { part := shr(128, word) }
    }
}`,
	CheckSource: func(p *rules.SourcePass) {
		eachExpression(p, func(e *syntax.Expr) {
			if e.Kind != syntax.YulCall || e.Text != "shl" && e.Text != "shr" && e.Text != "sar" || len(e.Args) != 2 || !isDecimal(e.Args[1]) {
				return
			}
			// A bit or a mask is shifted on purpose; a count of whole bytes is not.
			count := p.Info(e.Args[1]).Type.Value
			if variable, ok := p.Info(e.Args[0]).Ref.(*sema.Variable); e.Args[0].Kind == syntax.NumberExpr || ok && variable.Mutability == syntax.Constant || count == nil {
				return
			}
			if bits := count.Num().Int64(); bits >= 8 && bits < 256 && bits%8 == 0 {
				p.Report(rules.Report{At: p.Site(e.Span), Message: fmt.Sprintf("This shifts the constant %d, where a shift by %[1]d bits seems meant", bits)})
			}
		})
	},
}
