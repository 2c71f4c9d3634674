package intent

import (
	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var sellTrap = &rules.Rule{
	ID:       "sell-trap",
	Title:    "Holders can buy and then cannot sell",
	Kind:     finding.Intent,
	Category: "honeypot",
	Severity: finding.High,
	Why:      "The price only rises, because only insiders can sell. What buyers pay is theirs to take.",
	Fix:      "Do not buy this token. Its author must let sells through on the same terms as buys.",
	Bad: example(`address pair;
    bool closed;
    function set(address market, bool value) external onlyOwner { pair = market; closed = value; }`,
		"if (to == pair && closed) require(from == owner);"),
	Good: example(`bool closed;
    function set(bool value) external onlyOwner { closed = value; }`, "if (closed) require(from == owner);"),
	Check: onTokens(checkSellTrap),
}

var trapWords = [...]struct{ always, can string }{
	token.SellsFail:      {"Holders can buy, and their sells fail", "keep holders from selling while they can still buy"},
	token.SellSwitch:     {"", "stop sells while buys go on"},
	token.SellsChoked:    {"Holders can buy, and can sell next to nothing", "hold sells to next to nothing while buys go on"},
	token.SellsCounted:   {always: "Each holder can send only a set number of times, while insiders have no limit"},
	token.SellsTaxedAway: {"A sell is taxed nearly all of its worth, and a buy is not", "tax away nearly all of a sell and spare buys"},
	token.HoldersFrozen:  {"Whoever buys enough can no longer send or sell", "keep everyone who holds some amount from selling"},
	token.TradersListed:  {always: "Trading puts a holder on the blocklist, at any time after launch"},
	token.ApprovalsFail:  {always: "Ordinary holders cannot approve a router, which selling needs"},
}

func checkSellTrap(p pass) {
	for _, trap := range p.Traps() {
		words := trapWords[trap.Kind]
		if len(trap.Controls) == 0 {
			p.Report(rules.Report{At: trap.At, Message: words.always})
			continue
		}
		c := claim{controls: trap.Controls, can: words.can, severity: finding.High, effect: rules.Note{At: trap.At, Message: "sells fail here"}}
		if trap.Sprung {
			c.remains = words.always
		}
		p.claim(c)
	}
}
