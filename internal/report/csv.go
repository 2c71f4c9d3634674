package report

import (
	"bufio"
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
)

// csvFormat has a row for each finding and each diagnostic, and one for an input that has neither.
type csvFormat struct{ rows *csv.Writer }

func startCSV(out *bufio.Writer, _ Options) format {
	c := csvFormat{csv.NewWriter(out)}
	_ = c.rows.Write(strings.Fields("input status kind severity confidence rule category file line column pc contract function message fingerprint source score"))
	return c
}

func (c csvFormat) add(result *finding.Result) error {
	number := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	row := func(f finding.Finding) {
		at, pc := f.Location, ""
		if at.PC != nil {
			pc = strconv.Itoa(*at.PC)
		}
		score := ""
		if value, scored := result.Scores[f.Category]; scored {
			score = strconv.FormatFloat(value, 'f', 3, 64)
		}
		if isSuspicion(f) { // so that a filter on the kinds of finding leaves it out
			f.Kind = "suspicion"
		}
		fields := []string{
			result.File, string(result.Status), string(f.Kind), f.Severity.String(), f.Confidence.String(), f.Rule, f.Category,
			at.File, number(at.Line), number(at.Column), pc, at.Contract, at.Function, f.Message, f.Fingerprint, string(f.Source), score,
		}
		for index, field := range fields {
			fields[index] = Cell(field)
		}
		_ = c.rows.Write(fields) // end reports it
	}
	for _, f := range result.Findings {
		row(f)
	}
	for _, d := range result.Diagnostics {
		row(finding.Finding{Kind: "diagnostic", Message: d.Message, Location: finding.Location{File: d.File, Line: d.Line, Column: d.Column}})
	}
	if len(result.Findings)+len(result.Diagnostics) == 0 {
		row(finding.Finding{})
	}
	return c.end(nil)
}

func (c csvFormat) end(*Summary) error {
	c.rows.Flush()
	return c.rows.Error()
}

// Cell keeps a spreadsheet from taking text for a formula, even one that splits rows at semicolons.
func Cell(text string) string {
	parts := strings.Split(Escape(text), ";")
	for index, part := range parts {
		if start := strings.TrimLeft(part, ` "`); start != "" && strings.ContainsAny(start[:1], "=+-@") {
			parts[index] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
