package intent

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var dividends = &rules.Rule{
	ID:       "dividends",
	Title:    "Holders are paid dividends",
	Kind:     finding.Intent,
	Category: "reward",
	Severity: finding.Info,
	Why: "Holders are paid in proportion to what they hold, most often out of a fee on trades, which also makes each transfer " +
		"cost more gas.",
	Fix: "Nothing needs mending. Check where the dividends come from.",
	Bad: "interface Tracker { function setShare(address who, uint256 held) external; }\n\n" +
		example("Tracker immutable tracker = Tracker(msg.sender);", "tracker.setShare(to, balanceOf[to] + amount);"),
	Good:  example("", ""),
	Check: onTokens(checkDividends),
}

func checkDividends(p pass) {
	if op := p.Dividends(); op != nil {
		p.Report(rules.Report{At: op.Site.OutsideLibraries(), Message: "Transfers keep each holder's share of a dividend up to date"})
	}
}
