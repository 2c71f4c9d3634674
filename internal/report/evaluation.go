package report

import (
	"fmt"
	"strings"

	"github.com/assay-scan/assay"
)

var judgeTitles = map[assay.Judge]string{
	assay.ByRules: "Rules", assay.ByModel: "Model", assay.ByBoth: "Rules or model", assay.BySuspicions: "Rules and suspicions",
}

// EvaluationText has a table for each judge.
func EvaluationText(e *assay.Evaluation, style Style) string {
	var out strings.Builder
	for _, verdict := range e.Verdicts {
		fmt.Fprintln(&out, style.paint(bold, judgeTitles[verdict.Judge]))
		if len(verdict.Metrics.Labels) > 0 {
			style.table(&out, verdict.Metrics.Table())
			fmt.Fprintln(&out, " ", verdict.Metrics.Summary())
		}
		if len(verdict.Unjudged) > 0 {
			fmt.Fprintln(&out, " ", style.paint(yellow, "Not judged:"), style.wrap(Escape(strings.Join(verdict.Unjudged, ", ")), 14))
		}
		for _, mistake := range verdict.Mistakes {
			fmt.Fprintln(&out, " ", pad(mistakeNames[mistake.Holds], len("false alarm")), Escape(mistake.Label), Escape(mistake.File))
		}
		fmt.Fprintln(&out)
	}
	return out.String() + style.wrap(Escape(evaluated(e)), 0) + "\n"
}

// EvaluationMarkdown is the same for a page.
func EvaluationMarkdown(e *assay.Evaluation) string {
	var out strings.Builder
	for _, verdict := range e.Verdicts {
		fmt.Fprintf(&out, "### %s\n\n", judgeTitles[verdict.Judge])
		if shown := verdict.Metrics; len(shown.Labels) > 0 {
			shown.Labels = append([]assay.Figures{}, shown.Labels...)
			for index := range shown.Labels {
				shown.Labels[index].Label = Escape(shown.Labels[index].Label)
			}
			fmt.Fprintln(&out, shown.Markdown())
		}
		if len(verdict.Unjudged) > 0 {
			fmt.Fprintf(&out, "Not judged: %s\n\n", prose(strings.Join(verdict.Unjudged, ", ")))
		}
		for _, mistake := range verdict.Mistakes {
			fmt.Fprintf(&out, "- %s: %s in %s\n", mistakeNames[mistake.Holds], codeSpan(mistake.Label), codeSpan(mistake.File))
		}
		if len(verdict.Mistakes) > 0 {
			fmt.Fprintln(&out)
		}
	}
	return out.String() + prose(evaluated(e)) + "\n"
}

var mistakeNames = map[bool]string{true: "missed", false: "false alarm"}

// evaluated says what the figures rest on.
func evaluated(e *assay.Evaluation) string {
	text := fmt.Sprintf("%s of %s, split: %s.", count(e.Files, "file"), e.Labels, e.Split)
	if e.Model != "" {
		text += " Model: " + e.Model + "."
	}
	if e.Failed > 0 {
		text += fmt.Sprintf(" %d could not be scanned, and flag nothing.", e.Failed)
	}
	if e.Partial > 0 {
		text += fmt.Sprintf(" %d only partly analysed.", e.Partial)
	}
	if unscored := e.Unscored - e.Failed; unscored > 0 {
		text += fmt.Sprintf(" The model gave no scores to %d.", unscored)
	}
	if len(e.Missing) > 0 {
		text += fmt.Sprintf(" Left out for want of a file: %d, such as %s.", len(e.Missing), e.Missing[0])
	}
	return text
}

// table sets the first column left and the others right, under a faint header.
func (s Style) table(out *strings.Builder, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		row[0] = Escape(row[0])
		for column, text := range row {
			widths[column] = max(widths[column], cells(text))
		}
	}
	for index, row := range rows {
		line := row[0] + strings.Repeat(" ", widths[0]-cells(row[0]))
		for column, text := range row[1:] {
			line += fmt.Sprintf("  %*s", widths[column+1], text)
		}
		if index == 0 {
			line = s.paint(faint, line)
		}
		fmt.Fprintln(out, " ", line)
	}
}
