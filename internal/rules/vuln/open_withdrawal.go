package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var openWithdrawal = &rules.Rule{
	ID: "open-withdrawal", Title: "Anyone can take the contract's ether or tokens",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{105}, CWE: []int{284, 862},
	Why: "The caller names who is paid, or is paid themselves, without being checked, paying, or having anything recorded to their credit. " +
		"Whatever the contract holds goes to the first one who notices.",
	Fix: "Let only the owner withdraw, or pay each account only what is recorded for it and reduce that record.",
	Bad: `contract Fund {
    address owner = msg.sender;
    receive() external payable {}
    function withdraw(uint amount) external { payable(msg.sender).transfer(amount); }
}`,
	Good: `contract Fund {
    mapping(address => uint) credit;
    receive() external payable { credit[msg.sender] += msg.value; }
    function withdraw(uint amount) external {
        credit[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }
}`,
	Check: func(p *rules.Pass) {
		var reported *ir.Entry
		for _, op := range p.Ops(ir.Invoke) {
			out, ok := facts.OutflowOf(op)
			if !ok || op.Entry() == reported || out.To.Data&(ir.FromCaller|ir.FromTxOrigin|ir.FromInput) == 0 || !p.Open(op) ||
				!namesAccount(p, op, out.To) ||
				op.Call.Data != nil || !p.Unearned(out) || !p.Keeps(out) || p.Once(op) {
				continue
			}
			reported = op.Entry()
			asset := "ether"
			if out.Token != nil {
				asset = "tokens"
			}
			verb := "take"
			if op.Call.HasSelector && op.Call.Selector == facts.Approve {
				verb = "be approved to spend"
			}
			reportOpen(p, op, rules.Report{Message: fmt.Sprintf("Anyone can call %s and %s the contract's %s, with nothing paid or owed",
				entryLabel(op), verb, asset)})
		}
	},
}
