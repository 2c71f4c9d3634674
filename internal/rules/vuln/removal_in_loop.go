package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var removalInLoop = &rules.Rule{
	ID:       "removal-in-loop",
	Title:    "Removing from a list while counting through it skips items",
	Kind:     finding.Vulnerability,
	Category: rules.Other,
	Severity: finding.Medium,
	CWE:      []int{670},
	Why: "Removing an item moves another into its position. The loop then steps on, so the moved item is never looked at, and a " +
		"bound that was read before the loop runs past the end.",
	Fix: "Go through the list from the end, or do not step the index in a round that removes.",
	Bad: `pragma solidity ^0.8.0;

contract Queue {
    uint256[] deadlines;

    function prune() external {
        for (uint256 i = 0; i < deadlines.length; i++) {
            if (deadlines[i] < block.timestamp) {
                deadlines[i] = deadlines[deadlines.length - 1];
                deadlines.pop();
            }
        }
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Queue {
    uint256[] deadlines;

    function prune() external {
        for (uint256 i = deadlines.length; i > 0; ) {
            i--;
            if (deadlines[i] < block.timestamp) {
                deadlines[i] = deadlines[deadlines.length - 1];
                deadlines.pop();
            }
        }
    }
}`,
	Check: checkRemovalInLoop,
}

func checkRemovalInLoop(p *rules.Pass) {
	for _, loop := range p.Loops() {
		for _, op := range loop.Ops {
			if op.Kind != ir.Write || op.Place.Var.Step != ir.Length || facts.Decrease(op) != p.True || op.Place.Any&ir.FromLoop != 0 {
				continue
			}
			index := indexInto(loop, op.Place.X)
			if index == nil || !stepsOn(p, loop, op, index) || seeksOneItem(op, loop) {
				continue
			}
			p.Report(rules.Report{
				At:      op.Site.OutsideLibraries(),
				Message: fmt.Sprintf("%s removes from %v and then steps to the next index, so the item that took the gap is skipped", entryLabel(op), op.Place.Var.Parent),
				Related: []rules.Note{{At: loop.Site, Message: "the loop"}},
			})
		}
	}
}

// indexInto returns the counter at which a loop reads a list, or nil.
func indexInto(loop facts.LoopBody, list *ir.Value) *ir.Value {
	for _, op := range loop.Ops {
		if op.Kind != ir.Read || op.Block.Loop != loop.Loop {
			continue
		}
		for place := op.Place; place.X != nil; place = place.X {
			if place.X == list && place.Y != nil && place.Y.Op == ir.Varying {
				return place.Y
			}
		}
	}
	return nil
}

// stepsOn reports whether the index goes up by one after a removal, and nothing takes that back.
func stepsOn(p *rules.Pass, loop facts.LoopBody, removal *ir.Op, index *ir.Value) (steps bool) {
	for _, op := range loop.Ops {
		switch {
		case op.Kind != ir.Compute || op.Y != p.True:
		case op.Opcode == ir.Sub && op.X == index:
			return false
		case op.Opcode == ir.Add && op.X == index && op.Block.Loop == loop.Loop && facts.Leads(removal, op):
			steps = true
		}
	}
	return steps
}

// seeksOneItem reports whether the removal is of the item that equals a given one, after which nothing is left to find.
func seeksOneItem(removal *ir.Op, loop facts.LoopBody) bool {
	for guard := range facts.Guards(removal.Block) {
		if !loop.Encloses(guard.Block) {
			break
		}
		if cond := guard.Cond; guard.Holds && cond.Op == ir.Equal && cond.Any&ir.FromLoop != 0 && cond.Y.Op != ir.Const {
			return true
		}
	}
	return false
}
