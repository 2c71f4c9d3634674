// Package vuln holds the rules that find vulnerabilities, one to a file.
package vuln

import (
	"slices"

	"github.com/assay-scan/assay/internal/rules"
)

// All lists the rules.
var All = slices.Concat(accessRules, arithmeticRules)

var accessRules = []*rules.Rule{
	arbitraryTransferFrom, openAuthority, openDelegatecall, openInitializer, openSelfdestruct, openWithdrawal, txOrigin,
}

var arithmeticRules = []*rules.Rule{integerOverflow}
