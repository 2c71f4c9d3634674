package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var openSelfdestruct = &rules.Rule{
	ID: "open-selfdestruct", Title: "Anyone can destroy the contract",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{106}, CWE: []int{284},
	Why: "`selfdestruct` sends away all of the contract's ether. On chains without EIP-6780 it also removes the code and the storage, " +
		"and with them every balance and every proxy that depends on it.",
	Fix: "Remove `selfdestruct`, or let only the owner reach it.",
	Bad: `contract Fund {
    function close() external { selfdestruct(payable(msg.sender)); }
}`,
	Good: `contract Fund {
    address owner = msg.sender;
    function close() external {
        require(msg.sender == owner);
        selfdestruct(payable(msg.sender));
    }
}`,
	Check: func(p *rules.Pass) {
		for _, op := range p.Ops(ir.Destruct) {
			if !p.Open(op) || p.Stake(op.Entry()).Proves {
				continue
			}
			report := rules.Report{Message: fmt.Sprintf("Anyone can call %s and destroy the contract", entryLabel(op))}
			if namesAccount(p, op, op.Value) {
				report.Message += ", taking its ether"
			} else if waitsForState(op) {
				// Winding up after a deadline, in favour of a set account, is often left open on purpose.
				report.Severity, report.Message = finding.Low, report.Message+" once its conditions are met"
			}
			reportOpen(p, op, report)
		}
	},
}

func waitsForState(op *ir.Op) bool {
	for guard := range facts.Guards(op.Block) {
		if guard.Cond.Any&ir.FromCaller == 0 && guard.Cond.Any&(ir.FromStorage|ir.FromTime|ir.FromBlockNumber|ir.FromCall) != 0 {
			return true
		}
	}
	return false
}
