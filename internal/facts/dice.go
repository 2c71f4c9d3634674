package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

const blockFacts = ir.FromTime | ir.FromBlockNumber | ir.FromBlockData

// Foreseeable returns the block data that makes v look random although a caller can work it out beforehand, or nil.
// Time and height count only once they are hashed. The hash of a block that was fixed before it was mined does not count,
// nor does anything mixed with such a hash.
func (c *Contract) Foreseeable(v *ir.Value) *ir.Value {
	if v.Data&(blockFacts|ir.FromStorage) == 0 {
		return nil
	}
	var source *ir.Value
	committed := false
	c.WalkData(v, func(part *ir.Value) bool {
		switch {
		case part.Op == ir.BlockHash && part.X.Data&ir.FromBlockNumber == 0 && part.X.Data&ir.FromStorage != 0:
			committed = true
		case source != nil:
		case part.Op == ir.Hash:
			source = c.FindData(part, blockFacts, func(inner *ir.Value) bool { return inner.Op != ir.BlockHash && isBlockFact(inner) })
		case part.Op == ir.BlockHash, part.Op == ir.PrevRandao, part.Op == ir.Coinbase:
			source = part
		}
		return part.Data&blockFacts != 0
	})
	if committed {
		return nil
	}
	return source
}

func isBlockFact(v *ir.Value) bool { return v.X == nil && v.Data&blockFacts != 0 }

// Rolls returns the operations that cut a foreseeable number down to a range, the constructor's too.
func (c *Contract) Rolls() (rolls []*ir.Op) {
	const widestDie = 64
	rolls = c.Studied(c.WithConstructor(ir.Compute), func(op *ir.Op) bool {
		cuts := op.Opcode == ir.Mod || (op.Opcode == ir.Narrow || op.Opcode == ir.BitAnd || op.Opcode == ir.Shr) && op.Value.Bits <= widestDie
		return cuts && c.RollSource(op) != nil
	})
	computed := len(rolls)
	for _, op := range c.WithConstructor(ir.Write) { // a hash that is converted straight to a small type
		isKnown := func(roll *ir.Op) bool { return roll.Value == op.Value }
		if op.Value.Op == ir.Narrow && op.Value.Bits <= widestDie && c.RollSource(op) != nil && !slices.ContainsFunc(rolls[:computed], isKnown) {
			rolls = append(rolls, op)
		}
	}
	return rolls
}

// RollSource returns the block data behind a roll, which may have been stored as a seed, or nil.
func (c *Contract) RollSource(roll *ir.Op) (source *ir.Value) {
	if roll.Kind == ir.Write {
		return c.Foreseeable(roll.Value)
	}
	if source = c.Foreseeable(roll.X); source != nil || roll.Opcode != ir.Mod || roll.X.Data&(ir.FromBlockData|ir.FromCall) != 0 {
		return source
	}
	for _, load := range c.DataLoads(roll.X) {
		if load.Var.Depth > 0 {
			continue
		}
		type key struct{ *ir.Variable }
		seed := Keep(c, key{load.Var}, func() *ir.Value {
			for _, write := range c.Writes(load.Var) {
				if write.Value.Bits == 256 && write.Value.Data&blockFacts != 0 {
					return c.Foreseeable(write.Value)
				}
			}
			return nil
		})
		if seed != nil {
			return seed
		}
	}
	return nil
}
