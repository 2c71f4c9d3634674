package intent

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var allowlist = &rules.Rule{
	ID:       "allowlist",
	Title:    "Chosen accounts can trade while others cannot",
	Kind:     finding.Intent,
	Category: "whitelist",
	Severity: finding.High,
	Why:      "Insiders on the list can buy first or sell while everyone else is stopped.",
	Fix:      "Let any restriction on trading apply to all alike.",
	Bad: example(`bool open;
    mapping(address => bool) allowed;
    function start() external onlyOwner { open = true; }
    function allow(address who) external onlyOwner { allowed[who] = true; }`, "require(open || allowed[from]);"),
	Good: example(`bool open;
    function start() external onlyOwner { open = true; }`, "require(open);"),
	Check: onTokens(checkAllowlist),
}

func checkAllowlist(p pass) {
	for _, list := range p.Allowlists() {
		p.claim(claim{
			controls: list.Controls, can: "let chosen accounts trade while others cannot", severity: finding.Low,
			effect: rules.Note{At: list.At, Message: "those not in " + list.Variable.Root().String() + " are stopped here"},
		})
	}
}
