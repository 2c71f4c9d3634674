package facts

import (
	"cmp"
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Callout is a call during which other code may call back, with the state in which that finds the contract.
type Callout struct {
	*ir.Op
	Handover Handover
	// Pending is the writes that are still to come, locks and refunds after a failure aside.
	Pending []*ir.Op

	contract        *Contract
	later           func(*ir.Op) bool
	meanwhile       *ir.Supposition
	locks           *ir.Value // a list of the locks held, each a list of its place and its content
	live            map[*ir.Entry][]bool
	earlier, failed []bool // by block: it can come before the call; it runs only if the call fails
	rechecked       []*ir.Variable
	// accomplice is the same call, seen by another account of the callee's. It has itself for its own.
	accomplice *Callout
}

// Callouts returns the calls that hand control to other code, entry point by entry point.
func (c *Contract) Callouts() []*Callout {
	type key struct{}
	return Keep(c, key{}, func() (callouts []*Callout) {
		for _, op := range c.Ops(ir.Invoke) {
			entry := op.Entry()
			if entry.Kind == ir.Internal {
				continue
			}
			handover := c.Handover(op)
			if handover == NoHandover || handover == ToInsider && (MovesOwnToken(entry) || !c.servesUsers(op) && !isPayment(op)) {
				continue
			}
			callouts = append(callouts, c.Callout(op))
		}
		return callouts
	})
}

// Callout looks at any one call.
func (c *Contract) Callout(op *ir.Op) *Callout {
	c.Spend(passesPerOp * len(op.Entry().Ops))
	call := &Callout{Op: op, Handover: c.Handover(op), contract: c, later: op.Later()}
	for _, next := range op.Entry().Ops[op.Index+1:] {
		switch {
		case next.Kind == ir.Compute && next.Opcode == ir.Equal && next.X == next.Y && call.later(next):
			for _, load := range c.DataLoads(next.X) {
				call.rechecked = append(call.rechecked, load.Var)
			}
		case next.Kind == ir.Write && call.later(next) && c.Resting(next.Place) == nil && next.Place.Any&ir.FromBlockNumber == 0 && !call.onlyOnFailure(next):
			call.Pending = append(call.Pending, next)
		}
	}
	return call
}

// onlyOnFailure reports whether an operation runs only if the call failed, which undid whatever the callee did.
func (k *Callout) onlyOnFailure(op *ir.Op) bool {
	if k.Call.Success == nil {
		return false
	}
	if k.failed == nil {
		k.failed = make([]bool, len(k.Entry().Blocks))
		for _, block := range k.Entry().Blocks[k.Block.Index+1:] {
			failed := &k.failed[block.Index]
			if *failed = k.failed[block.Parent.Index]; block.Cond != nil && block.Cond.Any&ir.FromCall != 0 {
				ir.Literals(block.Cond, true, func(atom *ir.Value, holds bool) { *failed = *failed || atom == k.Call.Success && !holds })
			}
		}
	}
	return k.failed[op.Block.Index]
}

// follows reports whether the call can come after an operation.
func (k *Callout) follows(op *ir.Op) bool {
	if k.earlier == nil {
		blocks := k.Entry().Blocks
		k.earlier = make([]bool, len(blocks))
		k.earlier[k.Block.Index] = true
		for _, block := range slices.Backward(blocks[:k.Block.Index+1]) {
			for _, pred := range block.Preds {
				k.earlier[pred.Index] = k.earlier[pred.Index] || k.earlier[block.Index]
			}
		}
	}
	return op.Index < k.Index && k.earlier[op.Block.Index]
}

// isFeasible reports whether no condition on the way to a block contradicts another.
func isFeasible(block *ir.Block) bool {
	known := map[*ir.Value]bool{}
	for guard := range Guards(block) {
		if holds, tested := known[guard.Cond]; tested && holds != guard.Holds && guard.Cond.Any&ir.FromStorage == 0 {
			return false
		}
		known[guard.Cond] = guard.Holds
	}
	return true
}

// Admits reports whether the callee, by calling back, can make an operation happen without the whole transaction failing.
// Locks need no recognising: whatever the state at the call rules out is ruled out.
func (k *Callout) Admits(op *ir.Op) bool {
	return k.contract.servesUsers(op) && k.passable(op.Entry())[op.Block.Index]
}

// Locked reports whether the contract holds a lock during the call.
func (k *Callout) Locked() bool {
	k.suppose()
	return len(k.locks.Items()) > 0
}

// rivals returns the writes to a variable that users can make in spite of the locks that are held at the call.
// Calls that hold the same locks share the answer, so a contract of many locked functions costs one pass over them.
func (k *Callout) rivals(variable *ir.Variable) []*ir.Op {
	c := k.contract
	type key struct {
		*ir.Variable
		locks *ir.Value
	}
	k.suppose()
	return Keep(c, key{variable, k.locks}, func() (rivals []*ir.Op) {
		held := map[*ir.Value]*ir.Value{}
		for _, lock := range k.locks.Items() {
			held[lock.X] = lock.Y.X
		}
		locked := c.Suppose(ir.FromStorage, func(v *ir.Value) *ir.Value {
			if v.Op == ir.Load {
				return held[v.X]
			}
			return nil
		})
		var entry *ir.Entry
		var live []bool
		for _, write := range c.Writes(variable) {
			if write.Entry() != entry {
				entry, live = write.Entry(), locked.Live(write.Entry())
			}
			if live[write.Block.Index] && c.servesUsers(write) && !c.isSetUp(write) {
				rivals = append(rivals, write)
			}
		}
		return rivals
	})
}

// callerFor returns the call as seen by whoever is best placed to profit from a stale place.
func (k *Callout) callerFor(place *ir.Value) *Callout {
	if place.Var.Depth > 0 {
		return k
	}
	if k.accomplice == nil {
		other := *k
		other.live, other.accomplice, k.accomplice = nil, &other, &other
	}
	return k.accomplice
}

// ViewOf returns a view that shows a variable and answers during the call, preferring one that computes with it, or nil.
func (k *Callout) ViewOf(variable *ir.Variable) (view *ir.Entry) {
	c := k.contract
	type key struct{ *ir.Variable }
	views := Keep(c, key{variable}, func() (views []*ir.Entry) {
		for _, entry := range c.Entries {
			if entry.ReadOnly && entry.Exit != nil && slices.ContainsFunc(entry.Results, func(v *ir.Value) bool { return c.Mentions(v, variable) }) {
				views = append(views, entry)
			}
		}
		return views
	})
	for _, entry := range views {
		if (view == nil || view.Results[0].Op == ir.Load) && k.passable(entry)[entry.Exit.Index] {
			view = entry
		}
	}
	return view
}

func (k *Callout) passable(entry *ir.Entry) []bool {
	if k.suppose(); k.live[entry] == nil {
		k.contract.Spend(len(entry.Blocks))
		k.live[entry] = k.meanwhile.Live(entry)
		// A counter that is compared with its value from before the call shuts out all that changes it.
		if slices.ContainsFunc(entry.Final, func(cell ir.Cell) bool { return slices.Contains(k.rechecked, cell.Place.Var) }) {
			clear(k.live[entry])
		}
	}
	return k.live[entry]
}

// onMainnet settles a test of the chain's number, or returns nil. Some locks differ by chain, and a call back runs on the same one.
func (c *Contract) onMainnet(v *ir.Value) *ir.Value {
	if v.Op == ir.Equal && v.X.Op == ir.ChainID && v.Y.Op == ir.Const {
		return c.Bool(v.Y == c.Int(1))
	}
	return nil
}

// suppose sets up, once, the state in which a call back finds the contract.
func (k *Callout) suppose() {
	if k.live != nil {
		return
	}
	c, state := k.contract, k.knownState()
	var locks []*ir.Value
	for place, content := range state {
		if content.Op == ir.Const && c.Resting(place) != nil && c.Resting(place) != content {
			locks = append(locks, place)
		}
	}
	slices.SortFunc(locks, func(a, b *ir.Value) int { return cmp.Compare(a.ID, b.ID) })
	for i, place := range locks {
		locks[i] = c.List(place, state[place])
	}
	k.live, k.locks = map[*ir.Entry][]bool{}, c.List(locks...)
	k.meanwhile = c.Suppose(ir.FromStorage|ir.FromCaller|ir.FromTime|ir.FromBlockNumber|ir.FromChainID, func(v *ir.Value) *ir.Value {
		switch outcome := c.onMainnet(v); {
		case outcome != nil:
			return outcome
		case v.Op == ir.Load && k.accomplice == k && v.Any&ir.FromCaller != 0:
			return nil
		case v.Op == ir.Load:
			return state[v.X]
		case v.Op == ir.Less && v.X.Op == ir.Add && v.X.Other(v.Y) != nil: // a cooldown that has just been started
			return c.False
		case v.Op == ir.Less && v.Y.Op == ir.Add && v.Y.Other(v.X) != nil && v.X.Data&(ir.FromTime|ir.FromBlockNumber) != 0:
			return c.True
		}
		return c.asContract(v)
	})
}

// knownState returns what places hold during the call, as far as the way there has tested or changed them.
func (k *Callout) knownState() map[*ir.Value]*ir.Value {
	c, state := k.contract, map[*ir.Value]*ir.Value{}
	tested := map[*ir.Value]*ir.Value{}
	for guard := range Guards(k.Block) {
		cond := guard.Cond
		if tested[cond] = c.Bool(guard.Holds); cond.Op == ir.Equal && guard.Holds && cond.Y.Op == ir.Const {
			tested[cond.X] = cond.Y
		}
	}
	atCall := c.Suppose(ir.FromStorage|ir.FromChainID, func(v *ir.Value) *ir.Value {
		if outcome := c.onMainnet(v); outcome != nil {
			return outcome
		}
		if tested[v] == nil && v.Op == ir.Load {
			return c.Resting(v.X)
		}
		return tested[v]
	})
	for v, content := range tested {
		if v.Op == ir.Load {
			state[v.X] = content
		}
	}
	for _, op := range k.Entry().Ops[:k.Index] {
		if op.Kind != ir.Write {
			continue
		}
		const fixed = ir.FromCaller | ir.FromSelf | ir.FromTime | ir.FromBlockNumber
		if op.Dominates(k.Op) || atCall.Of(c.Route(op.Block)) == c.True {
			if content := atCall.Of(op.Value); content.Any&^fixed == 0 {
				state[op.Place] = content
				continue
			} else if op.Place.Var.Shape == ir.Account && op.Place.Any&ir.FromInput == 0 && content == k.Call.Target {
				state[op.Place] = c.Env(ir.Caller) // the callee is the one who calls back
				continue
			}
		} else if !k.follows(op) {
			continue
		}
		state[op.Place] = c.Unknown(int(op.Place.Var.Bits))
	}
	return state
}
