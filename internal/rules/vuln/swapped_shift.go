package vuln

import (
	"fmt"
	"slices"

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
		eachExpression(p, "assembly", func(function *sema.Function, e *syntax.Expr) {
			if e.Kind != syntax.YulCall || e.Text != "shl" && e.Text != "shr" && e.Text != "sar" || len(e.Args) != 2 || !isDecimal(e.Args[1]) {
				return
			}
			count := p.Info(e.Args[1]).Type.Value
			variable, _ := p.Info(e.Args[0]).Ref.(*sema.Variable)
			if count == nil || e.Args[0].Kind == syntax.NumberExpr || variable != nil && variable.Mutability == syntax.Constant {
				return
			}
			// A mask is shifted on purpose, and so is a single bit, to the left by a count worked out on the spot.
			bits := count.Num().Int64()
			movesBit := e.Text == "shl" && bits&(bits-1) == 0 && !slices.Contains(function.Params, variable)
			if bits >= 8 && bits < 256 && bits%8 == 0 && !movesBit {
				p.Report(rules.Report{At: p.Site(e.Span), Message: fmt.Sprintf("This shifts the constant %d, where a shift by %[1]d bits seems meant", bits)})
			}
		})
	},
}
