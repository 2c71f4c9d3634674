package vuln

import (
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var unboundedSwap = &rules.Rule{
	ID:       "unbounded-swap",
	Title:    "A swap accepts any price, or any delay",
	Kind:     finding.Vulnerability,
	Category: rules.FrontRunning,
	Severity: finding.Medium,
	SWC:      []int{114},
	CWE:      []int{362},
	Why: "With no least amount, or one that is quoted from the same pool in the same transaction, whoever sees the transaction " +
		"can move the price before it and back after it, and keep the difference. A deadline taken from the block is always " +
		"met, so the trade can be held back until its limit is out of date. A token's sale of its own fees is reported as info: " +
		"it has no caller who could name a price.",
	Fix: "Take the least amount and the deadline from the caller, or derive the amount from an oracle that one trade cannot " +
		"move.",
	Bad: `pragma solidity ^0.8.0;

interface IRouter {
    function swapExactETHForTokens(uint256 least, address[] calldata path, address to, uint256 deadline)
        external payable returns (uint256[] memory);
}

contract Buyer {
    IRouter router;

    function buy(address[] calldata path) external payable {
        router.swapExactETHForTokens{value: msg.value}(0, path, msg.sender, block.timestamp);
    }
}`,
	Good: `pragma solidity ^0.8.0;

interface IRouter {
    function swapExactETHForTokens(uint256 least, address[] calldata path, address to, uint256 deadline)
        external payable returns (uint256[] memory);
}

contract Buyer {
    IRouter router;

    function buy(address[] calldata path, uint256 least, uint256 deadline) external payable {
        router.swapExactETHForTokens{value: msg.value}(least, path, msg.sender, deadline);
    }
}`,
	Check: checkUnboundedSwap,
}

func checkUnboundedSwap(p *rules.Pass) {
	var found tally
	isToken := p.Entry(facts.Transfer) != nil
	for _, op := range p.Ops(ir.Invoke) {
		swap, isSwap := p.SwapOf(op.Call)
		if !isSwap {
			continue
		}
		report := rules.Report{Severity: finding.Medium}
		switch least := p.Settled(swap.Least); {
		case least.Op == ir.Const && least.Bits == 1:
			report.Message = "This swap accepts any amount in return, so it can be sandwiched for nearly all of its value"
		case least.Data&ir.FromInput == 0 && p.FindData(least, ir.FromCall, facts.IsSpotQuote) != nil:
			report.Message = "This swap's least amount is quoted from the pool in the same transaction, so a sandwich moves the limit with the price"
		case least.Data&ir.FromInput != 0 && swap.Deadline != nil && swap.Deadline.Data&(ir.FromTime|ir.FromInput) == ir.FromTime:
			report.Severity, report.Message = finding.Low, "This swap's deadline is taken from the block, so the transaction can be held back until its limit is out of date"
		default:
			continue
		}
		sellsFees := isToken && (swap.Sold != nil && swap.Sold.Op == ir.Self || reachedFromTransfer(p, op))
		switch {
		case sellsFees:
			report.Severity = finding.Info
		case p.ChecksProceeds(op):
			continue
		case !p.Exposed(op):
			report.Severity = finding.Low
		}
		found.addUnder(op.Entry(), op, report)
	}
	found.report(p)
}

// reachedFromTransfer reports whether the token's own transfer runs the same code as a call.
func reachedFromTransfer(p *rules.Pass, call *ir.Op) bool {
	type key struct{}
	return facts.Keep(p.Contract, key{}, func() map[ir.Spot]bool {
		spots := map[ir.Spot]bool{}
		for _, op := range p.Entry(facts.Transfer).Ops {
			if op.Kind == ir.Invoke {
				spots[op.Site.Spot()] = true
			}
		}
		return spots
	})[call.Site.Spot()]
}
