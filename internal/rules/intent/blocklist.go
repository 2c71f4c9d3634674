package intent

import (
	"fmt"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var blocklist = &rules.Rule{
	ID:       "blocklist",
	Title:    "Chosen accounts can be blocked",
	Kind:     finding.Intent,
	Category: "blacklist",
	Severity: finding.High,
	Why:      "An account on the list cannot move its tokens, so any holder can be locked in after buying.",
	Fix:      "Remove the list, or let accounts be added to it only for a short, fixed time after launch.",
	Bad: example(`mapping(address => uint256) level;
    function setLevel(address who, uint256 value) external onlyOwner { level[who] = value; }`, "require(level[from] == 0);"),
	Good: example(`mapping(address => uint256) level;
    function setLevel(address who, uint256 value) external onlyOwner { level[who] = value; }`, ""),
	Check: onTokens(checkBlocklist),
}

func checkBlocklist(p pass) {
	for _, list := range p.Blocklists() {
		outcome, effect := "fail", rules.Note{At: list.At, Message: "a listed account's trades fail here"}
		if list.Confiscates {
			outcome, effect.Message = "are confiscated", "a listed account's tokens are taken here"
		}
		what := fmt.Sprintf("the %s of those in %s %s", strings.TrimPrefix(trades(list.Applies), "all "), list.Variable.Root(), outcome)
		if len(list.Controls) > 0 {
			p.claim(claim{controls: list.Controls, can: "block any account", extent: what, severity: finding.Medium, effect: effect})
			continue
		}
		p.Report(rules.Report{
			At: list.Automatic[0].Site, Severity: finding.Medium, Related: []rules.Note{effect},
			Message: "A trade can get an account blocked; " + what,
		})
	}
}
