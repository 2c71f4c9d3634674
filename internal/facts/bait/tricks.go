package bait

import (
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

func countsOwnPayment(c *facts.Contract, payout *ir.Op) *ir.Op {
	if !payout.Entry().Payable || !paysAll(c, payout) || !lures(c, payout) {
		return nil
	}
	return guardOf(payout, func(guard facts.Guard) bool {
		small, large := guard.Cond.X, guard.Cond.Y
		if !guard.Holds {
			small, large = large, small
		}
		return guard.Cond.Op == ir.Less && isOwnBalance(small) && large.Op == ir.CallValue
	})
}

func emptiedFirst(c *facts.Contract, payout *ir.Op) *ir.Op {
	if payout.Kind != ir.Invoke || payout.Call.Ether.IsZero() || payout.Call.Target == nil || payout.Call.Target.Op != ir.Caller ||
		!isOwnBalance(payout.Call.Ether) && !payout.Entry().Payable {
		return nil
	}
	drain := func(op *ir.Op) bool {
		return op.Kind == ir.Invoke && isOwnBalance(op.Call.Ether) && op.Call.Target != nil && op.Call.Target.Data&^ir.FromStorage == 0
	}
	if trap := earlier(payout, drain); trap != nil && !c.Access(payout).Who.Privileged() {
		return trap
	}
	return nil
}

// secretChanges finds a prize for a right answer, where the answer can be replaced by a call that
// explorers do not list, or where a call that seems to set it may do nothing.
func secretChanges(c *facts.Contract, payout *ir.Op) (trap *ir.Op) {
	if !paysAll(c, payout) || !lures(c, payout) {
		return nil
	}
	guardOf(payout, func(guard facts.Guard) bool {
		if guard.Cond.Op != ir.Equal || !guard.Holds || guard.Cond.Data&ir.FromInput == 0 ||
			guard.Cond.X.Op != ir.Load && guard.Cond.Y.Op != ir.Load {
			return false
		}
		for _, secret := range c.DataLoads(guard.Cond) {
			writes := c.Writes(secret.Var)
			if secret.Var.Depth > 0 || !payout.Entry().Payable && !slices.ContainsFunc(writes, func(w *ir.Op) bool { return w.Entry().Payable }) {
				continue
			}
			for _, write := range writes {
				silent := write.Entry().Exit != nil && !write.Block.Dominates(write.Entry().Exit)
				if write.Value.Data&ir.FromInput != 0 && write.Entry() != payout.Entry() && (silent || c.Access(write).Who.Privileged()) {
					trap = write
				}
			}
		}
		return trap != nil
	})
	return trap
}

// stakeIgnored finds a function that takes ether for making its caller the heir to everything, and
// that keeps the ether and does nothing once a variable that no function shows has been set.
func stakeIgnored(c *facts.Contract, payout *ir.Op) *ir.Op {
	if !paysAll(c, payout) {
		return nil
	}
	for _, authority := range c.Access(payout).Authorities {
		for _, write := range c.Writes(authority.Variable) {
			if write.Entry().Payable && c.Access(write).Who == facts.Anyone && unseenSwitch(c, write) != nil &&
				guardOf(write, func(guard facts.Guard) bool { return guard.Cond.Any&ir.FromCallValue != 0 }) != nil {
				return write
			}
		}
	}
	return nil
}

// lockedUnseen finds a bet that pays more than its stake, unless a variable that no function shows has been set.
func lockedUnseen(c *facts.Contract, payout *ir.Op) *ir.Op {
	if payout.Kind != ir.Invoke || !payout.Entry().Payable || payout.Call.Target != c.Env(ir.Caller) || !lures(c, payout) ||
		len(payout.Entry().Final) > 0 {
		return nil
	}
	return unseenSwitch(c, payout)
}

// unseenSwitch returns a write to a flag that no function shows, on which op is skipped with no revert.
func unseenSwitch(c *facts.Contract, op *ir.Op) *ir.Op {
	for guard := range facts.Guards(op.Block) {
		for _, load := range c.Loads(guard.Cond) {
			if guard.Block.Required || load.Var.Shape != ir.Flag || load.Var.Depth > 0 || c.IsShown(load.Var) {
				continue
			}
			for _, write := range c.Writes(load.Var) {
				if write.Entry() != op.Entry() {
					return write
				}
			}
		}
	}
	return nil
}

// overwritten finds a write through a dangling pointer that lands on a variable which the payout's function reads.
func overwritten(c *facts.Contract, payout *ir.Op) *ir.Op {
	if !payout.Entry().Payable || payee(payout) == nil || payee(payout).Data&(ir.FromCaller|ir.FromInput) == 0 {
		return nil
	}
	for _, write := range c.Ops(ir.Write) {
		variable := write.Place.Var
		if variable.Space != ir.Dangling || variable.Step != ir.Field || write.Entry() != payout.Entry() && !c.Access(write).Who.Privileged() {
			continue
		}
		if earlier(payout, func(op *ir.Op) bool {
			return op.Kind == ir.Read && op.Place.Var.Space == ir.Persistent && op.Place.Var.Step == ir.Root && op.Place.Var.Slot == variable.Slot &&
				(write.Entry() != payout.Entry() || write.Index < op.Index)
		}) != nil {
			return write
		}
	}
	return nil
}

func counterWraps(c *facts.Contract, payout *ir.Op) *ir.Op {
	if payout.Kind != ir.Invoke || payout.Call.Ether.Data != ir.FromLoop || !lures(c, payout) {
		return nil
	}
	for _, op := range payout.Entry().Ops[:payout.Index] {
		if loop := op.Block.Loop; op.Kind == ir.Compute && op.Bits == 8 && !op.Checked && loop != nil &&
			loop.Cond.Data&ir.FromCallValue != 0 && c.Contains(loop.Cond, op.X) {
			return op
		}
	}
	return nil
}

// strawMan finds a payout that invites reentrancy, or hands over everything, beside a call
// to an account that the deployer chose and whose answer the contract has no use for.
func strawMan(c *facts.Contract, payout *ir.Op) *ir.Op {
	if payout.Kind != ir.Invoke || !lures(c, payout) {
		return nil
	}
	ops, later := payout.Entry().Ops, payout.Later()
	invitesReentry := payout.Call.Gas == nil && payout.Call.Success != nil && slices.ContainsFunc(ops, func(op *ir.Op) bool {
		return op.Kind == ir.Write && later(op) && facts.Decrease(op) == payout.Call.Ether
	})
	for _, op := range ops {
		if op.Kind != ir.Invoke || op == payout || op.Call.Target == nil || op.Call.Target.Op != ir.Load || op.Call.Target.Var.Depth > 0 {
			continue
		}
		call := op.Call
		if call.Kind == ir.Delegate && payee(payout).Op == ir.Caller && paysAll(c, payout) && op.Dominates(payout) {
			return op
		}
		onlyListens := call.HasSelector && len(call.Results) == 0 && call.Ether.IsZero() && call.Success == nil && !facts.IsTokenMove(call.Selector)
		if invitesReentry && onlyListens && later(op) && slices.Contains(call.Args, c.Env(ir.Caller)) && !isCreatedHere(c, call.Target) {
			return op
		}
	}
	return nil
}

func isCreatedHere(c *facts.Contract, account *ir.Value) bool {
	deployed := c.Deployed(account.X)
	return deployed != nil && deployed.Op == ir.Result && len(c.Writes(account.Var)) == 0
}

// wrongOwner finds a variable that anyone can take, which redeclares the one that guards the payout.
func wrongOwner(c *facts.Contract, payout *ir.Op) *ir.Op {
	if payout.Kind == ir.Invoke && payout.Call.Ether.IsZero() {
		return nil
	}
	for _, authority := range c.Access(payout).Authorities {
		checked := authority.Variable
		if authority.Who != facts.Owner || checked.Name == "" {
			continue
		}
		for _, write := range c.Ops(ir.Write) {
			if taken := write.Place.Var; write.Value.Data&(ir.FromCaller|ir.FromInput) != 0 && taken != checked && taken.Depth == 0 &&
				strings.EqualFold(taken.Name, checked.Name) && !c.Access(write).Who.Privileged() {
				return write
			}
		}
	}
	return nil
}

func shiftedArguments(c *facts.Contract, call *ir.Op) *ir.Op {
	const mended = 4012
	if call.Kind != ir.Invoke || c.Compiler == 0 || c.Compiler >= mended || call.Call.Target != c.Env(ir.Self) {
		return nil
	}
	empty := slices.Index(call.Call.Args, c.Text(""))
	if empty < 0 || !slices.Contains(call.Call.Args[empty:], c.Env(ir.Caller)) || c.Access(call).Who.Privileged() {
		return nil
	}
	return call
}
