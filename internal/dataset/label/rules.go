package label

import (
	"slices"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

// daspRules returns the rules that can give a label. No model takes part, so models can be trained on the labels.
func daspRules() []*rules.Rule {
	return slices.DeleteFunc(analysis.Rules(), func(rule *rules.Rule) bool { return rule.DASP() == 0 })
}

// rulesBallot turns results into votes. What was found stands, but code that was not all understood is never called clean.
func rulesBallot(results []finding.Result, selected []*rules.Rule) Ballot {
	ballot := Ballot{Tool: Assay, Failure: firstGap(results)}
	for _, result := range results {
		for _, rule := range selected {
			category := Category(rule.DASP() - 1)
			if slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == rule.ID && f.Holds() }) {
				ballot.Votes[category], ballot.Findings = Yes, append(ballot.Findings, rule.ID)
			} else if ballot.Failure == "" && !slices.Contains(result.NeedSource, rule.ID) {
				ballot.Votes[category] = max(ballot.Votes[category], No)
			}
		}
	}
	slices.Sort(ballot.Findings)
	ballot.Findings = slices.Compact(ballot.Findings)
	return ballot
}

// firstGap describes the first thing that was not understood, or returns "".
func firstGap(results []finding.Result) string {
	for _, result := range results {
		if len(result.Diagnostics) > 0 {
			return summary(result.Diagnostics[0].Message)
		}
	}
	return ""
}
