package intent

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var rebase = &rules.Rule{
	ID:       "rebase",
	Title:    "All balances can be scaled at once",
	Kind:     finding.Intent,
	Category: "rebase",
	Severity: finding.High,
	Why: "A rebase changes every balance without a transfer. Pools, vaults and anything else that records a balance will be " +
		"wrong after one.",
	Fix: "Bound each step, and integrate the token only through a wrapper whose balances stay fixed.",
	Bad: sharesExample(`address owner = msg.sender;
    function rebase(uint256 supply) external { require(msg.sender == owner); totalSupply = supply; }`, "shares[to] += moved;"),
	Good:  sharesExample("", "shares[to] += moved;"),
	Check: onTokens(checkRebase),
}

func checkRebase(p pass) {
	rebases := p.Rebases()
	if len(rebases) == 0 {
		return
	}
	effect := rules.Note{At: p.BalanceOf.Site, Message: "every balance is scaled here"}
	steered := slices.DeleteFunc(slices.Clone(rebases), func(power token.Power) bool {
		return !power.Who.Privileged() || power.Value.Any&ir.FromInput == 0 || p.IsPath(power.Entry())
	})
	c := claim{controls: steered, can: "scale every balance", severity: finding.Medium, effect: effect}
	if len(steered) == 0 {
		c.controls, c.can = p.RateSetters(rebases[0].Value), "set the rate at which every balance is scaled"
	}
	if len(c.controls) > 0 {
		p.claim(c)
		return
	}
	p.Report(rules.Report{At: rebases[0].Site, Severity: finding.Info, Message: "Every balance is scaled by a rebase", Related: []rules.Note{effect}})
}
