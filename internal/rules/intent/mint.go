package intent

import (
	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var mint = &rules.Rule{
	ID:       "mint",
	Title:    "New tokens can be made",
	Kind:     finding.Intent,
	Category: "mint",
	Severity: finding.High,
	Why:      "Whoever can make tokens can sell them into the market and take the money that holders put there.",
	Fix:      "Mint only in the constructor, or hold the supply to a cap that nobody can raise.",
	Bad:      example(`function reward(address to, uint256 amount) external onlyOwner { balanceOf[to] += amount; }`, ""),
	Good:     example(`constructor() { balanceOf[msg.sender] = totalSupply; }`, ""),
	Check:    onTokens(checkMint),
}

func checkMint(p pass) {
	for _, m := range p.Mints() {
		c := claim{controls: []token.Power{m.Power}, can: "mint without limit", severity: finding.Medium}
		if m.OnlyOnce {
			c.can = "mint once"
		}
		if m.OnlyOnce && m.Amount.Data&ir.FromInput == 0 {
			c.can, c.severity = "mint a set amount once", finding.Low
		}
		if m.Cap != nil {
			c.can, c.severity, c.effect = "mint up to a cap", finding.Low, rules.Note{At: m.Cap.Site, Message: "the cap is checked here"}
		}
		if m.SelfPaid {
			c.extent = "the price of the new tokens is paid straight back to them"
		}
		if m.Uncounted && len(p.Supply) > 0 {
			c.extent, c.severity = "the total supply does not show it", finding.High
		}
		p.claim(c)
	}
}
