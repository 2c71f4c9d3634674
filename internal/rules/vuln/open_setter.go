package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var openSetter = &rules.Rule{
	ID: "open-setter", Title: "Anyone can change a setting",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{105}, CWE: []int{284, 862},
	Why: "The contract has an owner, yet this function lets any caller overwrite a value that other functions rely on, without paying " +
		"or proving anything. It is high where the value decides a payment or is an address that the contract calls.",
	Fix: "Give the function the check that its siblings have.",
	Bad: `contract Sale {
    address owner = msg.sender;
    address payable treasury;
    uint price;
    function setPrice(uint next) external { require(msg.sender == owner); price = next; }
    function setTreasury(address payable next) external { treasury = next; }
    function buy() external payable { require(msg.value == price); treasury.transfer(msg.value); }
}`,
	Good: `contract Sale {
    address owner = msg.sender;
    address payable treasury;
    uint price;
    function setPrice(uint next) external { require(msg.sender == owner); price = next; }
    function setTreasury(address payable next) external { require(msg.sender == owner); treasury = next; }
    function buy() external payable { require(msg.value == price); treasury.transfer(msg.value); }
}`,
	Check: func(p *rules.Pass) {
		var gravest *ir.Op // for each function
		flush := func() {
			if gravest != nil {
				reportSetter(p, gravest)
			}
		}
		for _, write := range p.Ops(ir.Write) {
			switch {
			case !isOpenSetting(p, write):
			case gravest == nil || gravest.Entry() != write.Entry():
				flush()
				gravest = write
			case facts.Gravity(p.Influence(write.Place.Var)) > facts.Gravity(p.Influence(gravest.Place.Var)):
				gravest = write
			}
		}
		flush()
	},
}

func reportSetter(p *rules.Pass, write *ir.Op) {
	credits := func(op *ir.Op) bool {
		return op.Kind == ir.Write && op.Place.Var.Depth > 0 && facts.Increase(op) != nil
	}
	if slices.ContainsFunc(write.Entry().Ops, credits) {
		return // it is no setter: it notes something while doing business
	}
	use := p.Influence(write.Place.Var)
	report := rules.Report{
		Severity: finding.Medium,
		Message:  fmt.Sprintf("Anyone can call %s and set %s, which %s relies on", entryLabel(write), write.Place.Var, entryLabel(use)),
		Related:  []rules.Note{{At: use.Site.OutsideLibraries(), Message: "it is used here"}},
	}
	if facts.Gravity(use) >= facts.CallsOut {
		report.Severity = finding.High
	}
	if guarded := guardedWrite(p, write.Place.Var); guarded != nil {
		report.Related = append(report.Related, rules.Note{At: guarded.Site, Message: "here only an insider can set it"})
	}
	reportOpen(p, write, report)
}

func isOpenSetting(p *rules.Pass, write *ir.Op) bool {
	variable, entry := write.Place.Var, write.Entry()
	constant := write.Value.Op == ir.Const && variable.Shape == ir.Flag
	if variable.Space != ir.Persistent || variable.Shape >= ir.Blob || variable.Step == ir.Length || !constant && !facts.Supplied(write.Value) ||
		write.Place.Any&^ir.FromInput != 0 || !p.Open(write) || p.Stake(entry) != (facts.Stake{}) {
		return false
	}
	if !constant && !p.Chooses(write, write.Value) || write.Place.HasKey(func(key *ir.Value) bool {
		return key.Op != ir.Const &&
			!p.Chooses(write, key)
	}) {
		return false
	}
	if constant && !isUnconditional(write) || dependsOnOldValue(p, write) ||
		variable.Depth > 0 && variable.Shape != ir.Flag && guardedWrite(p, variable) == nil {
		return false
	}
	if p.FixedRole(write.Place) != nil && p.Consulted(variable) {
		return false // what a role is worth is open-authority's to judge
	}
	return p.Owned() && p.Influence(variable) != nil && !p.FirstCome(write) && !seizes(p, write) && !p.HoldsCode(variable)
}

// isUnconditional reports whether a function does nothing but raise or lower flags, whatever else is the case.
func isUnconditional(write *ir.Op) bool {
	return !slices.ContainsFunc(write.Entry().Ops, func(op *ir.Op) bool {
		switch op.Kind {
		case ir.Read:
			return op.Place.Var != write.Place.Var
		case ir.Write:
			return op.Value.Bits > 1 || op.Place == write.Place && op.Value != write.Value
		}
		return op.Kind == ir.Invoke || op.Kind != ir.Emit && op.Value != nil && op.Value.Any&(ir.FromTime|ir.FromBlockNumber|ir.FromBalance) != 0
	})
}

// dependsOnOldValue recognises a record that must be beaten, and a slot that goes to the first who asks.
func dependsOnOldValue(p *rules.Pass, write *ir.Op) bool {
	for guard := range facts.Guards(write.Block) {
		cond := guard.Cond
		if cond.Op == ir.Less && (cond.Other(write.Old) != nil || outscores(cond, write)) ||
			write.Place.Var.Depth > 0 && write.Place.Var.Shape != ir.Flag && p.Mentions(cond, write.Place.Var) {
			return true
		}
	}
	return false
}

func guardedWrite(p *rules.Pass, variable *ir.Variable) *ir.Op {
	for _, write := range p.Writes(variable) {
		if p.Access(write).Who.Privileged() {
			return write
		}
	}
	return nil
}

// outscores reports whether a comparison is between the records of the old holder of a place and of the new one, as in an election.
func outscores(test *ir.Value, write *ir.Op) bool {
	return test.X.Op == ir.Load && test.Y.Op == ir.Load && test.X.Var == test.Y.Var &&
		(slices.Contains(test.X.Keys(), write.Old) || slices.Contains(test.Y.Keys(), write.Old))
}
