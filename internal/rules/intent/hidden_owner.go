package intent

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var hiddenOwner = &rules.Rule{
	ID:       "hidden-owner",
	Title:    "A second owner is kept out of sight",
	Kind:     finding.Intent,
	Category: "hidden_owner",
	Severity: finding.High,
	Why: "Explorers and buyers look at the owner that the token shows. Another account that no function returns keeps its powers " +
		"when that one renounces.",
	Fix: "Give every power to the one visible owner, or to roles that can be looked up.",
	Bad: example(`address private keeper = msg.sender;
    function reward(uint256 amount) external { require(msg.sender == keeper); balanceOf[keeper] += amount; }
    function renounce() external onlyOwner { owner = address(0); }`, ""),
	Good:  example(`function reward(uint256 amount) external onlyOwner { balanceOf[owner] += amount; }`, ""),
	Check: onTokens(checkHiddenOwner),
}

func checkHiddenOwner(p pass) {
	reported := map[*ir.Value]bool{}
	for _, power := range p.Powers() {
		for _, authority := range power.Authorities {
			if power.Check == nil || reported[authority.Value] || !p.IsHidden(authority) || p.IsDormant(power.Access) {
				continue
			}
			reported[authority.Value] = true
			p.Report(rules.Report{
				At: power.Check.Site, Related: []rules.Note{{At: power.Site.Outermost(), Message: "one of its powers"}},
				Message: upperFirst(p.nameOf(authority)) + " has power over holders" + through(power.Entry()) + ", and no function shows it",
			})
		}
	}
}
