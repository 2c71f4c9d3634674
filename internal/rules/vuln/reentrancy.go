package vuln

import (
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var reentrancy = &rules.Rule{
	ID:       "reentrancy",
	Title:    "State is updated after a call that an outsider controls",
	Kind:     finding.Vulnerability,
	Category: rules.Reentrancy,
	Severity: finding.High,
	SWC:      []int{107},
	CWE:      []int{841},
	Why: "The account that is called runs its own code before the function goes on. If it calls back, it finds balances and " +
		"flags that are not yet updated, and can be paid twice, pass a limit twice, or spend the same credit through another " +
		"function. A lock counts only where it really shuts that way in. Calls with the 2,300 gas of send and transfer, and " +
		"static calls, cannot call back to any effect.",
	Fix: "Update all state before the call. Otherwise put one lock on every function that uses that state.",
	Bad: `pragma solidity ^0.8.0;

contract Bank {
    mapping(address => uint256) credit;

    function deposit() external payable {
        credit[msg.sender] += msg.value;
    }

    function withdraw() external {
        uint256 amount = credit[msg.sender];
        (bool paid, ) = msg.sender.call{value: amount}("");
        require(paid);
        credit[msg.sender] = 0;
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Bank {
    mapping(address => uint256) credit;

    function deposit() external payable {
        credit[msg.sender] += msg.value;
    }

    function withdraw() external {
        uint256 amount = credit[msg.sender];
        credit[msg.sender] = 0;
        (bool paid, ) = msg.sender.call{value: amount}("");
        require(paid);
    }
}`,
	Check: checkReentrancy,
}

func checkReentrancy(p *rules.Pass) {
	var found tally
	for _, hazard := range worstHazards(p) {
		if hazard.call.Handover != facts.ToOutsider {
			continue
		}
		report := hazard.describe("the callee")
		// A token that the caller names may be worthless, and a small gas limit leaves room for little.
		call := hazard.call.Call
		if report.Severity = finding.Medium; hazard.Pays && !facts.IsTokenMove(call.Selector) && (call.Gas == nil || call.Gas.Bits > 16) {
			report.Severity = finding.High
		}
		found.add(hazard.call.Op, report)
	}
	found.report(p)
}
