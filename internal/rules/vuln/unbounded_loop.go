package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var unboundedLoop = &rules.Rule{
	ID:       "unbounded-loop",
	Title:    "Outsiders can grow a loop past the gas limit",
	Kind:     finding.Vulnerability,
	Category: rules.DenialOfService,
	Severity: finding.Medium,
	SWC:      []int{128},
	CWE:      []int{400},
	Why: "The function goes through, or clears, a whole list that anyone can add to. Once the list is long enough the function " +
		"no longer fits in a block, and whatever depends on it is stuck for good.",
	Fix: "Work in batches whose size the caller chooses, let each account act for itself, or cap the list.",
	Bad: `pragma solidity ^0.8.0;

contract Dividends {
    address[] members;
    mapping(address => uint256) owed;

    function join() external {
        members.push(msg.sender);
    }

    function share() external payable {
        uint256 each = msg.value / members.length;
        for (uint256 i = 0; i < members.length; i++) {
            owed[members[i]] += each;
        }
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Dividends {
    address[] members;
    mapping(address => uint256) owed;

    function join() external {
        require(members.length < 100);
        members.push(msg.sender);
    }

    function share() external payable {
        uint256 each = msg.value / members.length;
        for (uint256 i = 0; i < members.length; i++) {
            owed[members[i]] += each;
        }
    }
}`,
	Check: checkUnboundedLoop,
}

func checkUnboundedLoop(p *rules.Pass) {
	var found tally
	for _, loop := range p.Loops() {
		growth := p.GrowingBound(loop)
		if growth == nil || !slices.ContainsFunc(loop.Ops, touchesState) || p.Access(loop.Ops[0]).Who == facts.Nobody {
			continue
		}
		report := rules.Report{
			At: loop.Site.OutsideLibraries(), Severity: finding.Medium,
			Message: fmt.Sprintf("This loop in %s runs up to %v, which outsiders can raise through %s until it runs out of gas",
				entryLabel(loop.Ops[0]), growth.Place.Var, entryLabel(growth)),
			Related: []rules.Note{evidence(growth, "it grows here")},
		}
		if !p.Exposed(loop.Ops[0]) && len(p.Payouts(loop.Ops[0].Entry())) == 0 {
			report.Severity = finding.Low
		}
		found.addUnder(growth.Place.Var, loop.Ops[0], report)
	}
	for _, write := range p.Ops(ir.Write) {
		list := write.Place.Var
		// Emptying an array is a hidden loop over its slots.
		if list.Step != ir.Length || !write.Value.IsZero() || write.Assembly || list.Parent.Shape != ir.Sequence || list.Depth > 0 {
			continue
		}
		if growth := p.Growth(list); growth != nil {
			found.addUnder(list, write, rules.Report{
				Severity: finding.Low,
				Message: fmt.Sprintf("Emptying %v clears each of its slots, and outsiders can add to it through %s until that runs out of gas",
					list.Parent, entryLabel(growth)),
				Related: []rules.Note{evidence(growth, "it grows here")},
			})
		}
	}
	found.report(p)
}

func touchesState(op *ir.Op) bool {
	return op.Kind == ir.Invoke || op.Kind == ir.Write || op.Kind == ir.Read && op.Place.Any&ir.FromLoop != 0
}
