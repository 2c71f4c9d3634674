package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

const labelWidth = len("medium  ")

// card prints what can be done to a token's holders.
func (t *textFormat) card(token finding.Token) {
	place := where(finding.Location{File: token.File, Line: token.Line})
	t.boxTop("Token "+Escape(token.Contract), place)
	for _, power := range token.Powers {
		t.boxLine(levelInks[power.Severity], power.Severity.String(), Escape(power.Message))
	}
	skipped := slices.ContainsFunc(t.options.Skipped, func(rule *rules.Rule) bool { return rule.Kind == finding.Intent })
	switch {
	case token.Incomplete:
		t.boxLine(yellow, "unsure", "Some of its code was not analysed, so it may have powers that are not listed.")
	case skipped:
		t.boxLine(yellow, "unsure", "Not every intent rule ran, so it may have powers that are not listed.")
	case len(token.Powers) == 0:
		t.boxLine(green, "none", "No power over its holders was found.")
	}
	if len(token.Terms) > 0 {
		terms := make([]string, len(token.Terms))
		for index, term := range token.Terms {
			terms[index] = Escape(term.Name + ": " + term.Value)
		}
		t.boxLine(bold, "terms", strings.Join(terms, "; "))
	}
	t.boxEnd()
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
