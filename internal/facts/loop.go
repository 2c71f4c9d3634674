package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// LoopBody is a loop with its operations, those of inner loops included.
type LoopBody struct {
	*ir.Loop
	Ops []*ir.Op
}

// Loops returns the loops of the entry points that can change state.
func (c *Contract) Loops() []LoopBody {
	type key struct{}
	return Keep(c, key{}, func() (loops []LoopBody) {
		for _, entry := range c.Entries {
			if entry.ReadOnly || !slices.ContainsFunc(entry.Blocks, func(block *ir.Block) bool { return block.Loop != nil }) {
				continue
			}
			index := map[*ir.Loop]int{}
			for i, op := range entry.Ops {
				for loop := op.Block.Loop; loop != nil; loop = loop.Parent {
					at, known := index[loop]
					if !known {
						at, index[loop], loops = len(loops), len(loops), append(loops, LoopBody{loop, entry.Ops[i:i]})
					}
					loops[at].Ops = entry.Ops[i-len(loops[at].Ops) : i+1]
				}
			}
		}
		return loops
	})
}

// Growth returns a write by which outsiders can raise a count, as often as they like, or nil.
func (c *Contract) Growth(count *ir.Variable) *ir.Op {
	type key struct{ *ir.Variable }
	return Keep(c, key{count}, func() *ir.Op {
		for _, write := range c.Writes(count) {
			if loop := write.Block.Loop; loop != nil && loop.Cond.Data&(ir.FromTime|ir.FromCall) != 0 && loop.Cond.Any&ir.FromInput == 0 {
				continue // the clock or another contract decides how much is added, not the caller
			}
			// A list that belongs to one account burdens nobody else.
			if Increase(write) == c.True && !write.Place.HasKey(isAccount) && c.openToAll(write) && !c.isCapped(write) && !c.isPruned(write) {
				return write
			}
		}
		return nil
	})
}

func isAccount(key *ir.Value) bool { return key.Bits == 160 }

// isPruned reports whether the function that adds to a list also drops old items from it, in a loop.
func (c *Contract) isPruned(growth *ir.Op) bool {
	return slices.ContainsFunc(c.Writes(growth.Place.Var), func(write *ir.Op) bool {
		return write.Entry() == growth.Entry() && write.Block.Loop != nil && Decrease(write) != nil
	})
}

// isCapped reports whether a count that a write raises is held under a small number, or under one that insiders set.
func (c *Contract) isCapped(write *ir.Op) bool {
	const affordable = 1000
	for guard := range Conditions(write.Block) {
		count, limit := guard.Cond.X, guard.Cond.Y
		if !guard.Holds {
			count, limit = limit, count
		}
		if guard.Cond.Op != ir.Less || count.Data&ir.FromStorage == 0 || limit.Data&^ir.FromStorage != 0 ||
			!c.Mentions(count, write.Place.Var) || c.Mentions(limit, write.Place.Var) {
			continue
		}
		if limit = c.Settled(limit); limit.Op != ir.Const || limit.Num.LtUint64(affordable+1) {
			return true
		}
	}
	return false
}

// GrowingBound returns the write by which outsiders can make a loop run ever more rounds, or nil.
func (c *Contract) GrowingBound(loop LoopBody) (growth *ir.Op) {
	const limits = ir.FromGas | ir.FromInput
	bounded := false
	ir.Literals(loop.Cond, true, func(test *ir.Value, holds bool) {
		var found *ir.Op
		if bound := BoundOf(test, holds); bound != nil && bound.Data&limits == 0 && bound.Op != ir.Select {
			for _, load := range c.DataLoads(bound) {
				if found == nil {
					found = c.Growth(load.Var)
				}
			}
		}
		if found != nil {
			growth = found
		} else if test.Op == ir.Less {
			bounded = true
		}
	})
	if growth == nil || bounded || slices.ContainsFunc(loop.Ops, stopsInTime) {
		return nil
	}
	return growth
}

// BoundOf returns what a counter runs up to, or down from.
func BoundOf(test *ir.Value, holds bool) *ir.Value {
	if test.Op != ir.Less && test.Op != ir.Equal {
		return nil
	}
	low, high := test.X, test.Y
	if !holds && test.Op == ir.Less {
		low, high = high, low
	}
	switch {
	case test.Op == ir.Equal && low.Op == ir.Varying && high.IsZero():
		return low.X
	case high.Op == ir.Varying && low.Op == ir.Const:
		return high.X
	case low.Op == ir.Varying && low.X.Op == ir.Const:
		return high
	}
	return nil
}

func stopsInTime(op *ir.Op) bool { return op.Kind == ir.Branch && op.Value.Any&ir.FromGas != 0 }
