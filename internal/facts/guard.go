package facts

import (
	"iter"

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
		for later := range Guards(block.Entry.Exit) {
			if later.Block.Index <= block.Index || !yield(later) {
				return
			}
		}
	}
}
