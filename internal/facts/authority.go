package facts

import "github.com/assay-scan/assay/internal/ir"

// AuthoritiesIn returns the accounts that a condition tells from a stranger.
func (c *Contract) AuthoritiesIn(cond *ir.Value) (authorities []Authority) {
	c.stranger().suppose(func(authority Authority) { authorities = append(authorities, authority) }).Of(cond)
	return authorities
}
