package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var valueInLoop = &rules.Rule{
	ID:       "value-in-loop",
	Title:    "msg.value is spent in every round of a loop",
	Kind:     finding.Vulnerability,
	Category: rules.Other,
	Severity: finding.High,
	CWE:      []int{837},
	Why: "msg.value stays the same for the whole call. A loop that sends it, credits it, or checks a price against it in each " +
		"round lets one payment count many times, at the cost of the contract's other ether.",
	Fix: "Add up what the rounds need and compare the total with msg.value once.",
	Bad: `pragma solidity ^0.8.0;

contract Gifts {
    mapping(address => uint256) credit;

    function give(address[] calldata friends) external payable {
        for (uint256 i = 0; i < friends.length; i++) {
            credit[friends[i]] += msg.value;
        }
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Gifts {
    mapping(address => uint256) credit;

    function give(address[] calldata friends) external payable {
        for (uint256 i = 0; i < friends.length; i++) {
            credit[friends[i]] += msg.value / friends.length;
        }
    }
}`,
	Check: checkValueInLoop,
}

func checkValueInLoop(p *rules.Pass) {
	for _, loop := range p.Loops() {
		if !loop.Ops[0].Entry().Payable {
			continue
		}
		for _, op := range loop.Ops {
			use := useOfCallValue(p, op)
			if use == "" || !isInEveryRound(loop, op) || loop.Cond.Data&ir.FromInput == 0 || isTotalChecked(loop) || !p.Exposed(op) {
				continue
			}
			p.Report(rules.Report{
				At:      op.Site.OutsideLibraries(),
				Message: fmt.Sprintf("Each round of a loop in %s %s the whole of msg.value, which was paid only once", entryLabel(op), use),
				Related: []rules.Note{{At: loop.Site, Message: "the loop"}},
			})
		}
	}
}

func useOfCallValue(p *rules.Pass, op *ir.Op) string {
	value := p.Env(ir.CallValue)
	switch {
	case op.Kind == ir.Invoke && op.Call.Ether == value:
		return "sends"
	case op.Kind == ir.Write && facts.Increase(op) == value:
		return "credits"
	case op.Kind == ir.Fail:
		covers := false
		ir.Literals(op.Value, false, func(test *ir.Value, holds bool) {
			price := test.Other(value)
			covers = covers || price != nil && !price.IsZero() && price.Any&ir.FromLoop != 0 && price.Data&(ir.FromLoop|ir.FromInput) == 0 &&
				(test.Op == ir.Equal && holds || test.Op == ir.Less && !holds && test.X == value)
		})
		if covers {
			return "checks a price against"
		}
	}
	return ""
}

// isInEveryRound tells a step of every round from the one round that a search picks out.
func isInEveryRound(loop facts.LoopBody, op *ir.Op) bool {
	return op.Block.Dominates(loop.Ops[len(loop.Ops)-1].Block)
}

// isTotalChecked reports whether a check outside the loop ties msg.value to the number of rounds, or to a sum over them.
func isTotalChecked(loop facts.LoopBody) bool {
	for guard := range facts.Conditions(loop.Ops[0].Block) {
		if cond := guard.Cond; !loop.Encloses(guard.Block) && cond.Data&ir.FromCallValue != 0 && cond.Data&(ir.FromInput|ir.FromLoop) != 0 {
			return true
		}
	}
	return false
}
