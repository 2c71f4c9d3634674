package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var writeInView = &rules.Rule{
	ID: "write-in-view", Title: "A view function changes state",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.Medium, CWE: []int{684},
	Why: "Before Solidity 0.5, `view` and `constant` are not enforced. Wallets only simulate such a function, so the change never " +
		"happens, and newer contracts call it with `staticcall`, which reverts.",
	Fix: "Remove the write, or the `view`.",
	Bad: `pragma solidity ^0.4.24;
contract Counter {
    uint reads;
    function read() public view returns (uint) { return ++reads; }
}`,
	Good: `pragma solidity ^0.4.24;
contract Counter {
    uint reads;
    function read() public view returns (uint) { return reads; }
}`,
	NeedsSource: true,
	Check: func(p *rules.Pass) {
		var reported *ir.Entry
		for _, write := range p.Ops(ir.Write) {
			if entry := write.Entry(); entry.ReadOnly && entry != reported && write.Place.Var.Space == ir.Persistent && p.Compiler < int(syntax.V(5, 0)) {
				reported = entry
				p.Report(rules.Report{At: write.Site, Message: fmt.Sprintf("%s is declared to change nothing, but writes %s",
					entryLabel(write), write.Place.Var)})
			}
		}
	},
}
