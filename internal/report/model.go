package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
)

// shownWeighed is how many functions are named for a score. JSON has them all.
const shownWeighed = 3

// score is what the model says of one label. A user's model names its own labels, so that is hostile too.
type score struct {
	label   string
	value   float64
	weighed []finding.Weighed
}

// scoresOf parts a result's scores at the point from which the model holds a label likely. The highest come first.
func scoresOf(result *finding.Result) (likely, unlikely []score) {
	for label, value := range result.Scores {
		if weighed := result.Weighed[label]; value >= finding.Likely {
			likely = append(likely, score{label, value, weighed[:min(len(weighed), shownWeighed)]})
		} else {
			unlikely = append(unlikely, score{label: label, value: value})
		}
	}
	highestFirst := func(a, b score) int { return cmp.Or(cmp.Compare(b.value, a.value), strings.Compare(a.label, b.label)) }
	slices.SortFunc(likely, highestFirst)
	slices.SortFunc(unlikely, highestFirst)
	return likely, unlikely
}

// percent never rounds to certainty, which a model does not have.
func percent(probability float64) string {
	switch {
	case probability > 0.99:
		return ">99%"
	case probability < 0.01:
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*probability)
}

// pointers names the functions that weigh most, with their files where those are not the input itself.
func (s score) pointers(input string) string {
	names := make([]string, len(s.weighed))
	for index, w := range s.weighed {
		if names[index] = step(w.Location); w.Location.File != input {
			names[index] = fmt.Sprintf("%s (%s)", scope(w.Location), where(finding.Location{File: w.Location.File, Line: w.Location.Line}))
		}
	}
	return strings.Join(names, ", ")
}

// isBacked reports whether a rule found the same, even if that has since been accepted.
func (s score) isBacked(result *finding.Result) bool {
	backs := func(f finding.Finding) bool { return f.Category == s.label && !isSuspicion(f) }
	return slices.ContainsFunc(result.Findings, backs) || slices.ContainsFunc(result.Accepted, backs)
}

func scoresAre(likely []score) string {
	if slices.ContainsFunc(likely, func(s score) bool { return len(s.weighed) > 0 }) {
		return "Estimates, not proof, each with the functions that weigh most"
	}
	return "Estimates, not proof"
}

func isSuspicion(f finding.Finding) bool { return f.Source == finding.FromModel }

// sortFindings parts what rules proved from what the model suspects, each gravest first.
func sortFindings(findings []finding.Finding) (proved, suspected []finding.Finding) {
	for _, f := range slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Finding) int { return cmp.Compare(b.Severity, a.Severity) }) {
		if isSuspicion(f) {
			suspected = append(suspected, f)
		} else {
			proved = append(proved, f)
		}
	}
	return proved, suspected
}

const (
	suspicionsAre = "No rule proved these. They are places to read, and do not fail a build."
	modelURL      = homePage + "/blob/main/docs/models.md"
)
