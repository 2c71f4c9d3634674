package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var blockingPayee = &rules.Rule{
	ID:       "blocking-payee",
	Title:    "One payee can block everyone by refusing ether",
	Kind:     finding.Vulnerability,
	Category: rules.DenialOfService,
	Severity: finding.Medium,
	SWC:      []int{113},
	CWE:      []int{703},
	Why: "The function reverts unless a payment to a stored address succeeds, and an outsider put that address there. A contract " +
		"that rejects ether then stops the payouts to all the others, or can never be outbid.",
	Fix: "Record what each account is owed and let it withdraw that itself.",
	Bad: `pragma solidity ^0.8.0;

contract Auction {
    address leader;
    uint256 best;

    function bid() external payable {
        require(msg.value > best);
        payable(leader).transfer(best);
        leader = msg.sender;
        best = msg.value;
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Auction {
    address leader;
    uint256 best;
    mapping(address => uint256) refunds;

    function bid() external payable {
        require(msg.value > best);
        refunds[leader] += best;
        leader = msg.sender;
        best = msg.value;
    }
}`,
	Check: checkBlockingPayee,
}

func checkBlockingPayee(p *rules.Pass) {
	mustPayOutsider := func(op *ir.Op) bool {
		call := op.Call
		return call.Kind == ir.Plain && !call.Ether.IsZero() && !call.HasSelector && p.EnrolledIn(call.Target) != nil && p.MustSucceed(op)
	}
	for _, op := range p.Studied(p.Ops(ir.Invoke), mustPayOutsider) {
		payee := p.EnrolledIn(op.Call.Target)
		if isCheckedToBeCaller(p, op, payee) {
			continue
		}
		enrolment, message := p.Enrolment(payee.Var), ""
		switch replacement := replacementOf(p, op, payee); {
		case op.Block.Loop != nil && payee.Any&(ir.FromInput|ir.FromHash) == 0 && payee.Var.Depth > 0 && !payee.HasKey(isCallerKey):
			message = "%s pays the accounts in %v one after another, and reverts for all if one of them refuses ether"
		case replacement != nil:
			enrolment, message = replacement, "%s must pay %v before replacing it, so a contract that refuses ether can never be replaced"
		}
		if message != "" && p.ContractsCanReach(enrolment) {
			p.Report(rules.Report{
				At: op.Site.OutsideLibraries(), Message: fmt.Sprintf(message, entryLabel(op), payee.Var),
				Related: []rules.Note{evidence(enrolment, "an outsider becomes a payee here")},
			})
		}
	}
}

func isCallerKey(key *ir.Value) bool { return key.Any&ir.FromCaller != 0 }

func isCheckedToBeCaller(p *rules.Pass, op *ir.Op, payee *ir.Value) bool {
	for guard := range facts.Guards(op.Block) {
		if guard.Holds && guard.Cond == p.Equal(payee, p.Env(ir.Caller)) {
			return true
		}
	}
	return false
}

// replacementOf returns the write by which a caller takes the place of a payee whom they outbid, or nil.
// A seller who refuses the price blocks only their own sale, so the payment must refund what the payee once paid.
func replacementOf(p *rules.Pass, payment *ir.Op, payee *ir.Value) *ir.Op {
	if payee.HasKey(isCallerKey) {
		return nil
	}
	for _, write := range p.Writes(payee.Var) {
		if write.Entry() != payment.Entry() || write.Place != payee.X || write.Value.Op != ir.Caller || !p.Exposed(write) {
			continue
		}
		isBid := func(cell ir.Cell) bool {
			return cell.Value.Data&ir.FromCallValue != 0 && !cell.Place.HasKey(isCallerKey) && p.Flows(p.Load(cell.Place), payment.Call.Ether)
		}
		if payee.Var.Depth == 0 || slices.ContainsFunc(payment.Entry().Final, isBid) {
			return write
		}
	}
	return nil
}
