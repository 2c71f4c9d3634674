package intent

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var upgradeable = &rules.Rule{
	ID:       "upgradeable",
	Title:    "The token's code can be replaced",
	Kind:     finding.Intent,
	Category: "upgradeable",
	Severity: finding.High,
	Why: "Whoever chooses the code that runs on the token's storage can give themselves any power, whatever the present code " +
		"allows.",
	Fix:   "Remove the upgrade path, or put it behind a timelock that gives holders time to leave.",
	Bad:   example(`function run(address code, bytes calldata data) external onlyOwner { (bool ok, ) = code.delegatecall(data); require(ok); }`, ""),
	Good:  example("", ""),
	Check: onTokens(checkUpgradeable),
}

func checkUpgradeable(p pass) {
	p.claim(claim{controls: p.Upgrades(), can: "run any code on the token's storage", severity: finding.Medium})
}
