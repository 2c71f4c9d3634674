package intent

import (
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var reclaimableOwnership = &rules.Rule{
	ID:       "reclaimable-ownership",
	Title:    "Renounced ownership can be taken back",
	Kind:     finding.Intent,
	Category: "reclaimable_ownership",
	Severity: finding.High,
	Why: "A token whose owner reads as zero looks as if nobody controls it. Here another account can become the owner again, " +
		"with every power.",
	Fix: "When ownership is renounced, clear every variable by which it could be claimed.",
	Bad: example(`address public previous;
    function lock() external onlyOwner { previous = owner; owner = address(0); }
    function unlock() external { require(msg.sender == previous); owner = previous; }`, ""),
	Good:  example(`function renounce() external onlyOwner { owner = address(0); }`, ""),
	Check: onTokens(checkReclaimableOwnership),
}

func checkReclaimableOwnership(p pass) {
	for _, authority := range p.Authorities() {
		if authority.Who != facts.Owner {
			continue
		}
		for _, reclaim := range p.Reclaims(authority.Variable) {
			p.claim(claim{
				controls: []token.Power{reclaim.Power}, can: "bring back an owner who seems to have renounced", severity: finding.Medium, noticed: true,
				effect: rules.Note{At: reclaim.GivenUp.Site.Outermost(), Message: "the owner is cleared here"},
			})
		}
	}
}
