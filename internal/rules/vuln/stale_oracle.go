package vuln

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var staleOracle = &rules.Rule{
	ID:       "stale-oracle",
	Title:    "An oracle's price is used whatever its age",
	Kind:     finding.Vulnerability,
	Category: rules.Other,
	Severity: finding.Medium,
	CWE:      []int{672},
	Why: "A price feed keeps returning its last answer when updates stop. Without a check of when the answer was given, the " +
		"contract goes on trading, lending or minting at a price that the market has left.",
	Fix: "Use latestRoundData, and revert if updatedAt is older than the feed's heartbeat.",
	Bad: `pragma solidity ^0.8.0;

interface IFeed {
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

contract Mint {
    IFeed feed;
    mapping(address => uint256) dollars;

    function mint() external payable {
        (, int256 price, , , ) = feed.latestRoundData();
        dollars[msg.sender] += msg.value * uint256(price) / 1e8;
    }
}`,
	Good: `pragma solidity ^0.8.0;

interface IFeed {
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

contract Mint {
    IFeed feed;
    mapping(address => uint256) dollars;

    function mint() external payable {
        (, int256 price, , uint256 updatedAt, ) = feed.latestRoundData();
        require(block.timestamp - updatedAt < 1 hours);
        dollars[msg.sender] += msg.value * uint256(price) / 1e8;
    }
}`,
	Check:       checkStaleOracle,
	NeedsSource: true,
}

func checkStaleOracle(p *rules.Pass) {
	const answer, startedAt, updatedAt = 1, 2, 3
	var found tally
	asksTime := slices.ContainsFunc(p.Ops(ir.Invoke), func(op *ir.Op) bool { return op.Call.Selector == facts.LatestTimestamp })
	for _, op := range p.Ops(ir.Invoke) {
		call, report := op.Call, rules.Report{At: op.Site.OutsideLibraries(), Severity: finding.Medium}
		switch results := call.Results; {
		case call.Selector == facts.LatestAnswer && len(results) == 1 && !asksTime && p.Heeded(results[0]):
			report.Message = "latestAnswer does not say how old its price is, so a feed that has stopped goes unnoticed"
		case call.Selector == facts.LatestRoundData && len(results) > updatedAt && p.Heeded(results[answer]) &&
			!p.Heeded(results[updatedAt]) && !p.Heeded(results[startedAt]):
			report.Message = "The price from latestRoundData is used without a look at updatedAt, so a feed that has stopped goes unnoticed"
		default:
			continue
		}
		if op.Entry().ReadOnly {
			report.Severity = finding.Low
		}
		found.addUnder(op.Site.Spot(), op, report)
	}
	found.report(p)
}
