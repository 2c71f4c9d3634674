package intent

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var destructible = &rules.Rule{
	ID:       "destructible",
	Title:    "The token can destroy itself",
	Kind:     finding.Intent,
	Category: "self_destruct",
	Severity: finding.High,
	Why: "On chains that still delete a destroyed contract, every balance goes with it. On the others, its ether is still swept " +
		"away.",
	Fix:   "Remove the selfdestruct.",
	Bad:   example(`function close() external onlyOwner { selfdestruct(payable(owner)); }`, ""),
	Good:  example("", ""),
	Check: onTokens(checkDestructible),
}

func checkDestructible(p pass) {
	p.claim(claim{controls: p.Destructions(), can: "destroy the token", severity: finding.Medium})
}
