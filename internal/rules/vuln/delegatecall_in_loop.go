package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var delegatecallInLoop = &rules.Rule{
	ID:       "delegatecall-in-loop",
	Title:    "A payable batch lets one payment count many times",
	Kind:     finding.Vulnerability,
	Category: rules.Other,
	Severity: finding.High,
	CWE:      []int{837},
	Why: "delegatecall keeps msg.value. When a payable function delegates in a loop, every function in the batch sees the same " +
		"payment as its own. A batch that calls only this contract is reported only if some function here credits or forwards " +
		"msg.value.",
	Fix: "Make the batch function non-payable, or have the functions that it reaches account for ether by the contract's " +
		"balance.",
	Bad: `pragma solidity ^0.8.0;

contract Bank {
    mapping(address => uint256) credit;

    function deposit() external payable {
        credit[msg.sender] += msg.value;
    }

    function batch(bytes[] calldata calls) external payable {
        for (uint256 i = 0; i < calls.length; i++) {
            (bool done, ) = address(this).delegatecall(calls[i]);
            require(done);
        }
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Bank {
    mapping(address => uint256) credit;

    function deposit() external payable {
        credit[msg.sender] += msg.value;
    }

    function batch(bytes[] calldata calls) external {
        for (uint256 i = 0; i < calls.length; i++) {
            (bool done, ) = address(this).delegatecall(calls[i]);
            require(done);
        }
    }
}`,
	Check: checkDelegatecallInLoop,
}

func checkDelegatecallInLoop(p *rules.Pass) {
	for _, op := range p.Ops(ir.Invoke) {
		if op.Call.Kind != ir.Delegate || op.Block.Loop == nil || !op.Entry().Payable || !p.Exposed(op) || refusesEther(p, op.Block) {
			continue
		}
		report := rules.Report{
			At:      op.Site.OutsideLibraries(),
			Message: fmt.Sprintf("%s is payable and delegates in a loop, so each round sees the same msg.value as newly paid", entryLabel(op)),
		}
		if op.Call.Target.Op != ir.Self {
			report.Severity, report.Confidence = finding.Medium, finding.Medium
		} else if spender := spenderOfCallValue(p); spender != nil {
			report.Related = []rules.Note{evidence(spender, "msg.value is counted here")}
		} else {
			continue
		}
		p.Report(report)
	}
}

// refusesEther reports whether a block runs only when no ether is sent.
func refusesEther(p *rules.Pass, block *ir.Block) bool {
	for guard := range facts.Conditions(block) {
		if guard.Holds && guard.Cond == p.Not(p.Env(ir.CallValue)) {
			return true
		}
	}
	return false
}

func spenderOfCallValue(p *rules.Pass) *ir.Op {
	for _, op := range slices.Concat(p.Ops(ir.Write), p.Ops(ir.Invoke)) {
		spends := false
		facts.Operands(op, func(v *ir.Value) { spends = spends || v.Data&ir.FromCallValue != 0 })
		if spends {
			return op
		}
	}
	return nil
}
