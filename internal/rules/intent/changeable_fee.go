package intent

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var changeableFee = &rules.Rule{
	ID:       "changeable-fee",
	Title:    "The fee on transfers can be changed",
	Kind:     finding.Intent,
	Category: "fee",
	Severity: finding.High,
	Why: "Whoever sets the fee decides how much of each trade holders keep. A fee that can be raised after people have bought " +
		"can take most or all of what they sell.",
	Fix: "Fix the fee in the code, or check it against a low constant in every function that sets it.",
	Bad: example(`uint256 fee = 2;
    function setFee(uint256 percent) external onlyOwner { fee = percent; }`,
		"balanceOf[from] -= amount * fee / 100; amount -= amount * fee / 100;"),
	Good: example(`uint256 constant fee = 2;`,
		"balanceOf[from] -= amount * fee / 100; amount -= amount * fee / 100;"),
	Check: onTokens(checkChangeableFee),
}

// bearableFee is the most that a fee can be and not count as taking what holders have.
const bearableFee = 0.25

func checkChangeableFee(p pass) {
	fees := p.Fees()
	if len(fees) == 0 {
		return
	}
	var controls []token.Power
	var worst token.Fee
	var main token.Power
	highest, alike := -1.0, 0
	for _, fee := range fees {
		switch share, control := p.Highest(fee); {
		case share > highest:
			worst, main, highest, alike = fee, control, share, 1
		case share == highest:
			alike++
		}
		controls = append(controls, fee.Controls...)
	}
	name := "the fee"
	if alike == 1 {
		name = "the " + kindNames[worst.Kind] + " fee"
	}
	if main.IsPerAccount() {
		name += " of chosen accounts"
	}
	c := claim{
		controls: slices.Insert(controls, 0, main), severity: finding.Low, can: "change " + name, extent: "it is capped at " + percent(highest),
		effect: rules.Note{At: worst.TakenAt, Message: "the recipient gets what is left here"},
	}
	switch {
	case highest > bearableFee:
		c.severity, c.can, c.extent = finding.High, "raise "+name+" to "+percent(highest), ""
	case highest == 0:
		c.severity, c.extent = finding.Medium, "how far could not be worked out"
	}
	if now, known := p.Trade(worst.Kind).Tax(); known && now.Low > bearableFee {
		c.remains = upperFirst(name) + " stands at " + percentRange(now)
	}
	p.claim(c)
}
