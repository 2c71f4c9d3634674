package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Shows reports whether an entry point, which may be nil, changes nothing and returns what a variable holds.
func (c *Contract) Shows(entry *ir.Entry, variable *ir.Variable) bool {
	return entry != nil && len(entry.Final) == 0 && slices.ContainsFunc(entry.Results, func(result *ir.Value) bool {
		return result.MayMention(variable) && (result.Bits > 1 || variable.Shape == ir.Flag) &&
			slices.ContainsFunc(c.DataLoads(result), func(load *ir.Value) bool { return load.Var == variable })
	})
}

// IsShown reports whether some function returns a variable, so that an explorer shows it.
func (c *Contract) IsShown(variable *ir.Variable) bool {
	type key struct{ *ir.Variable }
	return Keep(c, key{variable}, func() bool {
		return slices.ContainsFunc(c.Entries, func(entry *ir.Entry) bool { return c.Shows(entry, variable) })
	})
}
