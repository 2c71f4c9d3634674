package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var lateCheckReentrancy = &rules.Rule{
	ID:       "late-check-reentrancy",
	Title:    "A value is changed before a payment and checked only after it",
	Kind:     finding.Vulnerability,
	Category: rules.Reentrancy,
	Severity: finding.Low,
	SWC:      []int{107},
	CWE:      []int{367},
	Why: "The function changes a value, pays an outsider, and only then checks the value. The payee can call the function again " +
		"in between, so the check sees what the inner calls left, and not what this call did.",
	Fix: "Make the check before the call.",
	Bad: `pragma solidity ^0.8.0;

contract Faucet {
    uint256 round;

    function drip() external {
        round += 1;
        (bool paid, ) = msg.sender.call{value: 1 ether}("");
        require(paid);
        require(round % 10 == 0);
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Faucet {
    uint256 round;

    function drip() external {
        round += 1;
        require(round % 10 == 0);
        (bool paid, ) = msg.sender.call{value: 1 ether}("");
        require(paid);
    }
}`,
	Check: checkLateCheckReentrancy,
}

func checkLateCheckReentrancy(p *rules.Pass) {
	var found tally
	for _, call := range p.Callouts() {
		if call.Handover != facts.ToOutsider || call.Call.Ether.IsZero() {
			continue
		}
		if check, write := call.LateCheck(); check != nil {
			found.add(call.Op, rules.Report{
				Message: fmt.Sprintf("%s checks %v only after the payment, and the payee can change it first by calling again", entryLabel(call.Op), write.Place.Var),
				Related: []rules.Note{evidence(write, "changed here"), evidence(check, "checked here")},
			})
		}
	}
	found.report(p)
}
