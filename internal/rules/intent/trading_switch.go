package intent

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var tradingSwitch = &rules.Rule{
	ID:       "trading-switch",
	Title:    "Trading can be switched off",
	Kind:     finding.Intent,
	Category: "disable_trading",
	Severity: finding.High,
	Why: "While the switch is off, ordinary holders cannot move or sell their tokens. One that can only be opened matters until " +
		"it is.",
	Fix: "Remove the switch, or let it be opened once and never closed.",
	Bad: example(`bool paused;
    function setPaused(bool value) external onlyOwner { paused = value; }`, "require(!paused);"),
	Good: example(`bool paused;
    function setPaused(bool value) external onlyOwner { paused = value; }`, ""),
	Check: onTokens(checkTradingSwitch),
}

func checkTradingSwitch(p pass) {
	for _, s := range p.Switches() {
		c := claim{
			controls: p.Closers(s),
			can:      "stop " + trades(s.Stops), severity: finding.Medium,
			effect: rules.Note{At: s.Stop.At.Site, Message: "trades fail here"},
		}
		if len(c.controls) == 0 {
			c.controls, c.severity = p.Setters(s.Variable), finding.Low
			c.can, c.extent = "choose when to allow "+trades(s.Stops), "the switch can only be opened"
		}
		if p.HoldsNow(s.Stop) {
			c.remains = "Trading is closed for good"
		}
		p.claim(c)
	}
}
