package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var strictBalance = &rules.Rule{
	ID:       "strict-balance",
	Title:    "The contract's balance must be an exact amount",
	Kind:     finding.Vulnerability,
	Category: rules.DenialOfService,
	Severity: finding.Medium,
	SWC:      []int{132},
	CWE:      []int{697},
	Why: "Anyone can send a contract tokens, and can force ether on it with selfdestruct. One unit too many makes the comparison " +
		"false for good, and what it guards can no longer happen.",
	Fix: "Compare with >= or <=, or count deposits in a variable.",
	Bad: `pragma solidity ^0.8.0;

contract Goal {
    address payable immutable founder = payable(msg.sender);

    receive() external payable {}

    function collect() external {
        require(address(this).balance == 100 ether);
        founder.transfer(100 ether);
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Goal {
    address payable immutable founder = payable(msg.sender);

    receive() external payable {}

    function collect() external {
        require(address(this).balance >= 100 ether);
        founder.transfer(100 ether);
    }
}`,
	Check: checkStrictBalance,
}

func checkStrictBalance(p *rules.Pass) {
	for _, entry := range p.Entries {
		for _, block := range entry.Blocks {
			if entry.ReadOnly || block.Cond == nil || block.Test == nil || block.Cond.Any&(ir.FromBalance|ir.FromCall) == 0 {
				continue
			}
			ir.Literals(block.Cond, true, func(test *ir.Value, holds bool) {
				if test.Op != ir.Equal || !holds || !needsExactHolding(test) || !block.Required && (test.Y.IsZero() || !paysWithin(p, block)) ||
					test.Y.IsZero() && followsSweep(p, block.Test) {
					return
				}
				p.Report(rules.Report{
					At:      block.Test.Site.OutsideLibraries(),
					Message: fmt.Sprintf("%s needs the contract's balance to be an exact amount, which anyone can spoil by sending it a little more", entryLabel(block.Test)),
				})
			})
		}
	}
}

// needsExactHolding leaves out a comparison of two readings in one transaction, which no earlier gift can upset.
func needsExactHolding(test *ir.Value) bool {
	holding, other := test.X, test.Y
	if !facts.IsHolding(holding) {
		holding, other = other, holding
	}
	if holding.Op == ir.Result && other.IsZero() { // asks whether a position has been closed
		return false
	}
	return facts.IsHolding(holding) && other.Any&^(ir.FromStorage|ir.FromCallValue) == 0
}

func paysWithin(p *rules.Pass, block *ir.Block) bool {
	return slices.ContainsFunc(p.Payouts(block.Entry), func(payout *ir.Op) bool { return block.Dominates(payout.Block) })
}

// followsSweep reports whether all the ether has been paid out before a test, gifts included.
func followsSweep(p *rules.Pass, test *ir.Op) bool {
	return slices.ContainsFunc(p.Payouts(test.Entry()), func(payout *ir.Op) bool {
		return payout.Kind == ir.Invoke && payout.Call.Ether.Op == ir.Balance && payout.Dominates(test)
	})
}
