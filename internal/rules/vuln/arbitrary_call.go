package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var arbitraryCall = &rules.Rule{
	ID: "arbitrary-call", Title: "Anyone can make the contract call anything",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{105}, CWE: []int{441, 749},
	Why: "The caller supplies the data of a call that the contract makes in its own name. They can have it transfer the tokens that it " +
		"holds, spend the allowances that users gave it, and use any role that it has elsewhere.",
	Fix: "Call only listed targets and selectors, or make the call from a separate contract that holds no funds and no allowances.",
	Bad: `interface IERC20 { function transferFrom(address, address, uint) external returns (bool); }
contract Zap {
    mapping(address => bool) listed;
    function swap(IERC20 token, uint amount, address target, bytes calldata data) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        (bool ok, ) = target.call(data);
        require(ok);
    }
}`,
	Good: `interface IERC20 { function transferFrom(address, address, uint) external returns (bool); }
contract Zap {
    mapping(address => bool) listed;
    function swap(IERC20 token, uint amount, address target, bytes calldata data) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        require(listed[target]);
        (bool ok, ) = target.call(data);
        require(ok);
    }
}`,
	Check: func(p *rules.Pass) {
		for _, op := range p.Ops(ir.Invoke) {
			call := op.Call
			if call.Kind != ir.Plain || call.Data == nil || !facts.Supplied(call.Data) || call.Target.Op == ir.Self || call.Target.Op == ir.Caller ||
				!p.Open(op) || !p.Chooses(op, call.Data) || p.Stake(op.Entry()).Proves || p.Once(op) {
				continue
			}
			report := rules.Report{Severity: finding.Medium}
			anywhere := facts.Supplied(call.Target) && p.Chooses(op, call.Target)
			pull := slices.IndexFunc(p.Ops(ir.Invoke), func(op *ir.Op) bool { return facts.Pulls(op.Call) && op.Call.Args[0].Op != ir.Self })
			switch {
			case anywhere && pull >= 0:
				report.Severity = finding.High
				report.Message = fmt.Sprintf("Anyone can have %s call a token with any data, and so spend what users have approved", entryLabel(op))
				report.Related = []rules.Note{{At: p.Ops(ir.Invoke)[pull].Site.OutsideLibraries(), Message: "users approve the contract for this"}}
			case anywhere && p.Owned():
				report.Message = fmt.Sprintf("Anyone can have %s call any contract with any data, in this contract's name", entryLabel(op))
			case call.Target.Op == ir.Load && call.Target.Var.Depth == 0 && p.Owned() && !p.Stake(op.Entry()).Gives() && op.Entry().Kind == ir.Function:
				report.Message = fmt.Sprintf("Anyone can have %s call %s with any data, in this contract's name", entryLabel(op), call.Target.Var)
			default:
				continue
			}
			reportOpen(p, op, report)
		}
	},
}
