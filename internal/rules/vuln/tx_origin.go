package vuln

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var txOrigin = &rules.Rule{
	ID: "tx-origin", Title: "tx.origin decides who is authorised",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.Medium, SWC: []int{115}, CWE: []int{477},
	Why: "`tx.origin` is whoever signed the transaction, not who made this call. Any contract that the authorised account calls, " +
		"even by sending it ether, passes the check in that account's name.",
	Fix: "Check `msg.sender`.",
	Bad: `contract Wallet {
    address owner = msg.sender;
    function pay(address payable to, uint amount) external {
        require(tx.origin == owner);
        to.transfer(amount);
    }
}`,
	Good: `contract Wallet {
    address owner = msg.sender;
    function pay(address payable to, uint amount) external {
        require(msg.sender == owner);
        to.transfer(amount);
    }
}`,
	Check: func(p *rules.Pass) {
		byOrigin := func(authority facts.Authority) bool {
			return authority.Via == ir.FromTxOrigin && authority.Who.Privileged()
		}
		for _, entry := range p.Entries {
			if !slices.ContainsFunc(entry.Blocks, func(b *ir.Block) bool { return b.Cond != nil && b.Cond.Any&ir.FromTxOrigin != 0 }) {
				continue
			}
			// A function that strangers can use too only treats that account differently, as a launch that spares its deployer does.
			first := slices.IndexFunc(entry.Ops, func(op *ir.Op) bool { return facts.Gravity(op) > 0 && p.Access(op).Who != facts.Nobody })
			if first < 0 || slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool { return facts.Gravity(op) > 0 && p.Open(op) }) {
				continue
			}
			if access := p.Access(entry.Ops[first]); access.Check != nil && slices.ContainsFunc(access.Authorities, byOrigin) &&
				!pinsCaller(entry.Ops[first]) {
				p.Report(rules.Report{
					At:      access.Check.Site.OutsideLibraries(),
					Message: "This check passes for any contract that the authorised account calls, which can then use " + entryLabel(access.Check),
					Related: []rules.Note{{At: entry.Ops[first].Site.Outermost(), Message: "the check protects this"}},
				})
			}
		}
	},
}

// pinsCaller reports whether the caller must also equal something, such as the origin itself, which rules out a contract in between.
func pinsCaller(op *ir.Op) bool {
	for guard := range facts.Guards(op.Block) {
		if guard.Holds && guard.Cond.Op == ir.Equal && (guard.Cond.X.Op == ir.Caller || guard.Cond.Y.Op == ir.Caller) {
			return true
		}
	}
	return false
}
