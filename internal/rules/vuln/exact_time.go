package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var exactTime = &rules.Rule{
	ID:       "exact-time",
	Title:    "Money depends on the exact second",
	Kind:     finding.Vulnerability,
	Category: rules.TimeManipulation,
	Severity: finding.Medium,
	SWC:      []int{116},
	CWE:      []int{829},
	Why: "A payout hangs on the last digits of the timestamp, or on its being one exact value. A block's maker has some say in " +
		"the timestamp and decides which block a transaction is in, and a caller's contract can read it first. An exact second " +
		"may also never get a block at all. Deadlines, and tests on the time that has elapsed, are not reported.",
	Fix: "Compare the time with < or >=, over spans much longer than a block, and never use it to pick a winner.",
	Bad: `pragma solidity ^0.8.0;

contract Jackpot {
    uint256 immutable closes = block.timestamp + 7 days;
    address payable immutable winner = payable(msg.sender);

    function collect() external {
        require(block.timestamp == closes);
        winner.transfer(address(this).balance);
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Jackpot {
    uint256 immutable closes = block.timestamp + 7 days;
    address payable immutable winner = payable(msg.sender);

    function collect() external {
        require(block.timestamp >= closes);
        winner.transfer(address(this).balance);
    }
}`,
	Check: checkExactTime,
}

func checkExactTime(p *rules.Pass) {
	for _, op := range p.Studied(p.Ops(ir.Compute), func(op *ir.Op) bool { return op.Opcode == ir.Mod && isClockDigits(p, op) }) {
		if payout := p.DecidedPayout(op.Value, op, true); payout != nil {
			p.Report(rules.Report{
				At:      op.Site.OutsideLibraries(),
				Message: fmt.Sprintf("A payout in %s depends on the last digits of the time, which a caller can see and the block's maker can pick", entryLabel(op)),
				Related: []rules.Note{evidence(payout, "paid here")},
			})
		}
	}
	for _, op := range paymentsTesting(p, ir.FromTime) {
		for guard := range facts.Guards(op.Block) {
			if cond := guard.Cond; guard.Holds && cond.Op == ir.Equal && guard.Block.Test != nil && isAppointment(p, cond) {
				p.Report(rules.Report{
					At:      guard.Block.Test.Site.OutsideLibraries(),
					Message: fmt.Sprintf("A payout in %s needs the time to be one exact second, which may get no block", entryLabel(op)),
					Related: []rules.Note{evidence(op, "paid here")},
				})
			}
		}
	}
}

// isClockDigits tells a remainder that changes from block to block from one that finds the hour or the day, or measures elapsed time.
func isClockDigits(p *rules.Pass, remainder *ir.Op) bool {
	const hour = 3600
	if remainder.X.Data&ir.FromTime == 0 || remainder.X.Data&ir.FromHash != 0 {
		return false
	}
	clock := remainder.X.Bare()
	if clock.Op != ir.Timestamp && (clock.Op != ir.Add && clock.Op != ir.Mul || clock.Other(p.Env(ir.Timestamp)) == nil) {
		return false
	}
	if span, known := p.Settled(remainder.Y).Uint64(); known {
		return span < hour && span != 60
	}
	return remainder.Y.Op == ir.Load && remainder.Y.Var.Step == ir.Length
}

// isAppointment leaves out a comparison with a time that a transaction has noted, which asks whether this is the same block.
func isAppointment(p *rules.Pass, test *ir.Value) bool {
	other := test.Other(p.Env(ir.Timestamp))
	if other == nil || other.Data&(ir.FromTime|ir.FromCall) != 0 {
		return false
	}
	return other.Op != ir.Load || !slices.ContainsFunc(p.Writes(other.Var), func(write *ir.Op) bool { return write.Value.Bare().Op == ir.Timestamp })
}
