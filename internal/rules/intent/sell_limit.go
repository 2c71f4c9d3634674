package intent

import (
	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var sellLimit = &rules.Rule{
	ID:       "sell-limit",
	Title:    "Selling is limited in a way that buying is not",
	Kind:     finding.Intent,
	Category: "max_sell",
	Severity: finding.High,
	Why:      "Holders can get in faster than they can get out. In a falling market they may be unable to sell what they hold.",
	Fix:      "Treat sells as other transfers are treated.",
	Bad: example(`address pair;
    function setPair(address value) external onlyOwner { pair = value; }`, "if (to == pair) require(amount <= 1e21);"),
	Good:  example("", "require(amount <= 1e21);"),
	Check: onTokens(checkSellLimit),
}

func checkSellLimit(p pass) {
	for _, limit := range p.Limits() {
		if !p.IsOnSellsAlone(limit) {
			continue
		}
		if c := p.limitClaim(limit, "the cap on sells"); len(c.controls) > 0 {
			p.claim(c)
			continue
		}
		message := "Sells have a fixed cap that other transfers do not"
		if size := p.size(limit.Limit); size != "" {
			message += ": " + size
		}
		p.Report(rules.Report{At: limit.Stop.At.Site, Severity: finding.Low, Message: message})
	}
	for _, list := range p.Cooldowns() {
		if list.Applies[token.Sell] && (!list.Applies[token.Send] || !list.Applies[token.Buy] && p.SparesBuys(list.At)) {
			p.Report(rules.Report{At: list.At, Severity: finding.Low, Message: "A holder must wait before selling, or between sells"})
		}
	}
}
