package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

const labelWidth = len("medium  ")

// card prints what can be done to a token's holders.
func (t *textFormat) card(token finding.Token, deployment *finding.Deployment) {
	place := where(finding.Location{File: token.File, Line: token.Line})
	t.boxTop(strings.TrimSpace("Token "+Escape(token.Contract)), place)
	for _, power := range token.Powers {
		t.boxLine(levelInks[power.Severity], power.Severity.String(), Escape(power.Message))
	}
	skipped := slices.ContainsFunc(t.options.Skipped, func(rule *rules.Rule) bool { return rule.Kind == finding.Intent })
	replaceable := deployment != nil && slices.ContainsFunc(deployment.Proxies, func(proxy finding.Proxy) bool { return proxy.Replaceable })
	if replaceable {
		t.boxLine(yellow, "proxy", "Its code can be replaced, by code with any power.")
	}
	switch {
	case token.Incomplete:
		t.boxLine(yellow, "unsure", "Some of its code was not analysed, so it may have powers that are not listed.")
	case skipped:
		t.boxLine(yellow, "unsure", "Not every intent rule ran, so it may have powers that are not listed.")
	case len(token.Powers) == 0 && !replaceable:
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

// deployment prints what runs at an address, and who can change that.
func (t *textFormat) deployment(d *finding.Deployment) {
	t.boxTop(d.Address, fmt.Sprintf("on %s, at block %d", d.Chain, d.Block))
	for _, proxy := range d.Proxies {
		color := blue
		if proxy.Replaceable {
			color = yellow
		}
		t.boxLine(color, "proxy", fmt.Sprintf("It runs the code at %s (%s). %s", proxy.Implementation, proxy.Kind, proxy.Message))
	}
	for _, code := range d.Code {
		text := strings.TrimSuffix("Judged from bytecode: "+Escape(code.NoSource), ": ")
		if code.VerifiedBy != "" {
			text = fmt.Sprintf("%s, from source verified by %s", Escape(cmp.Or(code.Contract, "Judged")), code.VerifiedBy)
		}
		if len(d.Proxies) > 0 {
			text = code.Address + ": " + text
		}
		t.boxLine(bold, "code", text+".")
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
