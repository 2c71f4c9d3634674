package vuln

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var divideBeforeMultiply = &rules.Rule{
	ID: "divide-before-multiply", Title: "A quotient is multiplied after it was rounded down",
	Kind: finding.Vulnerability, Category: rules.Arithmetic, Severity: finding.Medium, SWC: []int{101}, CWE: []int{682, 1339},
	Why: "Division drops the remainder, and a later multiplication magnifies what was dropped. A ratio of two amounts is rounded to a " +
		"whole number, often zero. It is low where the divisor is a large constant, and informational where only dust is lost.",
	Fix: "Multiply first, and divide last.",
	Bad: `contract Pool {
    uint total;
    mapping(address => uint) share;
    function join(uint amount) external { total += amount; share[msg.sender] = amount / total * 100; }
}`,
	Good: `contract Pool {
    uint total;
    mapping(address => uint) share;
    function join(uint amount) external { total += amount; share[msg.sender] = amount * 100 / total; }
}`,
	NeedsSource: true,
	Check: func(p *rules.Pass) {
		for _, op := range p.Ops(ir.Compute) {
			if op.Opcode != ir.Mul || op.Assembly {
				continue
			}
			for _, quotient := range [...]*ir.Value{op.X, op.Y} {
				if quotient.Op != ir.Div {
					continue
				}
				division := inSameExpression(op, quotient)
				if division == nil || roundsOnPurpose(p, op, quotient) {
					continue
				}
				report := rules.Report{
					At: op.Site.OutsideLibraries(), Severity: finding.Low, Message: "This multiplies a quotient that has already lost its remainder",
					Related: []rules.Note{{At: division.Site.OutsideLibraries(), Message: "it is rounded down here"}},
				}
				switch divisor := p.Settled(quotient.Y); {
				case isAmount(p, divisor):
					report.Severity, report.Message = finding.Medium, "This ratio of two amounts is rounded down to a whole number, perhaps zero, before it is multiplied"
				case divisor.Op != ir.Const || divisor.Bits < 20: // a percentage loses only dust
					report.Severity = finding.Info
				}
				p.Report(report)
			}
		}
	},
}

// roundsOnPurpose recognises rounding to a multiple, counting whole periods, and a dividend that was scaled up to keep its precision.
func roundsOnPurpose(p *rules.Pass, product *ir.Op, quotient *ir.Value) bool {
	factor := product.X
	if factor == quotient {
		factor = product.Y
	}
	dividend := p.Settled(quotient.X)
	return factor == quotient.Y || factor.Op == ir.Exp || dividend.Data&(ir.FromTime|ir.FromBlockNumber) != 0 || dividend.Op == ir.Const ||
		p.FindData(quotient.X, ir.FromAnything, func(v *ir.Value) bool { return v.Op == ir.Mul || v.Op == ir.Shl }) != nil
}

// inSameExpression returns the division that gives an operand of a product, if it is written within that product.
// A quotient that is given a name first is mostly an amount in its own right, such as a fee.
func inSameExpression(product *ir.Op, quotient *ir.Value) *ir.Op {
	const farthest = 16
	whole, ops := product.Site.OutsideLibraries(), product.Entry().Ops
	for _, op := range slices.Backward(ops[max(0, product.Index-farthest):product.Index]) {
		if site := op.Site.OutsideLibraries(); op.Kind == ir.Compute && op.Value == quotient && site.Frame == whole.Frame &&
			whole.Contains(site.Span) && site != whole {
			return op
		}
	}
	return nil
}

// isAmount tells a balance or a running total, which can be as large as the dividend, from a setting.
func isAmount(p *rules.Pass, v *ir.Value) bool {
	switch v.Op {
	case ir.Load:
		return slices.ContainsFunc(p.Writes(v.Var), func(write *ir.Op) bool {
			return facts.Increase(write) != nil && facts.Increase(write).Op != ir.Const && p.Open(write)
		})
	case ir.Result:
		return v.Source.Call.Selector == facts.BalanceOf || v.Source.Call.Selector == facts.TotalSupply
	}
	return v.Op == ir.Balance
}
