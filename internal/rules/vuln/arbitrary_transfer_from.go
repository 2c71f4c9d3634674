package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var arbitraryTransferFrom = &rules.Rule{
	ID: "arbitrary-transfer-from", Title: "Anyone can spend the tokens of those who approved the contract",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{105}, CWE: []int{284, 639},
	Why: "The caller names the account that tokens are taken from, so every allowance given to the contract is theirs to use. " +
		"A `permit` beforehand is no protection: anyone who sees it can submit it with other arguments, " +
		"and a token with a fallback function, such as WETH, accepts it without checking anything.",
	Fix: "Take tokens from `msg.sender`, or from an account whose signature covers the whole request.",
	Bad: `interface IERC20 { function transferFrom(address, address, uint) external returns (bool); }
contract Pay {
    IERC20 token;
    function pay(address from, address to, uint amount) external { require(token.transferFrom(from, to, amount)); }
}`,
	Good: `interface IERC20 { function transferFrom(address, address, uint) external returns (bool); }
contract Pay {
    IERC20 token;
    function pay(address to, uint amount) external { require(token.transferFrom(msg.sender, to, amount)); }
}`,
	Check: func(p *rules.Pass) {
		var reported *ir.Entry
		for _, op := range p.Ops(ir.Invoke) {
			if !facts.Pulls(op.Call) || op.Entry() == reported {
				continue
			}
			from, to := op.Call.Args[0].Bare(), op.Call.Args[1].Bare()
			if !facts.Supplied(from) || op.Call.Target.Op == ir.Self || !p.Open(op) || !p.Chooses(op, from) || p.Stake(op.Entry()).Proves ||
				p.Consents(op.Entry(), from) {
				continue
			}
			report := rules.Report{Message: fmt.Sprintf("Anyone can call %s and spend the tokens of %s, any account that has approved the contract",
				entryLabel(op), argumentLabel(p, op, from, "their victim"))}
			if i := slices.IndexFunc(op.Entry().Ops[:op.Index], isPermit); i >= 0 {
				report.Related = []rules.Note{{At: op.Entry().Ops[i].Site, Message: "this permit does not bind the other arguments, and some tokens ignore it"}}
			}
			if !namesAccount(p, op, to) && !benefitsAnother(p, op, from) {
				report.Severity = finding.Medium // the victim is made to pay, but the caller does not plainly gain
			}
			reported = op.Entry()
			reportOpen(p, op, report)
		}
	},
}

func isPermit(op *ir.Op) bool {
	const erc2612, dai = 0xd505accf, 0x8fcbaf0c
	return op.Kind == ir.Invoke && (op.Call.Selector == erc2612 || op.Call.Selector == dai)
}

// benefitsAnother reports whether the function credits or pays an account of the caller's choice, other than the payer.
func benefitsAnother(p *rules.Pass, pull *ir.Op, payer *ir.Value) bool {
	isOther := func(v *ir.Value) bool {
		return v.Bits == 160 && v != payer && v != pull.Call.Target && namesAccount(p, pull, v)
	}
	return slices.ContainsFunc(pull.Entry().Ops, func(op *ir.Op) bool {
		return op.Kind == ir.Write && op.Place.HasKey(isOther) ||
			op != pull && facts.Gravity(op) > facts.ChangesState && op.Call != nil && slices.ContainsFunc(op.Call.Args, isOther)
	})
}
