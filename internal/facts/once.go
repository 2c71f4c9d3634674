package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Once reports whether an operation can run in only one transaction ever, as an initializer's do:
// the state that its function leaves keeps it from running again, and nothing restores that state.
func (c *Contract) Once(op *ir.Op) bool {
	entry := op.Entry()
	type key struct{ *ir.Entry }
	again := Keep(c, key{entry}, func() []bool { return c.secondRun(entry) })
	return again != nil && !again[op.Block.Index]
}

// secondRun says which blocks a second call can pass, or is nil if the first leaves no latch set.
func (c *Contract) secondRun(entry *ir.Entry) []bool {
	latches := map[*ir.Value]*ir.Value{}
	for _, cell := range entry.Final {
		if variable := cell.Place.Var; variable.Depth == 0 && variable.Shape < ir.Blob && c.isLatch(cell.Place, entry) {
			latches[cell.Place] = cell.Value
		}
	}
	if len(latches) == 0 {
		return nil
	}
	run := func(content func(place *ir.Value) *ir.Value) *ir.Supposition {
		return c.Suppose(ir.FromAnything, func(v *ir.Value) *ir.Value {
			switch {
			case v.Op == ir.Load && latches[v.X] != nil:
				return content(v.X)
			case v.Op == ir.Load:
				return c.Resting(v.X)
			case v.Op == ir.CodeSize && v.X.Op == ir.Self:
				return c.True
			case v.Op == ir.Equal && v.Y.IsZero() && v.X.Bare().Op == ir.Symbol:
				return c.False
			}
			return nil
		})
	}
	first := run(func(*ir.Value) *ir.Value { return c.False })
	second := run(func(place *ir.Value) *ir.Value {
		if left := first.Of(latches[place]); left.Op == ir.Const && (latches[place].Op == ir.Const || !left.IsZero() || place.Var.Shape == ir.Flag) {
			return left
		}
		return c.Symbol(ir.FromQuantity) // something other than zero
	})
	return second.Live(entry)
}

func (c *Contract) isLatch(place *ir.Value, entry *ir.Entry) bool {
	if c.Resting(place) != nil {
		return false
	}
	if place.Var.Shape == ir.Account || place.Var.Shape == ir.Word && FinalValue(entry, place).Bits == 160 { // clearing an owner gives it up; it is not a reset
		return true
	}
	unset := c.Deployed(place)
	if unset == nil || unset == FinalValue(entry, place) || unset.Bits > 1 || place.Var.Shape == ir.Number { // or a proxy's storage, which starts empty
		unset = c.False
	}
	var set *ir.Value
	if left := FinalValue(entry, place); place.Var.Shape == ir.Flag && left.Op == ir.Const {
		set = left
	}
	resetters := c.resetters(place.Var, unset, set)
	return len(resetters) == 0 || len(resetters) == 1 && resetters[0] == entry
}

// resetters returns up to two entry points that may make a variable unset, or anything but set if that is given.
func (c *Contract) resetters(variable *ir.Variable, unset, set *ir.Value) []*ir.Entry {
	type key struct {
		variable   *ir.Variable
		unset, set *ir.Value
	}
	return Keep(c, key{variable, unset, set}, func() (entries []*ir.Entry) {
		for _, write := range c.Writes(variable) {
			if len(entries) < 2 && !slices.Contains(entries, write.Entry()) && (set != nil && write.Value != set ||
				write.Value == unset || write.Value.Op != ir.Const && (unset != c.False || mayBeZero(write))) {
				entries = append(entries, write.Entry())
			}
		}
		return entries
	})
}

func mayBeZero(write *ir.Op) bool {
	if Increase(write) != nil || write.Value.Data&(ir.FromTime|ir.FromBlockNumber) != 0 && Decrease(write) == nil {
		return false
	}
	for guard := range Guards(write.Block) {
		if !guard.Holds && guard.Cond.Op == ir.Equal && guard.Cond.X == write.Value.Bare() && guard.Cond.Y.IsZero() {
			return false
		}
	}
	return true
}

// RunsAsDeployed reports whether an operation can run on the contract itself, as its constructor leaves it,
// and not only on the empty storage of a proxy. It is false if the contract is known to have moved on.
func (c *Contract) RunsAsDeployed(op *ir.Op) bool {
	type key struct{ *ir.Entry }
	return Keep(c, key{op.Entry()}, func() []bool { return c.asDeployed().Live(op.Entry()) })[op.Block.Index]
}

func (c *Contract) asDeployed() *ir.Supposition {
	type key struct{}
	return Keep(c, key{}, func() *ir.Supposition {
		return c.Suppose(ir.FromStorage|ir.FromCodeSize, func(v *ir.Value) *ir.Value {
			switch {
			case v.Op == ir.CodeSize && v.X.Op == ir.Self:
				return c.True
			case v.Op != ir.Load || v.Var.Depth > 0 || v.Var.Shape >= ir.Blob:
				return nil
			}
			switch present := c.Present(v.X); {
			case present == nil || present.Op == ir.Const || present.Op == ir.Self:
				return present
			case v.Var.Shape == ir.Account:
				return c.True // somebody
			}
			return nil
		})
	})
}

// FirstCome reports whether strangers can make a write only once, or only until somebody has filled its place.
func (c *Contract) FirstCome(write *ir.Op) bool {
	if c.Once(write) {
		return true
	}
	filled := c.Suppose(ir.FromStorage, func(v *ir.Value) *ir.Value {
		if v.Op == ir.Equal && v.Y.IsZero() && v.X.Bare() == write.Old {
			return c.False
		}
		return nil
	})
	for block := write.Block; block != nil && write.Place.Var.Depth == 0; block = block.Parent {
		if block.Cond != nil && block.Cond.MayMention(write.Place.Var) && c.stranger().Of(filled.Of(block.Cond)).IsZero() {
			return true
		}
	}
	return false
}
