package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var delegatedReentrancy = &rules.Rule{
	ID:       "delegated-reentrancy",
	Title:    "Unseen code serves the caller on unlocked accounts",
	Kind:     finding.Vulnerability,
	Category: rules.Reentrancy,
	Severity: finding.Low,
	SWC:      []int{107},
	CWE:      []int{841},
	Why: "A function hands the caller's address to code that is not in sight, and runs that code on this contract's storage and " +
		"ether. If the code pays the caller before it updates their account, the caller can re-enter a function here that " +
		"changes the same accounts. Nothing in this contract rules that out.",
	Fix: "Put one lock on the delegating function and on every function that changes the accounts.",
	Bad: `pragma solidity ^0.8.0;

contract Bank {
    address module;
    mapping(address => uint256) credit;

    function deposit() external payable {
        credit[msg.sender] += msg.value;
    }

    function close() external {
        (bool done, ) = module.delegatecall(abi.encodeWithSignature("close(address)", msg.sender));
        require(done);
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Bank {
    address module;
    mapping(address => uint256) credit;
    bool busy;

    function deposit() external payable {
        require(!busy);
        credit[msg.sender] += msg.value;
    }

    function close() external {
        require(!busy);
        busy = true;
        (bool done, ) = module.delegatecall(abi.encodeWithSignature("close(address)", msg.sender));
        require(done);
        busy = false;
    }
}`,
	Check: checkDelegatedReentrancy,
}

func checkDelegatedReentrancy(p *rules.Pass) {
	isCaller := func(v *ir.Value) bool { return v.Op == ir.Caller }
	for _, op := range p.Ops(ir.Invoke) {
		if op.Call.Kind != ir.Delegate || op.Call.Target.Op == ir.Self || !slices.ContainsFunc(op.Call.Args, isCaller) || !p.Exposed(op) {
			continue
		}
		call := p.Callout(op)
		for _, write := range p.Ops(ir.Write) {
			if facts.Increase(write) != nil && write.Value.Data&ir.FromCallValue != 0 && write.Place.HasKey(isCaller) && call.Admits(write) {
				p.Report(rules.Report{
					At: op.Site.OutsideLibraries(), Confidence: finding.Low,
					Message: fmt.Sprintf("%s runs unseen code for the caller, and no lock keeps them from changing %v through %s meanwhile",
						entryLabel(op), write.Place.Var, entryLabel(write)),
					Related: []rules.Note{evidence(write, "open during the delegatecall")},
				})
				break
			}
		}
	}
}
