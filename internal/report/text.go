package report

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

// How much of a long list text shows. The other formats have it all.
const (
	shownRelated     = 4
	shownDiagnostics = 10
)

type textFormat struct {
	Style
	out     *bufio.Writer
	options Options
	// unexplained holds the rules yet to be seen: why and how to mend are said once, not at each finding.
	unexplained map[string]*rules.Rule
	unshown     int
}

func startText(out *bufio.Writer, options Options) format {
	t := &textFormat{Style: options.Style, out: out, options: options, unexplained: map[string]*rules.Rule{}}
	for _, rule := range options.Rules {
		t.unexplained[rule.ID] = rule
	}
	return t
}

func (t *textFormat) add(result *finding.Result) error {
	proved, suspected := sortFindings(result.Findings)
	t.findings(result, proved)
	if result.Deployment != nil {
		t.deployment(result.Deployment)
	}
	for _, token := range result.Tokens {
		t.card(token, result)
	}
	t.scores(result)
	t.findings(result, suspected)
	t.unjudged(result)
	t.diagnostics(result)
	for _, warning := range result.Warnings {
		fmt.Fprintf(t.out, "%s %s: %s\n\n", t.paint(yellow, "warning"), whereNoted(warning), Escape(warning.Message))
	}
	return nil
}

func (t *textFormat) findings(result *finding.Result, findings []finding.Finding) {
	for index := range findings {
		if findings[index].Severity >= t.options.MinSeverity {
			t.finding(result, &findings[index])
		} else {
			t.unshown++
		}
	}
}

func (t *textFormat) finding(result *finding.Result, f *finding.Finding) {
	color, title := levelInks[f.Severity], fmt.Sprintf("%s[%s]", f.Severity, f.Rule)
	if isSuspicion(*f) {
		color, title = purple, fmt.Sprintf("suspicion[%s]", Escape(f.Category))
	}
	fmt.Fprintln(t.out, t.paint(color, title), t.paint(bold, Escape(f.Message)))
	origin := where(f.Location)
	if name := scope(f.Location); name != "" {
		origin += " in " + Escape(name)
	}
	if f.Location.File != result.File {
		origin += ", from " + Escape(result.File)
	}
	if f.Confidence != finding.High && !isSuspicion(*f) {
		origin += t.paint(faint, fmt.Sprintf(" (%s confidence)", f.Confidence))
	}
	fmt.Fprintln(t.out, "  at", origin)

	related := f.Related[:min(len(f.Related), shownRelated)]
	lastLine := f.Location.Line + frameLines
	for _, place := range related {
		lastLine = max(lastLine, place.Line)
	}
	gutter := len(strconv.Itoa(lastLine))
	t.frame(t.out, f.Location, gutter, "^", color, Escape(f.Location.Message))
	file := f.Location.File
	for _, place := range related {
		switch {
		case len(place.Code) == 0:
			fmt.Fprintf(t.out, "  also %s: %s\n", where(place), Escape(place.Message))
		case place.File != file:
			fmt.Fprintln(t.out, "  also", where(place))
		}
		file, place.Code = place.File, place.Code[:min(len(place.Code), 1)]
		t.frame(t.out, place, gutter, "-", blue, Escape(place.Message))
	}
	if more := len(f.Related) - len(related); more > 0 {
		fmt.Fprintf(t.out, "  and %s\n", count(more, "more place"))
	}
	t.note("via", Escape(route(f)))
	if rule := t.unexplained[f.Rule]; rule != nil {
		delete(t.unexplained, f.Rule)
		t.note("why", rule.Why)
		t.note("fix", rule.Fix)
	}
	fmt.Fprintln(t.out)
}

func (t *textFormat) note(label, text string) {
	if text != "" {
		fmt.Fprintf(t.out, "  %s %s\n", t.paint(bold, label+":"), t.wrap(text, len(label)+4))
	}
}

