package label

import (
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

// validation gathers refutations from each deployable contract of the sources. It counts only if all of them give one.
type validation struct {
	reasons  [categoryCount][]string
	possible [categoryCount]bool
}

// rules returns the tests as rules that report nothing, so that they share the facts and the limits of a scan.
func (v *validation) rules() (probes []*rules.Rule) {
	for category := range categoryCount {
		probes = append(probes, &rules.Rule{ID: "validation of " + category.String(), Check: func(p *rules.Pass) {
			if reason := refutations[category](p.Contract); reason == "" || len(p.Ops(ir.Opaque)) > 0 {
				v.possible[category] = true
			} else if !slices.Contains(v.reasons[category], reason) {
				v.reasons[category] = append(v.reasons[category], reason)
			}
		}})
	}
	return probes
}

// correct clears the positives that are refuted. It leaves what a rule found, and all labels of code that was not fully understood.
func (v *validation) correct(result *Result, byRules Ballot) {
	for category := range categoryCount {
		if result.Labels[category] == Yes && byRules.Votes[category] == No && !v.possible[category] && len(v.reasons[category]) > 0 {
			result.Labels[category] = No
			result.Corrections = append(result.Corrections, Correction{category, strings.Join(v.reasons[category], "; ")})
		}
	}
}
