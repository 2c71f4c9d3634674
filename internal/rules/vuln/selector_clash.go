package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var selectorClash = &rules.Rule{
	ID: "selector-clash", Title: "A function of a proxy hides another of the same selector",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.High, CWE: []int{694},
	Why: "Calls are told apart by four bytes. When a proxy's function has the same four as a differently named one behind it, users who " +
		"call the one run the other. That is rarely chance.",
	Fix: "Rename one of the two, or give the proxy no functions of its own.",
	Bad: `contract Logic { function burn(uint256) external {} }
contract Proxy {
    Logic immutable logic = new Logic();
    function collate_propagate_storage(bytes16) external {}
    fallback() external {
        (bool ok, ) = address(logic).delegatecall(msg.data);
        require(ok);
    }
}`,
	Good: `contract Logic { function burn(uint256) external {} }
contract Proxy {
    Logic immutable logic = new Logic();
    function collate(bytes16) external {}
    fallback() external {
        (bool ok, ) = address(logic).delegatecall(msg.data);
        require(ok);
    }
}`,
	NeedsSource: true,
	Check: func(p *rules.Pass) {
		if p.Declared == nil || p.Forwarding() == nil {
			return
		}
		for _, other := range p.Declared.Unit.Contracts {
			functions, _ := other.Interface()
			for _, function := range functions {
				if own := p.Entry(function.Selector()); own != nil && function.Kind == syntax.PlainFunction && own.Signature != function.Signature() {
					p.Report(rules.Report{
						At:      own.Site,
						Message: fmt.Sprintf("%s has the selector of %s, so a call to that through the proxy runs this", own.Signature, function.Signature()),
						Related: []rules.Note{{At: declarationSite(function.Unit, function.Contract, function.Name.Text, function.Name.Span), Message: "this is hidden"}},
					})
				}
			}
		}
	},
}
