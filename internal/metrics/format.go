package metrics

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Table lays the report out as cells: a header, a row for each label, then micro and macro.
func (r Report) Table() [][]string {
	rows := [][]string{{"label", "positives", "negatives", "accuracy", "precision", "recall", "F1", "PR-AUC"}}
	for _, f := range slices.Concat(r.Labels, []Figures{r.Micro, r.Macro}) {
		row := []string{f.Label, strconv.Itoa(f.Positives), strconv.Itoa(f.Negatives)}
		for _, value := range f.measures() {
			if math.IsNaN(*value) {
				row = append(row, "-")
			} else {
				row = append(row, fmt.Sprintf("%.3f", *value))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Summary gives the figures that speak of whole rows.
func (r Report) Summary() string {
	return fmt.Sprintf("Subset accuracy %.3f, Hamming score %.3f, n = %d.", r.SubsetAccuracy, r.HammingScore, r.Rows)
}

// Markdown is the table and the summary.
func (r Report) Markdown() string {
	var out strings.Builder
	plain := strings.NewReplacer("|", `\|`, `\`, `\\`, "<", "&lt;", "[", `\[`, "\n", " ")
	for index, row := range r.Table() {
		fmt.Fprintf(&out, "| %s | %s |\n", plain.Replace(row[0]), strings.Join(row[1:], " | "))
		if index == 0 {
			fmt.Fprintf(&out, "| --- |%s\n", strings.Repeat(" ---: |", len(row)-1))
		}
	}
	return out.String() + "\n" + r.Summary() + "\n"
}

// storedFigures is Figures in JSON, which has null where Go has NaN.
type storedFigures struct {
	Label     string   `json:"label"`
	Positives int      `json:"positives"`
	Negatives int      `json:"negatives"`
	Accuracy  *float64 `json:"accuracy"`
	Precision *float64 `json:"precision"`
	Recall    *float64 `json:"recall"`
	F1        *float64 `json:"f1"`
	PRAUC     *float64 `json:"pr_auc"`
}

// MarshalJSON writes null for a figure that cannot be told.
func (f Figures) MarshalJSON() ([]byte, error) {
	told := f.measures()
	for index, value := range told {
		if math.IsNaN(*value) {
			told[index] = nil
		}
	}
	return json.Marshal(storedFigures{f.Label, f.Positives, f.Negatives, told[0], told[1], told[2], told[3], told[4]})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (f *Figures) UnmarshalJSON(text []byte) error {
	var s storedFigures
	if err := json.Unmarshal(text, &s); err != nil {
		return err
	}
	*f = Figures{Label: s.Label, Positives: s.Positives, Negatives: s.Negatives}
	for index, value := range [...]*float64{s.Accuracy, s.Precision, s.Recall, s.F1, s.PRAUC} {
		*f.measures()[index] = math.NaN()
		if value != nil {
			*f.measures()[index] = *value
		}
	}
	return nil
}
