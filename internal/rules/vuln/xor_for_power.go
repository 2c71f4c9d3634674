package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var xorForPower = &rules.Rule{
	ID: "xor-for-power", Title: "^ is used as if it were a power",
	Kind: finding.Vulnerability, Category: rules.Arithmetic, Severity: finding.Medium, SWC: []int{129}, CWE: []int{480},
	Why: "`^` is exclusive or: `10 ^ 18` is 24.",
	Fix: "Write `**`.",
	Bad: `contract Units {
    uint constant ONE = 10 ^ 18;
}`,
	Good: `contract Units {
    uint constant ONE = 10 ** 18;
}`,
	CheckSource: func(p *rules.SourcePass) {
		eachExpression(p, "^", func(_ *sema.Function, e *syntax.Expr) {
			if e.Kind != syntax.BinaryExpr || e.Op != syntax.BitXor {
				return
			}
			base, exponent := e.X, e.Y
			for base.Kind == syntax.BinaryExpr && base.Op == syntax.Mul { // 5 * 10 ^ 18 groups as (5 * 10) ^ 18
				base = base.Y
			}
			for exponent.Kind == syntax.BinaryExpr && exponent.Op != syntax.Pow {
				exponent = exponent.X
			}
			if isDecimal(base) && (base.Text == "10" && !isHexadecimal(exponent) || base.Text == "2" && isDecimal(exponent)) {
				p.Report(rules.Report{At: p.Site(e.Span), Message: fmt.Sprintf("This is %s exclusive-or a number, not a power of %[1]s", base.Text)})
			}
		})
	},
}
