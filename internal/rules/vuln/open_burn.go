package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var openBurn = &rules.Rule{
	ID: "open-burn", Title: "Anyone can take from another account's balance",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{105}, CWE: []int{284, 639},
	Why: "The caller names the account that is debited, and needs no allowance or signature from it. They can destroy or take anyone's " +
		"tokens. Burning those of a trading pair moves the price at will.",
	Fix: "Debit `msg.sender`, or spend an allowance that the account gave the caller.",
	Bad: `contract Token {
    mapping(address => uint) public balanceOf;
    mapping(address => mapping(address => uint)) public allowance;
    function burn(address from, uint amount) external {
        balanceOf[from] -= amount;
    }
}`,
	Good: `contract Token {
    mapping(address => uint) public balanceOf;
    mapping(address => mapping(address => uint)) public allowance;
    function burn(address from, uint amount) external {
        allowance[from][msg.sender] -= amount;
        balanceOf[from] -= amount;
    }
}`,
	Check: func(p *rules.Pass) {
		var reported *ir.Entry
		for _, write := range p.Ops(ir.Write) {
			amount := facts.Decrease(write)
			if amount == nil || write.Place.Var.Step == ir.Length || write.Place.Var.Shape == ir.SignedNumber || write.Place.Any&ir.FromInput == 0 ||
				write.Entry() == reported || write.Place.Any&ir.FromCaller != 0 ||
				amount.Data&ir.FromInput == 0 && amount != p.True || !p.Open(write) {
				continue
			}
			victim := lastAccountIn(write.Place)
			if victim == nil || p.Redemption(write.Place.Var).Frame == nil && !creditsCaller(write) || !p.Chooses(write, victim) ||
				p.Stake(write.Entry()).Proves || p.Consents(write.Entry(), victim) || isExchange(p, write, victim) {
				continue
			}
			reported = write.Entry()
			reportOpen(p, write, rules.Report{Message: fmt.Sprintf("Anyone can call %s and take from the %s of %s, without that account's consent",
				entryLabel(write), write.Place.Var, argumentLabel(p, write, victim, "any account"))})
		}
	},
}

func lastAccountIn(place *ir.Value) *ir.Value {
	for _, key := range slices.Backward(place.Keys()) {
		if key.Bits == 160 && key.Op != ir.Select && facts.Supplied(key) {
			return key.Bare()
		}
	}
	return nil
}

func creditsCaller(debit *ir.Op) bool {
	return slices.ContainsFunc(debit.Entry().Ops, func(op *ir.Op) bool {
		return op.Kind == ir.Write && op.Place.Var == debit.Place.Var && op.Place.Any&ir.FromCaller != 0 && facts.Increase(op) == facts.Decrease(debit)
	})
}

// isExchange recognises a debit that the account is paid for, a liquidation that the caller pays for, and a tax on what the account has just been given.
func isExchange(p *rules.Pass, debit *ir.Op, account *ir.Value) bool {
	if p.Stake(debit.Entry()).Pays {
		return true
	}
	return slices.ContainsFunc(debit.Entry().Ops, func(op *ir.Op) bool {
		if op.Kind == ir.Write {
			return op.Place == debit.Place && facts.Increase(op) != nil ||
				op.Place.Var == debit.Place.Var && op.Place.Any&ir.FromCaller != 0 && facts.Decrease(op) != nil
		}
		if op.Kind != ir.Invoke {
			return false
		}
		out, pays := facts.OutflowOf(op)
		return pays && out.To.Bare() == account
	})
}
