package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var spotPrice = &rules.Rule{
	ID:       "spot-price",
	Title:    "A pool's spot price is used as an oracle",
	Kind:     finding.Vulnerability,
	Category: rules.Other,
	Severity: finding.High,
	CWE:      []int{807},
	Why: "A pool's reserves, its slot0 and a router's quote show the price after the last trade. With a flash loan a caller can " +
		"move that price, call the function at the false one, and move it back, all in one transaction.",
	Fix: "Use a price feed, or a time-weighted average over enough blocks.",
	Bad: `pragma solidity ^0.8.0;

interface IPair {
    function getReserves() external view returns (uint112, uint112, uint32);
}

contract Lender {
    IPair pair;
    mapping(address => uint256) credit;

    function pledge() external payable {
        (uint112 dollars, uint112 coins, ) = pair.getReserves();
        credit[msg.sender] += msg.value * dollars / coins;
    }
}`,
	Good: `pragma solidity ^0.8.0;

interface IAverage {
    function consult(uint256 amount) external view returns (uint256);
}

contract Lender {
    IAverage average;
    mapping(address => uint256) credit;

    function pledge() external payable {
        credit[msg.sender] += average.consult(msg.value);
    }
}`,
	Check: checkSpotPrice,
}

func checkSpotPrice(p *rules.Pass) {
	var found tally
	isQuote := func(op *ir.Op) bool { return len(op.Call.Results) > 0 && facts.IsSpotQuote(op.Call.Results[0]) }
	for _, op := range p.Studied(p.Ops(ir.Invoke), isQuote) {
		if op.Entry().ReadOnly || facts.MovesOwnToken(op.Entry()) || p.TradesOnPool(op.Entry()) {
			continue
		}
		use := pricedByQuote(p, op)
		if use == nil || !p.Exposed(use) {
			continue
		}
		report := rules.Report{
			Severity: finding.High,
			Message:  fmt.Sprintf("%s values assets at the pool's present price, which its caller can move within the same transaction", entryLabel(op)),
			Related:  []rules.Note{evidence(use, "this amount follows the price")},
		}
		if !p.ContractsCanReach(use) { // the price must then be held across transactions
			report.Severity = finding.Medium
		}
		found.addUnder(op.Entry(), op, report)
	}
	found.report(p)
}

// pricedByQuote returns a payment, or a credit to an account, whose amount draws on a quote.
func pricedByQuote(p *rules.Pass, quote *ir.Op) *ir.Op {
	fromQuote := func(v *ir.Value) bool { return v.Source == quote && facts.IsSpotQuote(v) }
	for _, op := range quote.Entry().Ops[quote.Index+1:] {
		var amount *ir.Value
		if payment, pays := facts.PaymentOf(op); pays {
			amount = payment.Amount
		} else if op.Kind == ir.Write && op.Place.Var.Depth > 0 {
			amount = facts.Increase(op)
		}
		if amount != nil && p.FindData(amount, ir.FromCall, fromQuote) != nil {
			return op
		}
	}
	return nil
}