func (t *textFormat) diagnostics(result *finding.Result) {
	switch result.Status {
	case finding.OK:
		if len(result.Diagnostics) == 0 {
			return
		}
		fmt.Fprintln(t.out, t.paint(blue, "note"), Escape(result.File))
	case finding.Partial:
		fmt.Fprintln(t.out, t.paint(yellow, "partial"), Escape(result.File)+": some code was not analysed")
	case finding.Failed:
		fmt.Fprintln(t.out, t.paint(red, "failed"), Escape(result.File)+": not scanned")
	}
	shown := result.Diagnostics[:min(len(result.Diagnostics), shownDiagnostics)]
	for _, d := range shown {
		place := ""
		if d.Line > 0 || d.File != result.File {
			place = whereNoted(d) + ": "
		}
		fmt.Fprintln(t.out, " ", place+Escape(d.Message))
	}
	if more := len(result.Diagnostics) - len(shown); more > 0 {
		fmt.Fprintf(t.out, "  and %d more\n", more)
	}
	fmt.Fprintln(t.out)
}

func (t *textFormat) end(summary *Summary) error {
	var total int
	var parts []string
	for level := finding.High; level >= finding.Info; level-- {
		if n := summary.Findings[level]; n > 0 {
			parts = append(parts, t.paint(levelInks[level], fmt.Sprint(n, " ", level)))
			total += n
		}
	}
	scanned := count(summary.Inputs-summary.Failed, "input")
	switch {
	case total > 0:
		fmt.Fprintf(t.out, "%s in %s: %s.\n", t.paint(bold, count(total, "finding")), scanned, strings.Join(parts, ", "))
	case summary.Complete():
		fmt.Fprintf(t.out, "%s in %s.\n", t.paint(green, "No findings"), scanned)
	}
	if summary.Suspicions > 0 {
		fmt.Fprintf(t.out, "%s from the model, which no rule proved.\n", t.paint(purple, count(summary.Suspicions, "suspicion")))
	}
	if !summary.Complete() {
		t.incomplete(summary, total)
	}
	if t.unshown > 0 {
		t.aside("%s below %s not shown: see --min-severity.", count(t.unshown, "finding"), t.options.MinSeverity)
	}
	for _, note := range omissions(summary, t.options) {
		t.aside("%s", note)
	}
	return nil
}

func (t *textFormat) incomplete(summary *Summary, findings int) {
	var gaps []string
	if summary.Failed > 0 {
		gaps = append(gaps, fmt.Sprintf("%d could not be scanned", summary.Failed))
	}
	if summary.Partial > 0 {
		gaps = append(gaps, fmt.Sprintf("%d only partly analysed", summary.Partial))
	}
	ending := "There may be more to find."
	if findings == 0 {
		ending = "This is not a clean result."
	}
	fmt.Fprintf(t.out, "%s of %s, %s. %s\n",
		t.paint(yellow, "Incomplete:"), count(summary.Inputs, "input"), strings.Join(gaps, " and "), ending)
}

func (t *textFormat) aside(format string, values ...any) {
	fmt.Fprintln(t.out, t.paint(faint, fmt.Sprintf(format, values...)))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// omissions says what a report leaves out by the user's choice.
func omissions(summary *Summary, options Options) (notes []string) {
	if summary.Accepted > 0 {
		notes = append(notes, count(summary.Accepted, "finding")+" accepted by comments or the baseline.")
	}
	if ran, skipped := len(options.Rules), len(options.Skipped); skipped > 0 {
		notes = append(notes, fmt.Sprintf("Only %d of the %d rules ran.", ran, ran+skipped))
	}
	if summary.LeftOut > 0 {
		notes = append(notes, count(summary.LeftOut, "file")+" of tests and scripts left out: see --with.")
	}
	return notes
}

func whereNoted(d finding.Diagnostic) string {
	return where(finding.Location{File: d.File, Line: d.Line, Column: d.Column})
}
