package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var hookReentrancy = &rules.Rule{
	ID:       "hook-reentrancy",
	Title:    "State is updated after a call that may lead to a hook",
	Kind:     finding.Vulnerability,
	Category: rules.Reentrancy,
	Severity: finding.Low,
	SWC:      []int{107},
	CWE:      []int{841},
	Why: "The contract that is called was chosen by the deployer, but it may pass control on: ERC-777 and ERC-1363 tokens call " +
		"the sender or the recipient of a transfer, and an upgradeable contract can start to. Whoever gets control can call " +
		"back while state is out of date.",
	Fix: "Update all state before the call, or put one lock on every function that uses that state.",
	Bad: `pragma solidity ^0.8.0;

interface IERC20 {
    function transfer(address to, uint256 amount) external returns (bool);
}

contract Rewards {
    IERC20 immutable token;
    mapping(address => uint256) earned;

    constructor(IERC20 reward) {
        token = reward;
    }

    function claim() external {
        uint256 amount = earned[msg.sender];
        require(token.transfer(msg.sender, amount));
        earned[msg.sender] = 0;
    }
}`,
	Good: `pragma solidity ^0.8.0;

interface IERC20 {
    function transfer(address to, uint256 amount) external returns (bool);
}

contract Rewards {
    IERC20 immutable token;
    mapping(address => uint256) earned;

    constructor(IERC20 reward) {
        token = reward;
    }

    function claim() external {
        uint256 amount = earned[msg.sender];
        earned[msg.sender] = 0;
        require(token.transfer(msg.sender, amount));
    }
}`,
	Check: checkHookReentrancy,
}

func checkHookReentrancy(p *rules.Pass) {
	var found tally // by variable: one lock mends every function that uses it
	graver := map[ir.Spot]bool{}
	for _, hazard := range worstHazards(p) {
		call := hazard.call
		if call.Handover == facts.ToOutsider {
			graver[call.Site.OutsideLibraries().Spot()] = true
			continue
		}
		report := hazard.describe("an account that the token notifies")
		if call.Handover == facts.ToInsider {
			report = hazard.describe("the callee, or an account that it calls,")
			report.Confidence = finding.Medium
		}
		// No token notifies anyone of an approval, and an insider's contract has no cause to call back unless it is paid for that.
		isRemote := p.IsFamiliar(call.Call.Target) || call.Call.Selector == facts.Approve || call.Handover == facts.ToInsider && !hazard.Pays
		if report.Severity = finding.Low; isRemote {
			report.Severity = finding.Info
		}
		found.addUnder(hazard.Write.Place.Var.Root(), call.Op, report)
	}
	for _, call := range p.Callouts() {
		if len(call.Pending) == 0 || !p.Access(call.Op).Who.Privileged() || graver[call.Site.OutsideLibraries().Spot()] || keepsControl(p, call.Call) {
			continue
		}
		if write := call.OwedRecord(); write != nil {
			found.addUnder(write.Place.Var.Root(), call.Op, rules.Report{
				Confidence: finding.Medium, Related: []rules.Note{evidence(write, "updated only here")},
				Message: fmt.Sprintf("%s pays an account before it updates their %v, so a payee who can have it called again is paid twice",
					entryLabel(call.Op), write.Place.Var),
			})
		}
	}
	found.report(p)
}
