package assay

import (
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
)

// Judge is a way to tell from a result whether a label holds.
type Judge string

// The judges.
const (
	// ByRules flags the category of each finding of a rule, but for vulnerabilities that are only informational.
	ByRules Judge = "rules"
	// ByModel flags each score of 0.5 or more.
	ByModel Judge = "model"
	// ByBoth flags what either does.
	ByBoth Judge = "both"
	// BySuspicions flags what a report has as findings: those of the rules, and the model's suspicions.
	BySuspicions Judge = "suspicions"
)

// Judges lists them all.
func Judges() []Judge { return []Judge{ByRules, ByModel, ByBoth, BySuspicions} }

// score is 0.5 or more if the judge flags a category. Above and below that, it ranks files for PR-AUC.
func (j Judge) score(result *Result, category string) float64 {
	if j == ByModel {
		return result.Scores[category]
	}
	best := 0.0
	for _, f := range result.Findings {
		if f.Category == category && (f.Source != FromModel || j == BySuspicions) {
			best = max(best, findingScore(&f))
		}
	}
	if j == ByBoth {
		// Each side of the threshold keeps its range, and where the two agree a file ranks higher.
		model := result.Scores[category]
		if max(best, model) >= finding.Likely {
			return finding.Likely + (best+model)/4
		}
		return (best + model) / 2
	}
	return best
}

// findingScore ranks by severity, then by confidence.
func findingScore(f *Finding) float64 {
	if !f.Holds() {
		return finding.Likely / 2
	}
	const levels = float64(High)
	return finding.Likely + (1-finding.Likely)*(float64(f.Severity-Info)*levels+float64(f.Confidence))/(levels*levels)
}

// scoreSheet keeps what each judge makes of each result, so that the results need not be kept.
type scoreSheet struct {
	labels        []string
	scores        map[Judge][][]float32
	ruled, scored map[string]bool // the categories of the rules, and of the model
}

func newScoreSheet(labels []string, judges []Judge, rules []*Rule) *scoreSheet {
	sheet := &scoreSheet{labels, map[Judge][][]float32{}, map[string]bool{}, map[string]bool{}}
	for _, judge := range judges {
		sheet.scores[judge] = nil
	}
	for _, rule := range rules {
		sheet.ruled[rule.Category] = true
	}
	return sheet
}

// categoriesOf reads "a|b" as either category, and as the label of a model that was trained on the same table.
func categoriesOf(label string) []string { return append(strings.Split(label, "|"), label) }

func (s *scoreSheet) add(result *Result) {
	for category := range result.Scores {
		s.scored[category] = true
	}
	for judge, rows := range s.scores {
		row := make([]float32, len(s.labels))
		for index, label := range s.labels {
			for _, category := range categoriesOf(label) {
				row[index] = max(row[index], float32(judge.score(result, category)))
			}
		}
		s.scores[judge] = append(rows, row)
	}
}

func (s *scoreSheet) knows(judge Judge, label string) bool {
	return slices.ContainsFunc(categoriesOf(label), func(category string) bool {
		return judge != ByModel && s.ruled[category] || judge != ByRules && s.scored[category]
	})
}
