package intent

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var reflection = &rules.Rule{
	ID:       "reflection",
	Title:    "Fees are shared among holders by reflection",
	Kind:     finding.Intent,
	Category: "reflect",
	Severity: finding.Info,
	Why: "Balances are shares divided by a rate that each fee moves, so they grow without a transfer. Contracts that record a " +
		"balance will not see that growth.",
	Fix:   "Nothing needs mending. Integrate the token only where balances are read afresh.",
	Bad:   sharesExample("", "shares[to] += moved - moved / 50; totalShares -= moved / 50;"),
	Good:  sharesExample("", "shares[to] += moved;"),
	Check: onTokens(checkReflection),
}

func checkReflection(p pass) {
	if write := p.Reflection(); write != nil {
		p.Report(rules.Report{
			At: write.Site, Message: "A fee on transfers raises every holder's balance, by moving the rate of shares to tokens",
			Related: []rules.Note{{At: p.BalanceOf.Site, Message: "balances are worked out from that rate"}},
		})
	}
}
