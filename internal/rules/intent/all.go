// Package intent holds the rules that find what a token's code does, or lets someone do, to its holders.
package intent

import (
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

// All lists the rules.
var All = []*rules.Rule{}

// Terms returns a token's settings as deployed, or on the chain if there is one to ask; isToken is false for any other contract.
func Terms(*facts.Contract) (terms []finding.Term, isToken bool) { return nil, false }
