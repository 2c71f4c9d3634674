package vuln

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var truncatingCast = &rules.Rule{
	ID: "truncating-cast", Title: "A cast cuts off a number that the caller controls",
	Kind: finding.Vulnerability, Category: rules.Arithmetic, Severity: finding.Medium, SWC: []int{101}, CWE: []int{197, 681},
	Why: "A conversion to a narrower type drops the high bits without reverting, in every version of Solidity. The contract then " +
		"records one amount while it pays, takes or checks another.",
	Fix: "Check the range first, or use a checked cast such as `SafeCast`.",
	Bad: `contract Vault {
    mapping(address => uint64) credit;
    function withdraw(uint amount) external {
        credit[msg.sender] -= uint64(amount);
        payable(msg.sender).transfer(amount);
    }
}`,
	Good: `contract Vault {
    mapping(address => uint64) credit;
    function withdraw(uint amount) external {
        require(amount <= type(uint64).max);
        credit[msg.sender] -= uint64(amount);
        payable(msg.sender).transfer(amount);
    }
}`,
	NeedsSource: true,
	Check: func(p *rules.Pass) {
		for _, op := range p.Ops(ir.Compute) {
			if op.Opcode != ir.Narrow || op.Signed || op.Bits == 160 || op.Value.Op != ir.Narrow || op.Entry().ReadOnly || op.X.Data&ir.FromInput == 0 ||
				!p.Open(op) || !p.Unbounded(op, op.X, int(op.Bits)+1) {
				continue
			}
			use := p.UseOf(op)
			kept, whole := cmp.Or(use.Tallied, use.Stored), usedWhole(op)
			if kept == nil || whole == nil {
				continue
			}
			p.Report(rules.Report{
				At: op.Site.OutsideLibraries(),
				Message: fmt.Sprintf("%s records only the low %d bits of %s, but acts on all of it",
					entryLabel(op), op.Bits, argumentLabel(p, op, op.X, "this number")),
				Related: []rules.Note{{At: kept.Site, Message: "the cut number is recorded here"}, {At: whole.Site.OutsideLibraries(), Message: "the whole number is used here"}},
			})
		}
	},
}

// usedWhole returns a payment or a tally of a cast's operand, uncut.
func usedWhole(cast *ir.Op) *ir.Op {
	for _, op := range cast.Entry().Ops {
		if op.Kind == ir.Invoke && facts.Gravity(op) == facts.MovesFunds && (op.Call.Ether == cast.X || slices.Contains(op.Call.Args, cast.X)) ||
			op.Kind == ir.Write && (facts.Increase(op) == cast.X || facts.Decrease(op) == cast.X) {
			return op
		}
	}
	return nil
}
