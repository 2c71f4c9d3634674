// Package intent holds the rules that find what a token's code does, or lets someone do, to its holders.
package intent

import (
	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/rules"
)

// All lists the rules.
var All = []*rules.Rule{
	sellTrap, etherBait, seize, mint, changeableFee, tradingSwitch, blocklist, changeableLimit, sellLimit, reflection, dividends, rebase,
	hiddenOwner, reclaimableOwnership, upgradeable, destructible, transferHook, allowlist, cooldown,
}

// pass is a rule's view of a contract that is a token.
type pass struct {
	*token.Token
	Report func(rules.Report)
}

func onTokens(check func(pass)) func(*rules.Pass) {
	return func(p *rules.Pass) {
		if t := token.Of(p.Contract); t != nil {
			check(pass{t, p.Report})
		}
	}
}
