package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var staleBalanceReentrancy = &rules.Rule{
	ID:       "stale-balance-reentrancy",
	Title:    "A balance is measured across a call that can re-enter",
	Kind:     finding.Vulnerability,
	Category: rules.Reentrancy,
	Severity: finding.High,
	SWC:      []int{107},
	CWE:      []int{841},
	Why: "The function takes the growth of its own balance during a call as the amount received. If the callee calls the " +
		"function again and pays there, the same payment is counted by the inner call and by the outer one.",
	Fix: "Put a lock on every function that adds to the balance, or credit the amount asked for.",
	Bad: `pragma solidity ^0.8.0;

interface IERC20 {
    function balanceOf(address account) external view returns (uint256);
}

interface IPayer {
    function pay() external;
}

contract Vault {
    IERC20 token;
    mapping(address => uint256) credit;

    function deposit() external {
        uint256 before = token.balanceOf(address(this));
        IPayer(msg.sender).pay();
        credit[msg.sender] += token.balanceOf(address(this)) - before;
    }
}`,
	Good: `pragma solidity ^0.8.0;

interface IERC20 {
    function balanceOf(address account) external view returns (uint256);
}

interface IPayer {
    function pay() external;
}

contract Vault {
    IERC20 token;
    mapping(address => uint256) credit;
    bool busy;

    function deposit() external {
        require(!busy);
        busy = true;
        uint256 before = token.balanceOf(address(this));
        IPayer(msg.sender).pay();
        credit[msg.sender] += token.balanceOf(address(this)) - before;
        busy = false;
    }
}`,
	Check: checkStaleBalanceReentrancy,
}

func checkStaleBalanceReentrancy(p *rules.Pass) {
	var found tally
	for _, call := range p.Callouts() {
		if call.Handover < facts.ToHook || call.Handover == facts.ToHook && keepsControl(p, call.Call) {
			continue
		}
		if next := nextShare(p, call); next != nil && call.Admits(call.Op) {
			found.add(call.Op, rules.Report{
				Severity: finding.Medium, Related: []rules.Note{evidence(next, "this share is worked out from what is left")},
				Message: fmt.Sprintf("%s pays out shares of the balance one after another, so the first payee can call it again and take from the next", entryLabel(call.Op)),
			})
		}
		use, before := call.MeasuredAcross()
		if use == nil || !call.Admits(call.Op) {
			continue
		}
		report := rules.Report{
			Message: fmt.Sprintf("%s counts what arrives during %s, and can be entered again from it, so one payment is counted twice",
				entryLabel(call.Op), callLabel(call.Call)),
			Severity: finding.High, Related: []rules.Note{evidence(use, "the two balances are compared here")},
		}
		if before.Source != nil {
			report.Related = append(report.Related, evidence(before.Source, "the first is read here"))
		}
		if call.Handover == facts.ToHook || facts.IsTokenMove(call.Call.Selector) {
			report.Severity, report.Message = finding.Low, report.Message+" if the token has transfer hooks"
		}
		found.add(call.Op, report)
	}
	found.report(p)
}

// nextShare returns a later payout of a fraction of the ether balance, if the call pays such a fraction too.
func nextShare(p *rules.Pass, call *facts.Callout) *ir.Op {
	isShare := func(amount *ir.Value) bool { return amount.Op == ir.Div && amount.X.Data&ir.FromBalance != 0 }
	if !isShare(call.Call.Ether) {
		return nil
	}
	for _, payout := range p.Payouts(call.Entry()) {
		if payout.Kind == ir.Invoke && call.Dominates(payout) && isShare(payout.Call.Ether) && p.HoldingIn(payout.Call.Ether) != p.HoldingIn(call.Call.Ether) {
			return payout
		}
	}
	return nil
}
