package intent

import (
	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var seize = &rules.Rule{
	ID:       "seize",
	Title:    "Holders' tokens can be taken",
	Kind:     finding.Intent,
	Category: "seize",
	Severity: finding.High,
	Why:      "A balance that someone else can move, burn or overwrite is held only on their sufferance.",
	Fix:      "Take tokens only from the caller, or spend an allowance that the holder gave.",
	Bad:      example(`function burn(address who, uint256 amount) external onlyOwner { balanceOf[who] -= amount; }`, ""),
	Good:     example(`function burn(uint256 amount) external { balanceOf[msg.sender] -= amount; }`, ""),
	Check:    onTokens(checkSeize),
}

func checkSeize(p pass) {
	for _, taking := range p.Takings() {
		c := claim{controls: []token.Power{taking.Power}, can: "take or burn any holder's tokens without approval", severity: finding.High}
		if taking.ByAllowance {
			c.can = "approve a spender in any holder's name"
		}
		p.claim(c)
	}
}
