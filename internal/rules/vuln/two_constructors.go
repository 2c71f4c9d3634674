package vuln

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var twoConstructors = &rules.Rule{
	ID: "two-constructors", Title: "A contract has two constructors",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.High, SWC: []int{118}, CWE: []int{665},
	Why: "Solidity 0.4.22 accepts both `constructor` and a function with the name of the contract. It runs the first and drops the " +
		"other without a word.",
	Fix: "Keep one.",
	Bad: `pragma solidity 0.4.22;
contract Sale {
    uint price;
    address owner;
    constructor() public { price = 1; }
    function Sale() public { owner = msg.sender; }
}`,
	Good: `pragma solidity 0.4.22;
contract Sale {
    uint price;
    address owner;
    constructor() public { price = 1; owner = msg.sender; }
}`,
	CheckSource: func(p *rules.SourcePass) {
		for _, contract := range p.Contracts {
			first := contract.Constructor()
			for _, function := range contract.Functions {
				if function.Kind == syntax.Constructor && function != first {
					p.Report(rules.Report{
						At: p.Site(function.Name.Span), Message: "This second constructor never runs",
						Related: []rules.Note{{At: p.Site(first.Name.Span), Message: "only this one does"}},
					})
				}
			}
		}
	},
}
