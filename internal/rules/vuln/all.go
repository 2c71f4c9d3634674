// Package vuln holds the rules that find vulnerabilities, one to a file.
package vuln

import "github.com/assay-scan/assay/internal/rules"

// All lists the rules.
var All = []*rules.Rule{}
