package facts

import (
	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
)

// implementationSlot is where ERC-1967 keeps a proxy's code.
var implementationSlot = uint256.Int{0x20a3ca505d382bbc, 0xca3e2076cc3735a9, 0x0667c828492db98d, 0x360894a13ba1a321}

// Delegations returns, for each variable that holds the address of code that the contract runs as its own, the calls that run it.
func (c *Contract) Delegations() map[*ir.Variable][]*ir.Op {
	type key struct{}
	return Keep(c, key{}, func() map[*ir.Variable][]*ir.Op {
		delegations := map[*ir.Variable][]*ir.Op{}
		for _, op := range c.Ops(ir.Invoke) {
			if op.Call.Kind == ir.Delegate {
				for _, load := range c.DataLoads(op.Call.Target) {
					delegations[load.Var] = append(delegations[load.Var], op)
				}
			}
		}
		return delegations
	})
}

// HoldsCode reports whether a variable says which code the contract, or a proxy in front of it, runs.
func (c *Contract) HoldsCode(variable *ir.Variable) bool {
	return variable.Root().Slot == implementationSlot || len(c.Delegations()[variable]) > 0
}

// Forwarding returns the call by which a proxy's fallback hands everything to its implementation, or nil.
func (c *Contract) Forwarding() *ir.Op {
	for _, op := range c.Ops(ir.Invoke) {
		if op.Call.Kind == ir.Delegate && op.Entry().Kind == ir.Fallback {
			return op
		}
	}
	return nil
}
