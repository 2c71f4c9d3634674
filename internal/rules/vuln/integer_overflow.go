package vuln

import (
	"cmp"
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var integerOverflow = &rules.Rule{
	ID: "integer-overflow", Title: "A caller can make arithmetic wrap around",
	Kind: finding.Vulnerability, Category: rules.Arithmetic, Severity: finding.High, SWC: []int{101}, CWE: []int{190, 191},
	Why: "Before Solidity 0.8, and inside `unchecked`, a result that does not fit wraps around silently. With a large enough argument " +
		"a price becomes nothing, a check of a balance passes, or a balance becomes enormous. It is low where only an insider can cause it.",
	Fix: "Use Solidity 0.8 outside `unchecked`, or a checked library, or bound the argument first.",
	Bad: `pragma solidity ^0.7.0;
contract Bank {
    mapping(address => uint) balance;
    function move(address to, uint amount) external {
        balance[msg.sender] -= amount;
        balance[to] += amount;
    }
}`,
	Good: `pragma solidity ^0.7.0;
contract Bank {
    mapping(address => uint) balance;
    function move(address to, uint amount) external {
        require(balance[msg.sender] >= amount);
        balance[msg.sender] -= amount;
        balance[to] += amount;
    }
}`,
	Check: func(p *rules.Pass) {
		var report *rules.Report // one for each function, since one bound on the argument mends all
		var entry *ir.Entry
		flush := func() {
			if report != nil {
				p.Report(*report)
			}
		}
		for _, op := range p.Ops(ir.Compute) {
			if isNarrowPower(p, op) {
				p.Report(rules.Report{
					At: op.Site, Severity: finding.Medium,
					Message: fmt.Sprintf("Before Solidity 0.7 this power is worked out in 8 bits, the width of its exponent, so it wraps from %s ** 3 on", op.X),
				})
			}
			if op.Checked || op.Assembly || op.Signed || op.Opcode > ir.Mul || op.Entry().ReadOnly || op.Entry().Kind == ir.Internal {
				continue
			}
			const enough = 16
			if op.Entry() == entry && len(report.Related) >= enough {
				continue
			}
			switch found := wrapping(p, op); {
			case found == nil:
			case op.Entry() != entry:
				flush()
				report, entry = found, op.Entry()
			case found.Severity > report.Severity:
				found.Related = append(found.Related, rules.Note{At: report.At, Message: "this can wrap too"})
				report = found
			default:
				report.Related = append(report.Related, rules.Note{At: found.At, Message: "this can wrap too"})
			}
		}
		flush()
	},
}

func wrapping(p *rules.Pass, op *ir.Op) *rules.Report {
	if !p.Wraps(op) {
		return wrappingPrice(p, op)
	}
	who, use := p.Access(op).Who, p.UseOf(op)
	effect := cmp.Or(use.Tallied, use.Paid)
	report := &rules.Report{At: op.Site.OutsideLibraries(), Severity: finding.Low}
	actor := "A caller of "
	switch {
	case who == facts.Nobody, who.Privileged() && !corruptsLedger(op, use):
		return nil
	case effect == nil && (op.X.Op != ir.Param && op.Y.Op != ir.Param || op.Site.Frame.Library):
		return nil
	case op.Opcode != ir.Sub && use.Paid != nil && use.Tested == nil && use.Tallied == nil,
		(isChangeOfUnit(p, op) || op.Opcode == ir.Add && op.Value.Data == ir.FromInput) && !p.UsesUnwrapped(op):
		return nil // the caller could as well have named the wrapped number
	case who.Privileged():
		actor = "A privileged caller of "
	case who == facts.Undetermined:
		report.Confidence = finding.Low
	case op.Opcode == ir.Add && use.Tested == nil && use.Paid == nil && use.Tallied != nil && use.Tallied.Place.Var.Depth > 1 &&
		use.Tallied.Place.Keys()[0].Op == ir.Caller:
		report.Severity = finding.Info // callers can only spoil an allowance of their own
	case op.Opcode == ir.Mul && !p.UsesUnwrapped(op):
	case effect != nil && (use.Tested != nil || op.Opcode == ir.Sub):
		report.Severity = finding.High
	case effect != nil || use.Stored != nil && use.Tested != nil:
		report.Severity = finding.Medium
	}
	what := [...]string{ir.Add: "sum overflow", ir.Sub: "difference underflow", ir.Mul: "product overflow"}[op.Opcode]
	report.Message = fmt.Sprintf("%s%s can make this %s", actor, entryLabel(op), what)
	if argument := argumentLabel(p, op, op.Value, ""); argument != "" {
		report.Message += " through " + argument
	}
	if use.Tested != nil {
		report.Related = append(report.Related, rules.Note{At: use.Tested.Site, Message: "the wrapped result passes this check"})
	}
	if kept := cmp.Or(effect, use.Stored); kept != nil && kept.Site != op.Site {
		report.Related = append(report.Related, rules.Note{At: kept.Site, Message: "the wrapped result is used here"})
	}
	return report
}

// isNarrowPower recognises 10 ** decimals with decimals a uint8.
func isNarrowPower(p *rules.Pass, op *ir.Op) bool {
	if op.Opcode != ir.Exp || op.Checked || op.Bits != 8 || op.X != p.Int(10) {
		return false
	}
	exponent, known := p.Settled(op.Y).Uint64()
	return !known || exponent > 2
}

func isChangeOfUnit(p *rules.Pass, op *ir.Op) bool {
	isUnit := func(v *ir.Value) bool { return v.Op == ir.Exp || p.Settled(v).Op == ir.Const }
	return op.Opcode == ir.Mul && (isUnit(op.X) || isUnit(op.Y))
}

// corruptsLedger tells an insider's overflow that breaks the books from one in a setting or a withdrawal, where they could as well name any number.
func corruptsLedger(op *ir.Op, use facts.Use) bool {
	if op.Opcode == ir.Mul {
		return use.Tallied != nil && use.Tested != nil && op.X.Op != ir.Const && op.Y.Op != ir.Const
	}
	return use.Tallied != nil && (use.Tallied.Value.Bare() == op.Value || use.Tested != nil)
}

// wrappingPrice reports a payment that is the product of an amount and a price that can be set without limit.
func wrappingPrice(p *rules.Pass, op *ir.Op) *rules.Report {
	if op.Value.Data&(ir.FromInput|ir.FromCallValue) == 0 {
		return nil
	}
	setter := p.WrappingFactor(op)
	if setter == nil {
		return nil
	}
	use := p.UseOf(op)
	sells := use.Paid != nil && use.Paid.Call.Ether == op.Value
	buys := op.Value.Data&ir.FromCallValue != 0 && use.Tallied != nil && op.Value.Other(p.Env(ir.CallValue)) != nil &&
		use.Tallied.Value.Other(op.Value) != nil
	if !sells && !buys {
		return nil
	}
	return &rules.Report{
		At: op.Site.OutsideLibraries(), Severity: finding.Low,
		Message: fmt.Sprintf("Whoever sets %s can make this product overflow, so that %s trades for next to nothing", setter.Place.Var, entryLabel(op)),
		Related: []rules.Note{{At: setter.Site, Message: "it is set here, without a limit"}},
	}
}
