package token

import (
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// implementationSlot is where ERC-1967 keeps the address of the code that a proxy runs.
var implementationSlot = uint256.Int{0x20a3ca505d382bbc, 0xca3e2076cc3735a9, 0x0667c828492db98d, 0x360894a13ba1a321}

// Upgrades returns the ways to have code of one's choice run on the token's storage.
func (t *Token) Upgrades() (upgrades []Power) {
	for _, op := range t.Ops(ir.Invoke) {
		if op.Call.Kind != ir.Delegate {
			continue
		}
		if power, ok := t.powerOf(op); ok && isInput(op.Call.Target) {
			upgrades = append(upgrades, power)
		}
		for _, variable := range t.Settable(op.Call.Target) {
			upgrades = append(upgrades, t.Setters(variable)...)
		}
	}
	for _, write := range t.Ops(ir.Write) {
		if write.Place.Var.Root().Slot == implementationSlot && isInput(write.Value) {
			if power, ok := t.powerOf(write); ok {
				upgrades = append(upgrades, power)
			}
		}
	}
	return upgrades
}

// Destructions returns the ways to destroy the token.
func (t *Token) Destructions() (destructions []Power) {
	for _, op := range t.Ops(ir.Destruct) {
		if power, ok := t.powerOf(op); ok {
			destructions = append(destructions, power)
		}
	}
	return destructions
}

// Hook is a call in the transfer path that tells another contract who is trading, and fails the transfer if it fails.
type Hook struct {
	*ir.Op
	// Controls are the calls that replace the contract. Hidden says that no function shows its address.
	Controls []Power
	Hidden   bool
}

// Hooks returns the contracts that can veto an ordinary holder's sell, other than fixed ones that the token made itself.
func (t *Token) Hooks() (hooks []Hook) {
	trade := t.Trade(Sell)
	reached := trade.Reached(trade.Entry)
	for _, op := range trade.Entry.Ops {
		if op.Kind != ir.Invoke || !reached[op.Block.Index] || !trade.canVeto(op) {
			continue
		}
		target := op.Call.Target.Bare()
		if slices.ContainsFunc(hooks, func(h Hook) bool { return h.Call.Target.Bare() == target }) {
			continue
		}
		hook, loads := Hook{Op: op}, t.DataLoads(target)
		for _, load := range loads {
			hook.Controls = append(hook.Controls, t.Setters(load.Var)...)
			hook.Hidden = hook.Hidden || !t.IsShown(load.Var)
		}
		madeHere := slices.ContainsFunc(loads, func(load *ir.Value) bool {
			deployed := t.Deployed(load.X)
			return deployed != nil && deployed.Op == ir.Result
		})
		if len(hook.Controls) > 0 || !madeHere {
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

func (tr *Trade) canVeto(op *ir.Op) bool {
	t, call := tr.token, op.Call
	if call.Target == nil || call.Target.Op == ir.Self || call.Caught || !call.Ether.IsZero() || tr.Of(call.Target).Any&ir.FromActor != 0 ||
		t.Ordinary(tr.Of(t.Route(op.Block))).IsZero() || t.markets().has(call.Target) {
		return false
	}
	if call.Success != nil && !slices.ContainsFunc(t.exits(tr.Entry), func(e exit) bool { return t.Contains(t.And(t.Route(e.block), e.test), call.Success) }) {
		return false
	}
	if facts.IsTokenMove(call.Selector) && call.Target.Op == ir.Load && t.IsShown(call.Target.Var) {
		return false
	}
	return slices.ContainsFunc(call.Args, func(arg *ir.Value) bool { return tr.Of(arg) == tr.From }) || call.Data != nil && t.Contains(tr.Of(call.Data), tr.From)
}
