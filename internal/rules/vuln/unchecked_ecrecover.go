package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var uncheckedEcrecover = &rules.Rule{
	ID: "unchecked-ecrecover", Title: "An invalid signature passes as that of address zero",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.Medium, SWC: []int{122}, CWE: []int{347},
	Why: "`ecrecover` does not revert on a bad signature: it returns address zero. Where the expected signer can be zero too, because " +
		"the caller names it or its record is empty, any bytes pass as a signature.",
	Fix: "Require that the recovered address is not zero, or use a library that does.",
	Bad: `contract Names {
    mapping(uint => address) holder;
    function give(uint id, address to, uint8 v, bytes32 r, bytes32 s) external {
        address signer = ecrecover(keccak256(abi.encode(id, to)), v, r, s);
        require(signer == holder[id]);
        holder[id] = to;
    }
}`,
	Good: `contract Names {
    mapping(uint => address) holder;
    function give(uint id, address to, uint8 v, bytes32 r, bytes32 s) external {
        address signer = ecrecover(keccak256(abi.encode(id, to)), v, r, s);
        require(signer != address(0) && signer == holder[id]);
        holder[id] = to;
    }
}`,
	Check: func(p *rules.Pass) {
		for _, r := range p.Recoveries() {
			if slices.ContainsFunc(r.Expected, (*ir.Value).IsZero) || isInsidersOnly(p, r) {
				continue
			}
			for _, expected := range r.Expected {
				expected = expected.Bare()
				notZero := func(atom *ir.Value) bool { return atom.Op == ir.Equal && atom.Y.IsZero() && atom.X.Bare() == expected }
				report := rules.Report{At: r.Verdict.Site.OutsideLibraries()}
				switch {
				case facts.IsTested(r.Use.Entry(), notZero):
					continue
				case expected.Op == ir.Load && expected.HasKey(facts.Supplied):
					report.Message = fmt.Sprintf("An invalid signature recovers address zero, which matches every empty entry of %s", expected.Var)
				case facts.Supplied(expected):
					report.Severity = finding.Low
					report.Message = fmt.Sprintf("An invalid signature recovers address zero, so anyone can use %s in the name of that address", entryLabel(r.Use))
				default:
					continue
				}
				p.Report(report)
			}
		}
	},
}
