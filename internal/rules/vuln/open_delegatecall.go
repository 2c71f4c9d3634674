package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var openDelegatecall = &rules.Rule{
	ID: "open-delegatecall", Title: "Anyone can choose the code that the contract runs",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{112}, CWE: []int{829},
	Why: "`delegatecall` runs another contract's code with this contract's storage and funds. Whoever picks that code, " +
		"by an argument or by an upgrade that is left open, can do anything that the contract can.",
	Fix: "Delegate only to fixed or listed code, and let only the owner upgrade.",
	Bad: `contract Proxy {
    address code;
    function upgrade(address next) external { code = next; }
    fallback() external {
        (bool ok, ) = code.delegatecall(msg.data);
        require(ok);
    }
}`,
	Good: `contract Proxy {
    address code;
    address admin = msg.sender;
    function upgrade(address next) external {
        require(msg.sender == admin);
        code = next;
    }
    fallback() external {
        (bool ok, ) = code.delegatecall(msg.data);
        require(ok);
    }
}`,
	Check: func(p *rules.Pass) {
		for _, op := range p.Ops(ir.Invoke) {
			if op.Call.Kind == ir.Delegate && facts.Supplied(op.Call.Target) && p.Open(op) && p.Chooses(op, op.Call.Target) && !p.Once(op) &&
				!upgradesTo(p, op) {
				reportOpen(p, op, rules.Report{Message: fmt.Sprintf("Anyone can call %s and have the contract run the code at %s as its own",
					entryLabel(op), argumentLabel(p, op, op.Call.Target, "an address of their choice"))})
			}
		}
		for _, write := range p.Ops(ir.Write) {
			if !facts.Supplied(write.Value) || !p.HoldsCode(write.Place.Var) || !p.Open(write) || !p.Chooses(write, write.Value) {
				continue
			}
			report := rules.Report{Message: fmt.Sprintf("Anyone can call %s and replace the contract's code", entryLabel(write))}
			if p.FirstCome(write) {
				if !p.RunsAsDeployed(write) {
					continue
				}
				report.Severity, report.Message = finding.Low, fmt.Sprintf("Deployment leaves %s open: its first caller chooses the contract's code",
					entryLabel(write))
			}
			for _, call := range p.Delegations()[write.Place.Var] {
				report.Related = append(report.Related, rules.Note{At: call.Site, Message: "that code runs here"})
			}
			reportOpen(p, write, report)
		}
	},
}

// upgradesTo reports whether a call runs the code that its function has just installed. The write is what is reported then.
func upgradesTo(p *rules.Pass, call *ir.Op) bool {
	return slices.ContainsFunc(call.Entry().Ops[:call.Index], func(op *ir.Op) bool {
		return op.Kind == ir.Write && op.Value == call.Call.Target && p.HoldsCode(op.Place.Var)
	})
}
