package facts

import "github.com/assay-scan/assay/internal/ir"

// IsFamiliar reports whether the author knew the code at an account: the contract mints or burns there,
// as it may only in its own project's token, or it is an exchange's pair.
// What some unusual token might do is no risk with such an account.
func (c *Contract) IsFamiliar(account *ir.Value) bool {
	const burnFrom, getReserves, token0 = 0x9dc29fac, 0x0902f1ac, 0x0dfe1681
	type key struct{}
	familiar := Keep(c, key{}, func() map[*ir.Value]bool {
		familiar := map[*ir.Value]bool{}
		for _, op := range c.Ops(ir.Invoke) {
			switch op.Call.Selector {
			case mintTo, burnFrom, getReserves, token0:
				familiar[op.Call.Target] = true
			}
		}
		return familiar
	})
	return account.Any&(ir.FromInput|ir.FromCaller) == 0 && familiar[account]
}
