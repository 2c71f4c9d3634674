package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var arbitraryStorageWrite = &rules.Rule{
	ID: "arbitrary-storage-write", Title: "A caller can write anywhere in storage",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{124}, CWE: []int{123},
	Why: "Before Solidity 0.6 an array's length can be assigned. An array that is made long enough covers all of storage, so that " +
		"writing an element overwrites any variable, the owner included. `sstore` to a slot that the caller names does the same.",
	Fix: "Use a mapping, or change the length only with `push` and `pop`.",
	Bad: `pragma solidity ^0.5.0;
contract Table {
    uint[] cells;
    function set(uint key, uint value) external {
        if (cells.length <= key) cells.length = key + 1;
        cells[key] = value;
    }
}`,
	Good: `pragma solidity ^0.5.0;
contract Table {
    mapping(uint => uint) cells;
    function set(uint key, uint value) external {
        cells[key] = value;
    }
}`,
	Check: func(p *rules.Pass) {
		for _, write := range p.Ops(ir.Write) {
			var deed string
			switch variable := write.Place.Var; {
			case variable.Space == ir.Foreign && write.Assembly && write.Place.Y != nil && variable.Depth == 1:
				if write.Place.Y.Op == ir.Param && p.Chooses(write, write.Place.Y) {
					deed = "write to a slot of their choice"
				}
			case variable.Step != ir.Length:
			case p.Unbounded(write, write.Value, 256):
				deed = fmt.Sprintf("set %s to any number, so that the array covers all of storage", variable)
			case shrinksBlindly(p, write):
				deed = fmt.Sprintf("take %s below zero, so that the array covers all of storage", variable)
			}
			if deed != "" && p.Open(write) {
				reportOpen(p, write, rules.Report{Message: fmt.Sprintf("Anyone can call %s and %s", entryLabel(write), deed)})
			}
		}
	},
}

// shrinksBlindly recognises length-- in a function that never looks at the array or at any other state. Unlike pop, that wraps.
func shrinksBlindly(p *rules.Pass, write *ir.Op) bool {
	before := write.Entry().Ops[:write.Index]
	if facts.Decrease(write) == nil || len(before) == 0 || before[len(before)-1].Kind != ir.Compute || before[len(before)-1].Checked ||
		p.Compiler == 0 {
		return false
	}
	return !slices.ContainsFunc(before, func(op *ir.Op) bool {
		return (op.Kind == ir.Read || op.Kind == ir.Write) && op.Place != write.Place ||
			(op.Kind == ir.Fail || op.Kind == ir.Branch) && p.Mentions(op.Value, write.Place.Var)
	})
}
