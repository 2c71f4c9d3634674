package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Selectors of ERC-721's and ERC-1155's ways to move another account's tokens.
const (
	safeTransferFrom         uint32 = 0x42842e0e // safeTransferFrom(address,address,uint256)
	safeTransferFromWithData uint32 = 0xb88d4fde // safeTransferFrom(address,address,uint256,bytes)
	safeTransferFromMulti    uint32 = 0xf242432a // safeTransferFrom(address,address,uint256,uint256,bytes)
)

// OwnerOf is the selector of ERC-721's ownerOf(uint256).
const OwnerOf uint32 = 0x6352211e

// Outflow is a call that gives away the contract's own ether or tokens, or the right to spend them.
type Outflow struct {
	Op *ir.Op
	// Token is nil for ether.
	Token, To, Amount *ir.Value
}

// OutflowOf returns what a call gives away, if anything.
func OutflowOf(op *ir.Op) (Outflow, bool) {
	switch call := op.Call; {
	case call.Kind != ir.Plain:
	case !call.Ether.IsZero():
		return Outflow{op, nil, call.Target, call.Ether}, true
	case call.HasSelector && (call.Selector == Transfer || call.Selector == Approve) && len(call.Args) == 2:
		return Outflow{op, call.Target, call.Args[0], call.Args[1]}, !call.Args[1].IsZero()
	case Pulls(call) && call.Args[0].Op == ir.Self:
		return Outflow{op, call.Target, call.Args[1], call.Args[2]}, true
	}
	return Outflow{}, false
}

// Pulls reports whether a call moves tokens from the account in its first argument to that in its second.
func Pulls(call *ir.Call) bool {
	selectors := [...]uint32{TransferFrom, safeTransferFrom, safeTransferFromWithData, safeTransferFromMulti}
	return call.Kind == ir.Plain && call.HasSelector && len(call.Args) >= 3 && slices.Contains(selectors[:], call.Selector)
}

// Unearned reports whether the caller gives nothing for an outflow, and no record entitles its recipient to it.
func (c *Contract) Unearned(out Outflow) bool {
	entry := out.Op.Entry()
	if stake := c.Stake(entry); stake.Gives() || stake.Proves || stake.Marks || stake.Shows || out.Amount.Any&ir.FromCallValue != 0 {
		return false
	}
	recipient, named := out.To.Bare(), Supplied(out.Amount) && c.Chooses(out.Op, out.Amount)
	isRecipient := func(v *ir.Value) bool { return v.Bare() == recipient }
	for _, op := range entry.Ops {
		switch {
		case op.Kind == ir.Write && op.Place.Var.Depth > 0 && (!named || op.Value.Op == ir.Const || c.Contains(op.Value, out.Amount)):
			return false // some record is settled
		case op.Kind == ir.Invoke && entry.Payable && !op.Call.Ether.IsZero() && (op.Call.HasSelector || op.Block.Loop != nil):
			return false // the caller's own ether is passed on or shared out
		case op.Kind == ir.Invoke && op != out.Op && op.Index < out.Op.Index && Gravity(op) > 0 && !isGift(op):
			return false // what is sent on may be what this call brought in
		}
	}
	if c.checksRepayment(out.Op) || out.Amount.Op == ir.Sub && out.Amount.Y.Data&ir.FromStorage != 0 { // or only a surplus is skimmed
		return false
	}
	return c.Find(out.Amount, ir.FromStorage|ir.FromCall, func(v *ir.Value) bool {
		return v.Op == ir.Load && v.Var.Depth > 0 && (v.HasKey(isRecipient) || v.HasKey(isActor)) ||
			v.Op == ir.Result && v.Source.Call.Selector != BalanceOf && v.Source.Call.Selector != Decimals
	}) == nil
}

func isGift(op *ir.Op) bool {
	out, ok := OutflowOf(op)
	return ok && (out.Token != nil || !op.Call.HasSelector && op.Call.Data == nil)
}

// checksRepayment reports whether a balance is checked, or tokens are pulled back, after a call, as a flash loan does.
func (c *Contract) checksRepayment(loan *ir.Op) bool {
	return slices.ContainsFunc(loan.Entry().Ops[loan.Index+1:], func(op *ir.Op) bool {
		if op.Kind == ir.Invoke {
			return Pulls(op.Call) && op.Call.Args[1].Op == ir.Self || op.Call.Selector == BalanceOf
		}
		return op.Kind == ir.Fail && op.Value.Any&ir.FromBalance != 0 && op.Site.Frame == op.Site.Outermost().Frame
	})
}

// Keeps reports whether the contract is meant to hold an outflow's asset between transactions.
// A router is not: it lets anyone sweep up what a swap leaves.
func (c *Contract) Keeps(out Outflow) bool {
	if c.Administered() {
		return true
	}
	var takesGifts, refusesGifts bool
	for _, entry := range c.Entries {
		if (entry.Kind == ir.Receive || entry.Kind == ir.Fallback) && entry.Payable && entry.Exit != nil {
			takesGifts = c.stranger().live[entry][entry.Exit.Index]
			refusesGifts = !takesGifts
		}
	}
	if out.Token != nil {
		return !refusesGifts && out.Token.Any&ir.FromInput == 0
	}
	hasState := len(c.Ops(ir.Write)) > 0 || c.Constructor != nil && len(c.Constructor.Final) > 0
	return !refusesGifts && (hasState || takesGifts && !out.Op.Entry().Payable)
}
