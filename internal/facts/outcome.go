package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// WithConstructor is Ops, followed by the constructor's operations of that kind.
func (c *Contract) WithConstructor(kind ir.OpKind) []*ir.Op {
	ops := slices.Clip(c.Ops(kind))
	if c.Constructor != nil {
		for _, op := range c.Constructor.Ops {
			if op.Kind == kind {
				ops = append(ops, op)
			}
		}
	}
	return ops
}

// Heeded reports whether an entry point does anything with a call's Success or with one of its Results:
// tests it, stores it, logs it, passes it on or returns it.
func (c *Contract) Heeded(outcome *ir.Value) bool {
	entry := outcome.Source.Entry()
	type key struct{ *ir.Entry }
	return Keep(c, key{entry}, func() map[*ir.Value]bool {
		heeded, walker := map[*ir.Value]bool{}, c.Walker()
		defer walker.Done()
		visit := func(v *ir.Value) bool {
			if v.Op == ir.Success || v.Op == ir.Result {
				heeded[v] = true
			}
			return v.Any&ir.FromCall != 0
		}
		for _, op := range entry.Ops {
			if op.Kind != ir.Read && op.Kind != ir.Compute {
				Operands(op, func(v *ir.Value) { walker.All(v, visit) })
			}
		}
		for _, result := range entry.Results {
			// The sender of a transaction never sees what it returns, so a payment that is only returned fails in silence.
			if result.Op != ir.Success || result.Source.Call.Gas == nil || result.Source.Call.Ether.IsZero() || entry.Kind == ir.Internal {
				walker.All(result, visit)
			}
		}
		return heeded
	})[outcome]
}

// Operands visits the values that an operation acts on.
func Operands(op *ir.Op, visit func(*ir.Value)) {
	operands := [...]*ir.Value{op.Value, op.Place, nil}
	if call := op.Call; call != nil {
		operands = [...]*ir.Value{call.Target, call.Ether, call.Data}
		for _, arg := range call.Args {
			visit(arg)
		}
	}
	for _, operand := range operands {
		if operand != nil {
			visit(operand)
		}
	}
}

// FirstUse returns the first operation after another that is wanted and has an operand that depends on v, or nil.
func (c *Contract) FirstUse(v *ir.Value, after *ir.Op, wanted func(*ir.Op) bool) *ir.Op {
	walker, found := c.Walker(), false
	defer walker.Done()
	visit := func(inner *ir.Value) bool {
		found = found || inner == v
		return !found && inner.ID > v.ID && inner.Any&v.Any == v.Any
	}
	for _, op := range after.Entry().Ops[after.Index+1:] {
		if !wanted(op) {
			continue
		}
		if Operands(op, func(operand *ir.Value) { walker.All(operand, visit) }); found {
			return op
		}
	}
	return nil
}

// Flows reports whether part flows into v as data, and does not merely choose it.
func (c *Contract) Flows(part, v *ir.Value) bool {
	return c.FindData(v, part.Data, func(inner *ir.Value) bool { return inner == part }) != nil
}

// DecidedPayout returns the first payout after an operation whose payee, amount or happening depends on v, or nil.
// A check that only reverts counts if orRequired is set.
func (c *Contract) DecidedPayout(v *ir.Value, after *ir.Op, orRequired bool) *ir.Op {
	walker, found := c.Walker(), false
	defer walker.Done()
	searched := make([]bool, len(after.Entry().Blocks))
	search := func(root *ir.Value) {
		walker.All(root, func(inner *ir.Value) bool {
			found = found || inner == v
			return !found && inner.ID > v.ID && inner.Any&v.Any == v.Any
		})
	}
	for _, payout := range c.Payouts(after.Entry()) {
		if payout.Index < after.Index {
			continue
		}
		Operands(payout, search)
		search(c.Route(payout.Block))
		for block := payout.Block; orRequired && block != nil && block.Index > after.Block.Index && !searched[block.Index]; block = block.Parent {
			searched[block.Index] = true
			search(block.Cond)
		}
		if found {
			return payout
		}
	}
	return nil
}

// Tested returns all that the conditions of an entry point draw on, as a quick way to rule it out.
func (c *Contract) Tested(entry *ir.Entry) ir.Origin {
	type key struct{ *ir.Entry }
	return Keep(c, key{entry}, func() (origins ir.Origin) {
		for _, block := range entry.Blocks {
			if block.Cond != nil {
				origins |= block.Cond.Any
			}
		}
		return origins
	})
}

// Leads reports whether one operation can be followed by another. It costs only the distance between them.
func Leads(from, to *ir.Op) bool {
	if from.Index >= to.Index || from.Block.Index > to.Block.Index {
		return false
	}
	first := from.Block.Index
	reached := make([]bool, to.Block.Index-first+1)
	reached[0] = true
	for _, block := range from.Entry().Blocks[first+1 : to.Block.Index+1] {
		reached[block.Index-first] = slices.ContainsFunc(block.Preds, func(pred *ir.Block) bool { return pred.Index >= first && reached[pred.Index-first] })
	}
	return reached[len(reached)-1]
}

// passesPerOp is about how often a rule goes over an entry point for each operation that it studies.
const passesPerOp = 4

// Studied keeps the operations that match, and charges the rule's allowance for the passes over its entry point that each will cost.
func (c *Contract) Studied(ops []*ir.Op, matches func(*ir.Op) bool) (kept []*ir.Op) {
	for _, op := range ops {
		if matches(op) {
			c.Spend(passesPerOp * len(op.Entry().Ops))
			kept = append(kept, op)
		}
	}
	return kept
}
