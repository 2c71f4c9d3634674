package intent

import (
	"github.com/assay-scan/assay/internal/facts/bait"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var etherBait = &rules.Rule{
	ID:       "ether-bait",
	Title:    "A contract seems to leak ether, and keeps what is sent to it",
	Kind:     finding.Intent,
	Category: "honeypot",
	Severity: finding.High,
	Why: "The flaw that seems to let anyone take the balance is bait. Taking it needs a payment, and a detail that is easy to " +
		"miss keeps the payout from happening.",
	Fix: "Send this contract nothing.",
	Bad: `contract Doubler {
    function double() external payable {
        if (msg.value >= address(this).balance) payable(msg.sender).transfer(address(this).balance + msg.value);
    }
}`,
	Good: `contract Refund {
    function refund() external payable { payable(msg.sender).transfer(msg.value); }
}`,
	Check: checkEtherBait,
}

var trickWords = [...]struct{ why, here string }{
	bait.CountsOwnPayment: {"the balance already includes the caller's payment, so the payment can never match it", "this holds only while there is nothing to win"},
	bait.EmptiedFirst:     {"an insider is paid the whole balance just before", "the balance is sent away here"},
	bait.SecretChanges:    {"the stored answer need not be the one in sight, as a call can change it unseen or silently fail to set it", "the answer is set here"},
	bait.StakeIgnored:     {"paying to become its payee does nothing once a flag that no function shows is set, and the payment is kept", "this is skipped, with no refund"},
	bait.LockedUnseen:     {"a flag that no function shows turns it off, and the stake is kept", "the flag is set here"},
	bait.Overwritten:      {"a pointer that was never set overwrites the state that decides it", "this overwrites the first storage slots"},
	bait.CounterWraps:     {"the amount comes from a counter that wraps at 255", "the counter has eight bits"},
	bait.StrawMan:         {"it depends on a call to an address whose code need not be the one shown", "this call can undo or pre-empt the payout"},
	bait.WrongOwner:       {"the owner variable that anyone can take is not the one that guards it", "this sets another variable of the same name"},
	bait.ShiftedArguments: {"this compiler drops an empty string from the arguments, so the next address is paid instead", ""},
}

func checkEtherBait(p *rules.Pass) {
	for _, found := range bait.In(p.Contract) {
		words := trickWords[found.Trick]
		p.Report(rules.Report{
			At: found.Payout.Site, Message: "This payout looks within anyone's reach, but " + words.why,
			Related: []rules.Note{{At: found.Trap.Site, Message: words.here}},
		})
	}
}
