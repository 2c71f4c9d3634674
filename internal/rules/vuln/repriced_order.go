package vuln

import (
	"cmp"
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var repricedOrder = &rules.Rule{
	ID:       "repriced-order",
	Title:    "A price can be changed under a pending order",
	Kind:     finding.Vulnerability,
	Category: rules.FrontRunning,
	Severity: finding.Low,
	SWC:      []int{114},
	CWE:      []int{362},
	Why: "What a buyer pays in tokens, or gets for their money, follows a rate that an insider can change at once. The order " +
		"names no limit, so a change that lands just before it fills it at any price.",
	Fix: "Let the buyer pass the rate that they expect or the least that they accept, or make changes take effect after a delay.",
	Bad: `pragma solidity ^0.8.0;

interface IERC20 {
    function transfer(address to, uint256 amount) external returns (bool);
}

contract Sale {
    address immutable owner = msg.sender;
    IERC20 token;
    uint256 rate;

    function setRate(uint256 next) external {
        require(msg.sender == owner);
        rate = next;
    }

    function buy() external payable {
        require(token.transfer(msg.sender, msg.value * rate));
    }
}`,
	Good: `pragma solidity ^0.8.0;

interface IERC20 {
    function transfer(address to, uint256 amount) external returns (bool);
}

contract Sale {
    address immutable owner = msg.sender;
    IERC20 token;
    uint256 rate;

    function setRate(uint256 next) external {
        require(msg.sender == owner);
        rate = next;
    }

    function buy(uint256 least) external payable {
        require(msg.value * rate >= least);
        require(token.transfer(msg.sender, msg.value * rate));
    }
}`,
	Check: checkRepricedOrder,
}

func checkRepricedOrder(p *rules.Pass) {
	var found tally
	for _, op := range p.Ops(ir.Invoke) {
		payment, pays := facts.PaymentOf(op)
		if !pays || payment.Token == nil || payment.Amount.Data&ir.FromStorage == 0 || payment.Amount.Data&(ir.FromTime|ir.FromBlockNumber) != 0 {
			continue
		}
		buys := payment.From == nil && payment.Amount.Data&ir.FromCallValue != 0 && payment.To.Data&(ir.FromCaller|ir.FromInput) != 0
		charges := payment.From != nil && payment.From.Op == ir.Caller && payment.Amount.Data&ir.FromInput != 0
		if !buys && !charges {
			continue
		}
		if setter := rateSetter(p, payment.Amount); setter != nil && p.Exposed(op) && !namesLimit(p, op, setter.Place.Var) {
			found.addUnder(op.Entry(), op, rules.Report{
				Message: fmt.Sprintf("%s trades at whatever %v is when it is mined, and %s can change that just before",
					entryLabel(op), setter.Place.Var, entryLabel(setter)),
				Related: []rules.Note{evidence(setter, "changed here")},
			})
		}
	}
	found.report(p)
}

// rateSetter returns an insider's unbounded write to a variable that scales the whole of an amount, or nil.
func rateSetter(p *rules.Pass, amount *ir.Value) *ir.Op {
	const deepest = 6
	var search func(v *ir.Value, depth int) *ir.Op
	search = func(v *ir.Value, depth int) *ir.Op {
		if (v.Op == ir.Mul || v.Op == ir.Div) && depth < deepest {
			return cmp.Or(search(v.X, depth+1), search(v.Y, depth+1))
		}
		if v.Op != ir.Load || v.Var.Depth > 0 || depth == 0 {
			return nil
		}
		for _, write := range p.Writes(v.Var) {
			if write.Value.Op == ir.Param && p.Access(write).Who.Privileged() && !p.Once(write) && !isCappedInput(write) {
				return write
			}
		}
		return nil
	}
	return search(amount, 0)
}

func isCappedInput(write *ir.Op) bool {
	for guard := range facts.Guards(write.Block) {
		if guard.Cond.Op == ir.Less && guard.Cond.Other(write.Value) != nil {
			return true
		}
	}
	return false
}

// namesLimit reports whether the order compares something that follows the rate with one of its own arguments.
func namesLimit(p *rules.Pass, order *ir.Op, rate *ir.Variable) bool {
	for guard := range facts.Conditions(order.Block) {
		if test := guard.Cond; test.Op == ir.Less || test.Op == ir.Equal {
			if test.X.Op == ir.Param && p.Mentions(test.Y, rate) || test.Y.Op == ir.Param && p.Mentions(test.X, rate) {
				return true
			}
		}
	}
	return false
}
