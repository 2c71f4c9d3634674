package label

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/row"
)

// Result is the labels of one contract, and how they came about. It survives JSON.
type Result struct {
	Labels Verdicts `json:"labels"`
	// Ballots has one for each tool that was asked.
	Ballots     []Ballot     `json:"ballots"`
	Corrections []Correction `json:"corrections,omitempty"`
}

// Ballot is what one tool said of one contract.
type Ballot struct {
	Tool  Tool     `json:"tool"`
	Votes Verdicts `json:"votes"`
	// Findings has the tool's own names for the findings behind its positive votes, sorted.
	Findings []string `json:"findings,omitempty"`
	// Failure says why the tool abstains where it would otherwise vote.
	Failure string `json:"failure,omitempty"`
}

// Correction is a positive vote that validation overturned.
type Correction struct {
	Category Category `json:"category"`
	Reason   string   `json:"reason"`
}

// Unlabelled returns why no label is known, or "" if some are.
func (r *Result) Unlabelled() string {
	if r.Labels != (Verdicts{}) {
		return ""
	}
	reasons := []string{"no tool voted"}
	for _, ballot := range r.Ballots {
		if ballot.Failure != "" {
			reasons = append(reasons, fmt.Sprintf("%s: %s", ballot.Tool, ballot.Failure))
		}
	}
	return strings.Join(reasons, "; ")
}

func votesOf(ballots []Ballot, tool Tool) Verdicts {
	if index := slices.IndexFunc(ballots, func(ballot Ballot) bool { return ballot.Tool == tool }); index >= 0 {
		return ballots[index].Votes
	}
	return Verdicts{}
}

// Columns returns the columns of DIVE_Labels that follow contractID.
func Columns() (columns []row.Column) {
	for category := range categoryCount {
		columns = append(columns, row.Column{Name: category.String(), Type: row.Bool})
	}
	return columns
}

// LabelRow returns the values for Columns. A label on which no tool voted is missing.
func (r *Result) LabelRow() row.Row { return r.Labels.appendTo(nil) }

// ToolColumns returns the columns of Tool_Results that follow contractID. They do not depend on the settings.
func ToolColumns() (columns []row.Column) {
	for _, tool := range Tools() {
		for category := range categoryCount {
			columns = append(columns, row.Column{Name: fmt.Sprintf("%s_%d", tool, category.Rank()), Type: row.Bool})
		}
	}
	return columns
}

// ToolRow returns the values for ToolColumns. An abstention is missing.
func (r *Result) ToolRow() (values row.Row) {
	for _, tool := range Tools() {
		values = votesOf(r.Ballots, tool).appendTo(values)
	}
	return values
}

func (v Verdicts) appendTo(values row.Row) row.Row {
	for _, verdict := range v {
		values = append(values, verdict.value())
	}
	return values
}

// NoteColumns returns the columns of Label_Notes that follow contractID.
func NoteColumns() []row.Column {
	return []row.Column{{Name: "kind", Type: row.Category}, {Name: "subject", Type: row.Category}, {Name: "note", Type: row.Text}}
}

// NoteRows returns the rows for NoteColumns: each tool's findings and failure, then the reason for each correction.
func (r *Result) NoteRows() (rows []row.Row) {
	add := func(kind, subject, note string) {
		if note != "" {
			rows = append(rows, row.Row{row.TextValue(kind), row.TextValue(subject), row.TextValue(note)})
		}
	}
	for _, ballot := range r.Ballots {
		add("findings", string(ballot.Tool), strings.Join(ballot.Findings, " "))
		add("failure", string(ballot.Tool), ballot.Failure)
	}
	for _, correction := range r.Corrections {
		add("correction", correction.Category.String(), correction.Reason)
	}
	return rows
}
