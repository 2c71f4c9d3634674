package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var uncheckedTransfer = &rules.Rule{
	ID:       "unchecked-transfer",
	Title:    "The result of a token transfer is dropped",
	Kind:     finding.Vulnerability,
	Category: rules.UncheckedCalls,
	Severity: finding.Medium,
	SWC:      []int{104},
	CWE:      []int{252},
	Why: "ERC-20 lets a token report a failed transfer by returning false, and some do. If nothing looks at the result, a " +
		"deposit that never arrived is credited, or a payout that never left is booked.",
	Fix: "Use a wrapper such as SafeERC20, which accepts true or no result and reverts on anything else.",
	Bad: `pragma solidity ^0.8.0;

interface IERC20 {
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Vault {
    mapping(IERC20 => mapping(address => uint256)) credit;

    function deposit(IERC20 token, uint256 amount) external {
        token.transferFrom(msg.sender, address(this), amount);
        credit[token][msg.sender] += amount;
    }
}`,
	Good: `pragma solidity ^0.8.0;

interface IERC20 {
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Vault {
    mapping(IERC20 => mapping(address => uint256)) credit;

    function deposit(IERC20 token, uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        credit[token][msg.sender] += amount;
    }
}`,
	Check:       checkUncheckedTransfer,
	NeedsSource: true,
}

func checkUncheckedTransfer(p *rules.Pass) {
	var found tally
	calls := p.Ops(ir.Invoke)
	for i, op := range calls {
		call := op.Call
		if call.Selector != facts.Transfer && call.Selector != facts.TransferFrom || call.Kind != ir.Plain {
			continue
		}
		// A low-level call whose success is dropped too is another rule's.
		answers := call.ReturnsFlag || call.Success != nil && !call.Caught && p.Heeded(call.Success)
		if !answers || slices.ContainsFunc(call.Results, p.Heeded) || call.Target.Op == ir.Self || p.MadeHere(call.Target) ||
			call.Target.Data&ir.FromHash != 0 { // an address that is computed from known code
			continue
		}
		if onlyReturnsTrue(knownCallee(p, call)) || isWrappedEther(p, call.Target) {
			continue
		}
		if call.Selector == facts.TransferFrom && i > 0 && i+1 < len(calls) && weighs(calls[i-1], op) && weighs(calls[i+1], op) {
			continue
		}
		report := rules.Report{
			Severity: finding.Low,
			Message:  fmt.Sprintf("If the token returns false, %s goes on as if the tokens had been sent", entryLabel(op)),
		}
		if payment, _ := facts.PaymentOf(op); payment.From != nil && payment.From.Op == ir.Caller && p.Exposed(op) {
			report.Message = fmt.Sprintf("If the token returns false, %s goes on as if the caller had paid", entryLabel(op))
			if call.Target.Any&ir.FromInput != 0 { // any of many tokens
				report.Severity = finding.Medium
			}
		}
		if len(op.Entry().Final) == 0 && len(p.Payouts(op.Entry())) <= 2 && op.Block.Loop == nil && !p.Exposed(op) {
			report.Severity = finding.Info // a rescue of stray tokens books nothing, and can be tried again
		}
		if sendsWhatItHolds(p, op) || p.IsFamiliar(call.Target) && call.Selector == facts.Transfer {
			report.Severity = finding.Info
		}
		found.addUnder(op.Site.OutsideLibraries().Frame, op, report)
	}
	found.report(p)
}

// weighs reports whether a call asks for a balance of the token in a transfer. Asked on both sides, that shows what arrived.
func weighs(op, transfer *ir.Op) bool {
	return op.Entry() == transfer.Entry() && op.Call.Selector == facts.BalanceOf && op.Call.Target == transfer.Call.Target
}

// isWrappedEther reports whether the contract buys a fixed token with deposit(). Wrapped ether reverts when it fails.
func isWrappedEther(p *rules.Pass, token *ir.Value) bool {
	const deposit = 0xd0e30db0
	type key struct{}
	return token.Any&ir.FromInput == 0 && facts.Keep(p.Contract, key{}, func() map[*ir.Value]bool {
		wrappers := map[*ir.Value]bool{}
		for _, op := range p.Ops(ir.Invoke) {
			if op.Call.Selector == deposit && !op.Call.Ether.IsZero() {
				wrappers[op.Call.Target] = true
			}
		}
		return wrappers
	})[token]
}

// sendsWhatItHolds recognises an amount that is worked out from the contract's balance, or capped at it.
// Lack of funds is why tokens return false, and what is not sent stays for the next time.
func sendsWhatItHolds(p *rules.Pass, op *ir.Op) bool {
	payment, pays := facts.PaymentOf(op)
	isHolding := func(v *ir.Value) bool { return v.Op == ir.Result && weighs(v.Source, op) }
	if !pays || payment.From != nil && payment.From.Op == ir.Caller {
		return false
	}
	if p.FindData(payment.Amount, ir.FromCall, isHolding) != nil {
		return true
	}
	for guard := range facts.Guards(op.Block) {
		if guard.Cond.Op == ir.Less && !guard.Holds && isHolding(guard.Cond.X) && guard.Cond.Y == payment.Amount {
			return true
		}
	}
	return false
}
