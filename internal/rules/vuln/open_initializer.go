package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var openInitializer = &rules.Rule{
	ID: "open-initializer", Title: "Whoever initializes the contract first controls it",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{118}, CWE: []int{665},
	Why: "Deployment leaves this function open, and its first caller becomes the authority. Unless it is called in the same transaction, " +
		"someone else can get there first. The implementation behind a proxy is never initialized at all: if its authority can " +
		"reach `delegatecall` or `selfdestruct`, an attacker can destroy the code that every proxy runs.",
	Fix: "Lock the implementation in its constructor, as `_disableInitializers()` does, and initialize each proxy in the transaction that creates it.",
	Bad: `contract Wallet {
    address owner;
    function initialize(address first) external {
        require(owner == address(0));
        owner = first;
    }
    function run(address code, bytes calldata data) external {
        require(msg.sender == owner);
        (bool ok, ) = code.delegatecall(data);
        require(ok);
    }
}`,
	Good: `contract Wallet {
    address owner;
    constructor() { owner = address(1); }
    function initialize(address first) external {
        require(owner == address(0));
        owner = first;
    }
    function run(address code, bytes calldata data) external {
        require(msg.sender == owner);
        (bool ok, ) = code.delegatecall(data);
        require(ok);
    }
}`,
	Check: func(p *rules.Pass) {
		var reported *ir.Entry
		for _, write := range p.Ops(ir.Write) {
			if write.Entry() == reported || !seizes(p, write) || !p.FirstCome(write) || !p.RunsAsDeployed(write) {
				continue
			}
			reserved := p.Reserved(write.Place.Var)
			summary, notes := unlocked(p, reserved)
			if summary == "" {
				continue
			}
			report := rules.Report{
				Severity: finding.Low, Related: notes,
				Message: fmt.Sprintf("Deployment leaves %s open: its first caller sets %s, which opens %s", entryLabel(write), write.Place.Var, summary),
			}
			switch gravity := facts.Gravity(reserved[0]); {
			case gravity == facts.TakesOver && p.RunsAsDeployed(reserved[0]):
				report.Severity = finding.High
			case gravity < facts.MovesFunds, gravity < facts.TakesOver && isMadeForProxies(p, write.Entry()):
				report.Severity = finding.Info
			}
			reported = write.Entry()
			reportOpen(p, write, report)
		}
	},
}

// isMadeForProxies recognises the guard of upgradeable contracts, which lets initializers nest. Their tools initialize
// a proxy as they create it, and the implementation that stays open holds no funds.
func isMadeForProxies(p *rules.Pass, initializer *ir.Entry) bool {
	return slices.ContainsFunc(initializer.Ops, func(op *ir.Op) bool {
		return op.Kind == ir.Write && op.Place.Var.Shape == ir.Flag && op.Value.IsZero() && op.Old.Op != ir.Load && p.Resting(op.Place) != nil
	})
}
