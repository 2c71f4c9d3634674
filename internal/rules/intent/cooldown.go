package intent

import (
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var cooldown = &rules.Rule{
	ID:       "cooldown",
	Title:    "Holders must wait between trades",
	Kind:     finding.Intent,
	Category: "cooldown",
	Severity: finding.High,
	Why:      "An account that has just traded cannot trade again for a while. If the wait can be made long, it locks holders in.",
	Fix:      "Keep the wait short and fixed, or check it against a low constant where it is set.",
	Bad:      example("mapping(address => uint256) next;", "require(block.timestamp >= next[from]); next[from] = block.timestamp + 60;"),
	Good:     example("", ""),
	Check:    onTokens(checkCooldown),
}

func checkCooldown(p pass) {
	for _, list := range p.Cooldowns() {
		if controls := p.UnboundedWaits(list); len(controls) > 0 {
			p.claim(claim{
				controls: controls, can: "make the wait between " + strings.TrimPrefix(trades(list.Applies), "all ") + " as long as they like",
				severity: finding.Medium, effect: rules.Note{At: list.At, Message: "an early trade fails here"},
			})
			continue
		}
		p.Report(rules.Report{At: list.At, Severity: finding.Low, Message: "An account must wait between " + strings.TrimPrefix(trades(list.Applies), "all ")})
	}
}
