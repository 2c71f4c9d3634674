package assay

import (
	"fmt"
	"testing"

	"github.com/assay-scan/assay/internal/metrics"
)

func TestWhatEachJudgeFlags(t *testing.T) {
	result := Result{
		Scores: map[string]float64{"dos": 0.49, "fee": 0.5, "mint": 0.99, "reentrancy": 0.01},
		Findings: []Finding{
			{Category: "reentrancy", Kind: Vulnerability, Source: FromRule, Severity: Low, Confidence: Low},
			{Category: "dos", Kind: Vulnerability, Source: FromRule, Severity: Info, Confidence: High},
			{Category: "reflect", Kind: Intent, Source: FromRule, Severity: Info, Confidence: Low},
			{Category: "mint", Kind: Intent, Source: FromModel, Severity: Low, Confidence: Low},
		},
	}
	labels := []string{"dos", "fee", "mint", "reentrancy", "reflect", "dos|fee", "seize"}
	sheet := newScoreSheet(labels, Judges(), Rules())
	sheet.add(&result)
	for judge, want := range map[Judge]string{
		ByRules: "[reentrancy reflect]", ByModel: "[fee mint dos|fee]",
		ByBoth: "[fee mint reentrancy reflect dos|fee]", BySuspicions: "[mint reentrancy reflect]",
	} {
		var flagged []string
		for index, score := range sheet.scores[judge][0] {
			if metrics.Flags(score) {
				flagged = append(flagged, labels[index])
			}
		}
		if fmt.Sprint(flagged) != want {
			t.Errorf("%s flags %v, want %s", judge, flagged, want)
		}
	}
	if sheet.knows(ByModel, "seize") || !sheet.knows(ByBoth, "seize") || sheet.knows(ByBoth, "other label") {
		t.Error("a judge knows only its own categories")
	}
}
