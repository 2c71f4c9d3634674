package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Shows reports whether an entry point, which may be nil, changes nothing and returns what a variable holds.
func (c *Contract) Shows(entry *ir.Entry, variable *ir.Variable) bool {
	return slices.Contains(c.shownBy(entry), variable)
}

// IsShown reports whether some function returns a variable, so that an explorer shows it.
func (c *Contract) IsShown(variable *ir.Variable) bool {
	type key struct{}
	return Keep(c, key{}, func() map[*ir.Variable]bool {
		shown := map[*ir.Variable]bool{}
		for _, entry := range c.Entries {
			for _, variable := range c.shownBy(entry) {
				shown[variable] = true
			}
		}
		return shown
	})[variable]
}

func (c *Contract) shownBy(entry *ir.Entry) (variables []*ir.Variable) {
	if entry == nil || len(entry.Final) > 0 {
		return nil
	}
	for _, result := range entry.Results {
		for _, load := range c.DataLoads(result) {
			if result.Bits > 1 || load.Var.Shape == ir.Flag {
				variables = append(variables, load.Var)
			}
		}
	}
	return variables
}
