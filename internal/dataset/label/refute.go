package label

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// refutations has, for each category, a test that returns why a contract cannot have that fault, or "" if it may.
// They ask far less than the rules do: only whether the fault's makings are there at all.
var refutations = [categoryCount]func(*facts.Contract) string{
	Reentrancy:            refuteReentrancy,
	AccessControl:         refuteAccessControl,
	Arithmetic:            refuteArithmetic,
	UncheckedReturnValues: refuteUncheckedReturn,
	DoS:                   refuteDoS,
	BadRandomness:         refuteBadRandomness,
	FrontRunning:          refuteFrontRunning,
	TimeManipulation:      refuteTimeManipulation,
}

func refuteReentrancy(c *facts.Contract) string {
	callsOut, locked := false, false
	for _, op := range c.Ops(ir.Invoke) {
		if op.Call.Kind != ir.Delegate && c.Handover(op) == facts.NoHandover {
			continue
		}
		callsOut = true
		callout := c.Callout(op)
		inSameLoop := func(other *ir.Op) bool { return other.Kind == ir.Write && op.Block.Loop.Encloses(other.Block) }
		if len(callout.Pending) == 0 && (op.Block.Loop == nil || !slices.ContainsFunc(op.Entry().Ops, inSameLoop)) {
			continue
		}
		if locked = true; !callout.Locked() || callout.Hazard() != nil {
			return ""
		}
	}
	switch {
	case locked:
		return "a lock guards each external call that a state write follows"
	case callsOut:
		return "no state write follows an external call"
	}
	return "no call lets other code call back"
}

func refuteAccessControl(c *facts.Contract) string {
	for _, entry := range c.Entries {
		for _, op := range entry.Ops {
			if facts.Gravity(op) == 0 {
				continue
			}
			access := c.Access(op)
			if slices.ContainsFunc(access.Authorities, func(a facts.Authority) bool { return a.Via == ir.FromTxOrigin }) ||
				access.Who <= facts.Undetermined && !isCallersOwnBusiness(c, op) {
				return ""
			}
		}
	}
	return "whatever moves control or assets checks its caller, or spends the caller's own"
}

// isCallersOwnBusiness reports whether an operation that is open to all is paid for, or concerns only its caller.
func isCallersOwnBusiness(c *facts.Contract, op *ir.Op) bool {
	stake := c.Stake(op.Entry())
	switch {
	case facts.Gravity(op) == facts.TakesOver, op.Kind == ir.Invoke && op.Call.Data != nil && op.Call.Data.Any&ir.FromInput != 0:
		return false
	case op.Kind != ir.Write:
		return stake.Gives() || stake.Proves
	}
	variable := op.Place.Var
	governs := c.Consulted(variable) || c.IsOwnerRecord(variable) || c.HoldsCode(variable) || variable.Space >= ir.Dangling
	return !governs && (stake.Gives() || stake.Proves || op.Place.HasKey(func(key *ir.Value) bool { return key.Op == ir.Caller }))
}

func refuteArithmetic(c *facts.Contract) string {
	for _, op := range c.Ops(ir.Compute) {
		grows := op.Opcode == ir.Add || op.Opcode == ir.Sub || op.Opcode == ir.Mul || op.Opcode == ir.Exp
		if onlyCounts := op.Value.Data&^ir.FromLoop == 0; grows && !onlyCounts && !c.WrapIsCaught(op) {
			return ""
		}
	}
	return "all arithmetic reverts if it wraps"
}

func refuteUncheckedReturn(c *facts.Contract) string {
	calls := c.WithConstructor(ir.Invoke)
	for _, op := range calls {
		call := op.Call
		if slices.ContainsFunc(call.Results, c.Heeded) {
			continue
		}
		if call.Success != nil && !call.Caught && !c.Heeded(call.Success) || call.ReturnsFlag || call.HasSelector && facts.IsTokenMove(call.Selector) {
			return ""
		}
	}
	if len(calls) == 0 {
		return "no external call is made"
	}
	return "the result of every call and token transfer is tested"
}

// refuteDoS also keeps the label for a loop over storage, and for a payee who can revert another's transaction.
func refuteDoS(c *facts.Contract) string {
	const shortLoop = 100
	for _, loop := range c.Loops() {
		isShort := false
		ir.Literals(loop.Cond, true, func(test *ir.Value, holds bool) {
			if bound := facts.BoundOf(test, holds); bound != nil {
				rounds, fixed := c.Settled(bound).Uint64()
				isShort = isShort || fixed && rounds <= shortLoop
			}
		})
		calls := slices.ContainsFunc(loop.Ops, func(op *ir.Op) bool { return op.Kind == ir.Invoke && !facts.IsPrecompile(op.Call.Target) })
		if !isShort && (calls || loop.Cond.Any&ir.FromStorage != 0) {
			return ""
		}
	}
	for _, op := range c.Ops(ir.Invoke) {
		if !op.Call.Ether.IsZero() && op.Call.Kind == ir.Plain && c.MustSucceed(op) && c.EnrolledIn(op.Call.Target) != nil {
			return ""
		}
	}
	return "no long loop in a function that changes state makes a call or runs over storage"
}

func refuteBadRandomness(c *facts.Contract) string {
	isEntropy := func(v *ir.Value) bool {
		return v.Data&(ir.FromBlockData|ir.FromBlockNumber) != 0 || (v.Op == ir.Hash || v.Op == ir.Mod) && v.Data&ir.FromTime != 0
	}
	if uses(c, ir.FromBlockData|ir.FromBlockNumber|ir.FromTime, isEntropy) {
		return ""
	}
	return "no block attribute is used as a source of entropy"
}

func refuteFrontRunning(c *facts.Contract) string {
	for _, op := range c.Ops(ir.Invoke) {
		if facts.Gravity(op) >= facts.CallsOut && !c.Access(op).Who.Privileged() {
			return ""
		}
	}
	for _, op := range slices.Concat(c.Ops(ir.Write), c.Ops(ir.Destruct)) {
		if op.Kind == ir.Destruct || c.Influence(op.Place.Var) != nil || c.Tested(op.Entry())&ir.FromStorage != 0 && !c.Access(op).Who.Privileged() {
			return ""
		}
	}
	return "no transaction's outcome depends on state that another can change"
}

func refuteTimeManipulation(c *facts.Contract) string {
	decides := func(v *ir.Value) bool {
		return (v.Op == ir.Less || v.Op == ir.Equal || v.Op == ir.Mod || v.Op == ir.Hash) && v.Any&ir.FromTime != 0
	}
	if uses(c, ir.FromTime, decides) {
		return ""
	}
	return "no timestamp takes part in a condition or comparison"
}

// uses reports whether any code, the constructor's too, acts on or returns a value that draws on the origins and matches.
func uses(c *facts.Contract, origins ir.Origin, matches func(*ir.Value) bool) (found bool) {
	walker := c.Walker()
	defer walker.Done()
	search := func(root *ir.Value) {
		walker.All(root, func(v *ir.Value) bool {
			found = found || v.Any&origins != 0 && matches(v)
			return !found && v.Any&origins != 0
		})
	}
	for _, entry := range append(slices.Clip(c.Entries), c.Constructor) {
		if entry == nil {
			continue
		}
		for _, op := range entry.Ops {
			facts.Operands(op, search)
		}
		for _, result := range entry.Results {
			search(result)
		}
	}
	return found
}
