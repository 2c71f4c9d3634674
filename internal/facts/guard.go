package facts

import (
	"iter"
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Guard is a simple condition whose outcome is known at some point.
type Guard struct {
	Cond  *ir.Value // never a Not
	Holds bool
	// Block is where it comes to be known; its Test is the check.
	Block *ir.Block
}

// Guards yields what holds on every path to a block, nearest first.
func Guards(block *ir.Block) iter.Seq[Guard] {
	return func(yield func(Guard) bool) {
		for more := true; block != nil && more; block = block.Parent {
			if block.Cond != nil {
				ir.Literals(block.Cond, true, func(atom *ir.Value, holds bool) {
					more = more && yield(Guard{atom, holds, block})
				})
			}
		}
	}
}

// Conditions yields what holds in every successful run that passes a block: its guards,
// and what is required between it and the end.
func Conditions(block *ir.Block) iter.Seq[Guard] {
	return func(yield func(Guard) bool) {
		for guard := range Guards(block) {
			if !yield(guard) {
				return
			}
		}
		exit, last, more := block.Entry.Exit, block, true
		if exit == nil {
			return
		}
		// Within a branch, follow the blocks that must come next, until the main line is regained.
		for i := block.Index + 1; i <= exit.Index && more && !last.Dominates(exit); {
			var next *ir.Block
			if next, i = mustFollow(last, i); next == nil {
				break
			}
			if last = next; next.Required {
				ir.Literals(next.Cond, true, func(atom *ir.Value, holds bool) { more = more && yield(Guard{atom, holds, next}) })
			}
		}
		for later := range Guards(exit) {
			if !more || later.Block.Index <= last.Index || !yield(later) {
				return
			}
		}
	}
}

// mustFollow returns the first block, from an index on, that every successful run passes after the given one, and the index after it.
func mustFollow(block *ir.Block, from int32) (*ir.Block, int32) {
	for _, later := range block.Entry.Blocks[from:] {
		if later.Parent == block && (later.Required || later.Cond == nil) || len(later.Preds) > 1 && slices.Contains(later.Preds, block) {
			return later, later.Index + 1
		}
	}
	return nil, from
}

// tests calls visit for each simple condition that helps cond to hold, with the outcome that helps.
// Unlike ir.Literals, it takes in both sides of an "or".
func tests(cond *ir.Value, visit func(atom *ir.Value, holds bool)) {
	budget := 256
	var walk func(*ir.Value, bool)
	walk = func(cond *ir.Value, holds bool) {
		switch budget--; {
		case budget < 0:
		case cond.Op == ir.Not:
			walk(cond.X, !holds)
		case cond.Op == ir.And, cond.Op == ir.Or:
			walk(cond.X, holds)
			walk(cond.Y, holds)
		case cond.Op == ir.Select:
			walk(cond.X, true)
			walk(cond.X, false)
			walk(cond.Y, holds)
			walk(cond.Z, holds)
		default:
			visit(cond, holds)
		}
	}
	if cond != nil {
		walk(cond, true)
	}
}
