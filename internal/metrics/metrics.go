// Package metrics measures multi-label scores against the truth.
package metrics

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
)

// Figures are the measures of one label, or of many together. One that cannot be told is NaN, and null in JSON:
// recall and PR-AUC need positives; precision, F1 and PR-AUC need negatives. A label that never holds and is never flagged has no F1.
type Figures struct {
	Label                           string
	Positives, Negatives            int
	Accuracy, Precision, Recall, F1 float64
	// PRAUC is the area under the precision-recall curve, as average precision.
	PRAUC float64
}

// Report is all that is measured of one set of scores.
type Report struct {
	// Rows counts the rows with at least one known label.
	Rows   int       `json:"rows"`
	Labels []Figures `json:"labels"`
	// Micro pools the cells of all labels. Macro is the mean over the labels for which a figure can be told.
	Micro Figures `json:"micro"`
	Macro Figures `json:"macro"`
	// SubsetAccuracy is the share of rows in which every known label is right.
	SubsetAccuracy float64 `json:"subset_accuracy"`
	// HammingScore is the mean over rows of |true ∩ flagged| / |true ∪ flagged|, or 1 where both are empty.
	HammingScore float64 `json:"hamming_score"`
}

// cell is one label of one row.
type cell struct {
	score float32
	holds bool
}

func (c cell) flagged() bool { return Flags(c.score) }

// Flags reports whether a score says that its label holds.
func Flags(score float32) bool { return score >= finding.Likely }

// Evaluate takes a row of truth and of scores for each example, with a value for each label.
// Truth is 1, 0, or NaN where it is unknown; such cells count nowhere. A score of 0.5 or more flags its label.
func Evaluate(labels []string, truth, scores [][]float32) Report {
	report := Report{Labels: make([]Figures, len(labels))}
	columns := make([][]cell, len(labels))
	exact, overlaps := 0, 0.0
	for row := range truth {
		known, both, either := 0, 0, 0
		for label, value := range truth[row] {
			if math.IsNaN(float64(value)) {
				continue
			}
			c := cell{scores[row][label], value >= 0.5}
			columns[label] = append(columns[label], c)
			known, both, either = known+1, both+one(c.holds && c.flagged()), either+one(c.holds || c.flagged())
		}
		switch {
		case known == 0:
			continue
		case both == either:
			exact, overlaps = exact+1, overlaps+1
		default:
			overlaps += ratio(both, either)
		}
		report.Rows++
	}
	for index, label := range labels {
		report.Labels[index] = measure(label, columns[index])
	}
	report.Micro, report.Macro = measure("micro", slices.Concat(columns...)), average(report.Labels)
	report.SubsetAccuracy, report.HammingScore = ratio(exact, report.Rows), overlaps/float64(max(report.Rows, 1))
	return report
}

func measure(label string, cells []cell) Figures {
	unknown := math.NaN()
	f := Figures{Label: label, Accuracy: unknown, Precision: unknown, Recall: unknown, F1: unknown, PRAUC: unknown}
	hits, alarms := 0, 0
	for _, c := range cells {
		f.Positives, hits, alarms = f.Positives+one(c.holds), hits+one(c.holds && c.flagged()), alarms+one(c.flagged())
	}
	f.Negatives = len(cells) - f.Positives
	if len(cells) > 0 {
		f.Accuracy = ratio(hits+f.Negatives-(alarms-hits), len(cells))
	}
	if f.Positives > 0 {
		f.Recall = ratio(hits, f.Positives)
	}
	if f.Negatives > 0 && alarms+f.Positives > 0 {
		f.Precision, f.F1 = ratio(hits, alarms), ratio(2*hits, alarms+f.Positives)
	}
	if f.Positives > 0 && f.Negatives > 0 {
		f.PRAUC = averagePrecision(cells, f.Positives)
	}
	return f
}

// averagePrecision takes equal scores in one step, so that the order of the rows does not matter.
func averagePrecision(cells []cell, positives int) float64 {
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(b.score, a.score) })
	area, hits, counted := 0.0, 0, 0
	for index, c := range cells {
		hits += one(c.holds)
		if index+1 == len(cells) || cells[index+1].score != c.score {
			area += ratio(hits-counted, positives) * ratio(hits, index+1)
			counted = hits
		}
	}
	return area
}

func average(labels []Figures) Figures {
	macro := Figures{Label: "macro"}
	var told [measureCount]float64
	for _, f := range labels {
		macro.Positives, macro.Negatives = macro.Positives+f.Positives, macro.Negatives+f.Negatives
		for index, value := range f.measures() {
			if !math.IsNaN(*value) {
				*macro.measures()[index] += *value
				told[index]++
			}
		}
	}
	for index, sum := range macro.measures() {
		*sum /= told[index]
	}
	return macro
}

const measureCount = 5

func (f *Figures) measures() [measureCount]*float64 {
	return [...]*float64{&f.Accuracy, &f.Precision, &f.Recall, &f.F1, &f.PRAUC}
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
