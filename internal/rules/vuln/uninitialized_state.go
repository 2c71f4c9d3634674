package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var uninitializedState = &rules.Rule{
	ID: "uninitialized-state", Title: "A variable that is never set is called, paid or divided by",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.Medium, SWC: []int{109}, CWE: []int{457, 665},
	Why: "Nothing in the contract writes this variable, so it is zero for good. A call to it or a division by it always reverts, and " +
		"what is paid to it is lost.",
	Fix: "Set it in the constructor or the initializer.",
	Bad: `contract Shop {
    address payable treasury;
    function buy() external payable { treasury.transfer(msg.value); }
}`,
	Good: `contract Shop {
    address payable treasury = payable(msg.sender);
    function buy() external payable { treasury.transfer(msg.value); }
}`,
	NeedsSource: true,
	Check: func(p *rules.Pass) {
		if p.Constructor == nil {
			return
		}
		severity := finding.Medium
		if len(p.Constructor.Final) == 0 {
			severity = finding.Info // behind a proxy, other code may have set it
		}
		report := func(op *ir.Op, v *ir.Value, harm string) {
			if v == nil || v.Op != ir.Load || v.Var.Depth > 0 || !p.NeverSet(v.Var) || p.Access(op).Who == facts.Nobody || !p.RunsSettled(op) {
				return
			}
			p.Report(rules.Report{
				At: v.Var.Root().Site, Severity: severity, Message: fmt.Sprintf("%s is never set, so %s %s", v.Var, entryLabel(op), harm),
				Related: []rules.Note{{At: op.Site.OutsideLibraries(), Message: "it is used here"}},
			})
		}
		for _, op := range p.Ops(ir.Invoke) {
			if out, ok := facts.OutflowOf(op); ok {
				report(op, out.To, "pays address zero")
			}
			report(op, op.Call.Target, "calls address zero")
		}
		for _, op := range p.Ops(ir.Compute) {
			if op.Opcode == ir.Div || op.Opcode == ir.Mod {
				report(op, op.Y, "divides by zero")
			}
		}
	},
}
