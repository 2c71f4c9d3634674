package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var uncheckedCall = &rules.Rule{
	ID:       "unchecked-call",
	Title:    "The failure of a low-level call goes unnoticed",
	Kind:     finding.Vulnerability,
	Category: rules.UncheckedCalls,
	Severity: finding.Medium,
	SWC:      []int{104},
	CWE:      []int{252},
	Why: "send, call and delegatecall return false when they fail; they do not revert. If nothing looks at that result, the " +
		"function goes on as if the payment or the call had been made, and what it has debited or marked as done is lost.",
	Fix: "Require the result, or record the failure so that the payee can try again.",
	Bad: `pragma solidity ^0.8.0;

contract Bank {
    mapping(address => uint256) credit;

    function withdraw() external {
        uint256 amount = credit[msg.sender];
        credit[msg.sender] = 0;
        payable(msg.sender).send(amount);
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Bank {
    mapping(address => uint256) credit;

    function withdraw() external {
        uint256 amount = credit[msg.sender];
        credit[msg.sender] = 0;
        require(payable(msg.sender).send(amount));
    }
}`,
	Check: checkUncheckedCall,
}

func checkUncheckedCall(p *rules.Pass) {
	var found tally
	for _, op := range p.WithConstructor(ir.Invoke) {
		call := op.Call
		if call.Success == nil || call.Caught || p.Heeded(call.Success) || slices.ContainsFunc(call.Results, p.Heeded) || facts.IsPrecompile(call.Target) {
			continue
		}
		report := rules.Report{Severity: finding.Low, Message: fmt.Sprintf("If %s fails, %s goes on as if it had succeeded", callLabel(call), entryLabel(op))}
		switch {
		case op.Assembly && call.Kind == ir.Static, p.Access(op).Who == facts.Nobody: // it is judged by its output, or only simulated
			continue
		case op.Block.Loop != nil && call.Data != nil && slices.ContainsFunc(op.Entry().Results, isInMemory):
			continue // a batch hands its outcomes back through pointers into memory, which are not followed
		case op.Assembly && op.Site.Frame.File != nil: // the result had to be discarded on purpose
			report.Severity = finding.Info
		case call.Kind == ir.Delegate, !call.Ether.IsZero() && p.OutsiderPicks(call.Target, op):
			report.Severity = finding.Medium
		}
		found.addUnder(op.Site.OutsideLibraries().Frame, op, report)
	}
	found.report(p)
}

func isInMemory(v *ir.Value) bool {
	return v.Op == ir.Array || v.Op == ir.With || v.Op == ir.Select && isInMemory(v.Y)
}
