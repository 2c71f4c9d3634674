package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var lastMoveTimer = &rules.Rule{
	ID:       "last-move-timer",
	Title:    "The last caller wins when a timer runs out",
	Kind:     finding.Vulnerability,
	Category: rules.TimeManipulation,
	Severity: finding.Low,
	SWC:      []int{116},
	CWE:      []int{829},
	Why: "Each move makes its sender the leader and restarts a timer, and the leader is paid once the timer runs out. Whoever " +
		"makes blocks, or pays to fill them, can keep the others' moves out until then and take the pot.",
	Fix: "Do not let the order or the time of the last transactions decide the winner: use sealed bids, or a draw among all who " +
		"took part.",
	Bad: `pragma solidity ^0.8.0;

contract Countdown {
    address payable leader;
    uint256 movedAt;

    function move() external payable {
        require(msg.value == 1 ether);
        leader = payable(msg.sender);
        movedAt = block.timestamp;
    }

    function finish() external {
        require(block.timestamp > movedAt + 1 minutes);
        leader.transfer(address(this).balance);
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Countdown {
    address payable leader;
    uint256 best;
    uint256 immutable closes = block.timestamp + 7 days;

    function move() external payable {
        require(msg.value > best && block.timestamp <= closes);
        leader = payable(msg.sender);
        best = msg.value;
    }

    function finish() external {
        require(block.timestamp > closes);
        leader.transfer(address(this).balance);
    }
}`,
	Check: checkLastMoveTimer,
}

func checkLastMoveTimer(p *rules.Pass) {
	for _, op := range paymentsTesting(p, ir.FromTime) {
		payment, _ := facts.PaymentOf(op)
		leader := leaderPaidBy(p, op, payment.To)
		if leader == nil || payment.From != nil {
			continue
		}
		for guard := range facts.Guards(op.Block) {
			if guard.Cond.Op != ir.Less || guard.Cond.Any&ir.FromTime == 0 || guard.Block.Test == nil {
				continue
			}
			if restart := restartOf(p, guard.Cond, leader); restart != nil {
				p.Report(rules.Report{
					At: guard.Block.Test.Site.OutsideLibraries(),
					Message: fmt.Sprintf("%v is paid when the timer in %v runs out, and a block's maker can keep others from restarting it",
						leader.Place.Var, restart.Place.Var),
					Related: []rules.Note{evidence(restart, "each move restarts the timer here"), evidence(op, "paid here")},
				})
			}
		}
	}
}

// leaderPaidBy returns the write by which anyone becomes the one account that a payout goes to, or nil.
func leaderPaidBy(p *rules.Pass, payout *ir.Op, payee *ir.Value) *ir.Op {
	for guard := range facts.Guards(payout.Block) {
		if other := guard.Cond.Other(payee); payee.Op == ir.Caller && guard.Holds && guard.Cond.Op == ir.Equal && other != nil {
			payee = other
		}
	}
	if payee.Op != ir.Load || payee.Var.Depth > 0 {
		return nil
	}
	if write := p.Enrolment(payee.Var); write != nil && write.Value.Op == ir.Caller && p.Access(write).Who == facts.Anyone {
		return write
	}
	return nil
}

// restartOf returns the write of the time, made along with a move, that a test looks at.
func restartOf(p *rules.Pass, test *ir.Value, move *ir.Op) *ir.Op {
	for _, load := range p.Loads(test) {
		for _, write := range p.Writes(load.Var) {
			if write.Entry() == move.Entry() && load.Var.Depth == 0 && write.Value.Data&ir.FromTime != 0 {
				return write
			}
		}
	}
	return nil
}
