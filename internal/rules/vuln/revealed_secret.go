package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var revealedSecret = &rules.Rule{
	ID:       "revealed-secret",
	Title:    "A reward goes to whoever first shows a secret",
	Kind:     finding.Vulnerability,
	Category: rules.FrontRunning,
	Severity: finding.High,
	SWC:      []int{114},
	CWE:      []int{362},
	Why: "The answer travels in the clear in a pending transaction, and nothing ties it to its sender. Anyone who sees it can " +
		"send the same answer with a higher fee and take the reward. Likewise, a move that is stored in the clear lets the next " +
		"player choose the one that wins.",
	Fix: "Have players commit to the hash of their answer and their address first, and reveal it in a later block.",
	Bad: `pragma solidity ^0.8.0;

contract Riddle {
    bytes32 immutable digest;

    constructor(bytes32 answerHash) payable {
        digest = answerHash;
    }

    function solve(string calldata answer) external {
        require(keccak256(bytes(answer)) == digest);
        payable(msg.sender).transfer(address(this).balance);
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Riddle {
    bytes32 immutable digest;
    mapping(bytes32 => uint256) committedAt;

    constructor(bytes32 answerHash) payable {
        digest = answerHash;
    }

    function commit(bytes32 commitment) external {
        if (committedAt[commitment] == 0) committedAt[commitment] = block.number;
    }

    function solve(string calldata answer) external {
        uint256 committed = committedAt[keccak256(abi.encode(answer, msg.sender))];
        require(committed != 0 && committed < block.number);
        require(keccak256(bytes(answer)) == digest);
        payable(msg.sender).transfer(address(this).balance);
    }
}`,
	Check: checkRevealedSecret,
}

func checkRevealedSecret(p *rules.Pass) {
	for _, op := range paymentsTesting(p, ir.FromHash|ir.FromStorage) {
		payment, _ := facts.PaymentOf(op)
		if payment.From != nil {
			continue
		}
		if payment.To.Op == ir.Caller || payment.To.Op == ir.Param {
			if test := secretTest(op); payment.Amount.Data&ir.FromInput == 0 && test != nil && p.Access(op).Who == facts.Anyone {
				p.Report(rules.Report{
					At:      test.Site.OutsideLibraries(),
					Message: fmt.Sprintf("Anyone who sees the answer in a pending call to %s can send it first and take the payout", entryLabel(op)),
					Related: []rules.Note{evidence(op, "paid here")},
				})
			}
		}
		if move := visibleMove(p, op); move != nil {
			p.Report(rules.Report{
				At: move.Site.OutsideLibraries(), Severity: finding.Medium,
				Message: fmt.Sprintf("Moves are stored in the clear in %v and alone decide who is paid, so the last player can pick the one that wins", move.Place.Var),
				Related: []rules.Note{evidence(op, "paid here")},
			})
		}
	}
}

// secretTest returns the check of a hash of the inputs against a fixed one that guards a payout, unless any guard ties an input to the caller.
func secretTest(payout *ir.Op) (test *ir.Op) {
	for guard := range facts.Guards(payout.Block) {
		cond := guard.Cond
		if cond.Any&(ir.FromCaller|ir.FromTxOrigin|ir.FromSigner) != 0 && cond.Any&(ir.FromHash|ir.FromSigner) != 0 {
			return nil
		}
		if cond.Op != ir.Equal || !guard.Holds {
			continue
		}
		for _, hash := range [...]*ir.Value{cond.X, cond.Y} {
			digest := cond.Other(hash)
			isFixed := digest.Op == ir.Load && digest.Any&ir.FromCaller == 0 || digest.Op == ir.Const
			if hash.Op == ir.Hash && hash.Any == ir.FromHash|ir.FromInput && isFixed && isOneInput(hash.X) {
				test = guard.Block.Test
			}
		}
	}
	return test
}

// isOneInput tells a secret from a record that is hashed only to be recognised, and that may name its payee.
func isOneInput(v *ir.Value) bool {
	if v.Op == ir.Encode && v.X != nil && v.X.Y == nil {
		v = v.X.X
	}
	return v.Op == ir.Param && v.Bits != 160
}

// visibleMove returns the write of a caller's number, if a remainder of such numbers is all that picks who is paid.
func visibleMove(p *rules.Pass, payout *ir.Op) (move *ir.Op) {
	if p.EnrolledIn(payout.Call.Target) == nil {
		return nil
	}
	p.Find(p.List(payout.Call.Target, p.Route(payout.Block)), ir.FromStorage, func(v *ir.Value) bool {
		if v.Op != ir.Mod || v.X.Op != ir.Add || v.X.Data&^(ir.FromStorage|ir.FromInput) != 0 {
			return false
		}
		for _, load := range p.DataLoads(v.X) {
			for _, write := range p.Writes(load.Var) {
				if write.Entry() == payout.Entry() && write.Value.Op == ir.Param && p.Exposed(write) {
					move = write
				}
			}
		}
		return move != nil
	})
	return move
}
