package report

import (
	"fmt"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
)

const labelWidth = len("medium  ")

// card prints what can be done to a token's holders.
func (t *textFormat) card(token finding.Token, result *finding.Result) {
	place := where(finding.Location{File: token.File, Line: token.Line})
	t.boxTop(strings.TrimSpace("Token "+Escape(token.Contract)), place)
	for _, power := range token.Powers {
		t.boxLine(levelInks[power.Severity], power.Severity.String(), Escape(power.Message))
	}
	for _, r := range cardRemarks(token, result, t.options) {
		t.boxLine(r.color, r.label, Escape(r.text))
	}
	if len(token.Terms) > 0 {
		t.boxLine(bold, "terms", Escape(termsLine(token)))
	}
	t.boxEnd()
}

func (t *textFormat) deployment(d *finding.Deployment) {
	t.boxTop(d.Address, fmt.Sprintf("on %s, at block %d", d.Chain, d.Block))
	for _, r := range deploymentRemarks(d) {
		t.boxLine(r.color, r.label, Escape(r.text))
	}
	t.boxEnd()
}

// scores prints the labels that the model holds likely, each with the functions that weigh most.
func (t *textFormat) scores(result *finding.Result) {
	likely, _ := scoresOf(result)
	if len(likely) == 0 {
		return
	}
	t.boxTop("Model", "on "+Escape(result.File)+": what it holds likely, and where to look")
	for _, s := range likely {
		t.boxLine(purple, percent(s.value), Escape(strings.TrimSuffix(s.label+": "+s.pointers(result.File), ": ")))
	}
	t.boxEnd()
}

// unjudged names the rules that bytecode gave no chance to find anything.
func (t *textFormat) unjudged(result *finding.Result) {
	if len(result.NeedSource) > 0 {
		fmt.Fprintf(t.out, "%s %s: without source, these rules could not be run:\n  %s\n\n",
			t.paint(blue, "note"), Escape(result.File), t.wrap(strings.Join(result.NeedSource, ", "), 2))
	}
}

func (t *textFormat) boxTop(title, detail string) {
	fmt.Fprintln(t.out, t.paint(faint, "╭─"), t.paint(bold, title), t.paint(faint, detail))
}

func (t *textFormat) boxLine(color ink, label, text string) {
	edge := t.paint(faint, "│")
	lines := strings.ReplaceAll(t.wrap(text, 2+labelWidth), "\n ", "\n"+edge)
	fmt.Fprintln(t.out, edge, t.paint(color, pad(label, labelWidth))+lines)
}

func (t *textFormat) boxEnd() { fmt.Fprint(t.out, t.paint(faint, "╰─"), "\n\n") }
