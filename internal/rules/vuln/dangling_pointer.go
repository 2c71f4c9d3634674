package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var danglingPointer = &rules.Rule{
	ID: "dangling-pointer", Title: "A storage pointer is written through before it is set",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.High, SWC: []int{109}, CWE: []int{824},
	Why: "Before Solidity 0.5, a local struct or array with no location is a pointer to storage, and starts at slot zero. Writing to it " +
		"overwrites the contract's first variables, often the owner. Traps for would-be thieves are built this way on purpose.",
	Fix: "Declare the variable `memory`, or point it at its place.",
	Bad: `pragma solidity ^0.4.24;
contract Registry {
    address owner;
    struct Entry { address who; }
    function register() public {
        Entry entry;
        entry.who = msg.sender;
    }
}`,
	Good: `pragma solidity ^0.4.24;
contract Registry {
    address owner;
    struct Entry { address who; }
    function register() public {
        Entry memory entry;
        entry.who = msg.sender;
    }
}`,
	NeedsSource: true,
	Check: func(p *rules.Pass) {
		if p.Compiler >= int(syntax.V(5, 0)) {
			return // the compiler refuses it
		}
		for _, write := range p.Ops(ir.Write) {
			if root := write.Place.Var.Root(); root.Space == ir.Dangling {
				p.Report(rules.Report{
					At: root.Site, Message: fmt.Sprintf("%s points at slot zero, so writing to it overwrites the contract's first variables", root),
					Related: []rules.Note{{At: write.Site, Message: "it is written here"}},
				})
			}
		}
	},
}
