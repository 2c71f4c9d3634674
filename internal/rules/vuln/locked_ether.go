package vuln

import (
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var lockedEther = &rules.Rule{
	ID:       "locked-ether",
	Title:    "Ether can come in and never go out",
	Kind:     finding.Vulnerability,
	Category: rules.Other,
	Severity: finding.Medium,
	CWE:      []int{664},
	Why: "The contract has a function that accepts ether, and no code that sends any, delegates or self-destructs. Whatever is " +
		"paid in stays there for good.",
	Fix: "Add a way to withdraw, or stop accepting ether.",
	Bad: `pragma solidity ^0.8.0;

contract Tickets {
    mapping(address => uint256) held;

    function buy() external payable {
        held[msg.sender] += msg.value / 1 gwei;
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Tickets {
    mapping(address => uint256) held;
    address payable immutable seller = payable(msg.sender);

    function buy() external payable {
        held[msg.sender] += msg.value / 1 gwei;
        seller.transfer(msg.value);
    }
}`,
	Check: checkLockedEther,
}

func checkLockedEther(p *rules.Pass) {
	if p.Abstract || len(p.Gaps) > 0 || len(p.Ops(ir.Destruct)) > 0 || len(p.Ops(ir.Opaque)) > 0 ||
		slices.ContainsFunc(p.Ops(ir.Invoke), func(op *ir.Op) bool { return op.Call.Kind == ir.Delegate || !op.Call.Ether.IsZero() }) {
		return
	}
	var worst rules.Report
	for _, entry := range p.Entries {
		if !entry.Payable || entry.Exit == nil || refusesEther(p, entry.Exit) {
			continue
		}
		asks := slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
			return op.Kind != ir.Emit && op.Value != nil && op.Value.Any&ir.FromCallValue != 0
		})
		report := rules.Report{At: entry.Site, Severity: finding.Low, Message: "The contract accepts ether here and has no way to send any out"}
		switch {
		case asks:
			report.Severity, report.Message = finding.Medium, "The contract takes payment in ether here and has no way to send any out"
		case entry.Kind == ir.Function: // payable only to save gas, or because an interface says so
			continue
		}
		if report.Severity > worst.Severity {
			worst = report
		}
	}
	if worst.Severity != 0 {
		p.Report(worst)
	}
}
