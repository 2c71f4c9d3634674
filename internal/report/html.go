package report

import (
	"bufio"
	"bytes"
	_ "embed" // the style sheet
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
)

// StyleSheet is that of the HTML report. The server's page shows the report's main element with it.
//
//go:embed report.css
var StyleSheet string

// The policy forbids scripts and every request, in case any text ever got through as markup.
const htmlHead = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>assay: %s</title>
<style>
%s</style>
</head>
<body>
<header class="masthead"><span class="brand">assay</span><span>Scan report · %s</span></header>
<main class="report">
`

// markup is text that is already HTML.
type markup string

// emit is Fprintf that escapes every string but markup.
func emit(out io.Writer, format string, values ...any) {
	for index, value := range values {
		switch value.(type) {
		case markup, int, uint64:
		default:
			values[index] = html.EscapeString(Escape(fmt.Sprint(value)))
		}
	}
	fmt.Fprintf(out, format, values...)
}

// htmlFormat writes one file with no script. It keeps the body back, as the verdict comes first.
type htmlFormat struct {
	out      *bufio.Writer
	options  Options
	body     bytes.Buffer
	verdict  verdict
	findings int // so far, which numbers their anchors
	files    int
	results  int
	// lone is the first result if it has only scores to show. They are shown only if no other result follows.
	lone *finding.Result
}

func startHTML(out *bufio.Writer, options Options) format {
	return &htmlFormat{out: out, options: options}
}

func (h *htmlFormat) put(format string, values ...any) { emit(&h.body, format, values...) }

func (h *htmlFormat) add(result *finding.Result) error {
	h.verdict.add(result)
	if !isBlank(result) {
		h.result(result)
	} else if h.results == 0 && len(result.Scores) > 0 {
		h.lone = result
	}
	h.results++
	return nil
}

func (h *htmlFormat) result(result *finding.Result) {
	proved, suspected := sortFindings(result.Findings)
	sources := h.listings(slices.Concat(proved, suspected), result)
	h.put(`<section class="result"><h2>%s</h2>`, result.File)
	if gaps := gapRemarks(result); gaps != nil {
		h.put(`<section class="panel gaps"><ul class="remarks">`)
		h.remarks(gaps)
		h.put(`</ul></section>`)
	}
	for _, token := range result.Tokens {
		h.card(token, result, proved)
	}
	if d := result.Deployment; d != nil {
		h.put(`<section class="panel"><h3>At this address <small>on %s, at block %d</small></h3><ul class="remarks">`, d.Chain, d.Block)
		h.remarks(deploymentRemarks(d))
		h.put(`</ul></section>`)
	}
	if len(result.Findings) > 0 {
		h.scores(result, sources)
	}
	h.put(`<div class="evidence"><div class="findings">`)
	if len(result.Findings) == 0 { // there is room beside the source
		h.scores(result, sources)
	}
	if len(proved) > 0 {
		h.put(`<h3>%s</h3>`, count(len(proved), "finding"))
	}
	for index := range proved {
		h.finding(&proved[index], sources)
	}
	if len(suspected) > 0 {
		h.put(`<div class="suspected"><h3>%s</h3><p class="aside">%s</p></div>`, count(len(suspected), "suspicion"), suspicionsAre)
	}
	for index := range suspected {
		h.finding(&suspected[index], sources)
	}
	h.put(`</div>`)
	sources.write(&h.body)
	h.put("</div></section>\n")
}

// toneOf is the class that colours a finding.
func toneOf(f *finding.Finding) string {
	if isSuspicion(*f) {
		return "model"
	}
	return f.Severity.String()
}

var inkTones = map[ink]string{yellow: "medium", green: "clear", blue: "info", bold: "info", purple: "model"}

func (h *htmlFormat) remarks(remarks []remark) {
	for _, r := range remarks {
		h.put(`<li><span class="badge %s">%s</span><span>%s</span></li>`, inkTones[r.color], r.label, r.text)
	}
}

// categoryNames says each category in plain words: an intent in those of someone who holds the token.
var categoryNames = map[string]string{
	"blacklist": "Block holders", "cooldown": "Force waits", "disable_trading": "Stop trading", "external_hook": "Outside control",
	"fee": "Change the tax", "hidden_owner": "Hidden owner", "honeypot": "Trap buyers", "max_sell": "Limit selling",
	"max_tx": "Change limits", "mint": "Make new tokens", "rebase": "Rescale balances", "reclaimable_ownership": "Regain ownership",
	"reflect": "Share out fees", "reward": "Pay dividends", "seize": "Take tokens", "self_destruct": "Destroy the token",
	"upgradeable": "Replace the code", "whitelist": "Favour insiders",
	"access_control": "Weak access control", "arithmetic": "Faulty arithmetic", "bad_randomness": "Guessable randomness",
	"dos": "Denial of service", "front_running": "Front running", "reentrancy": "Reentrancy",
	"time_manipulation": "Reliance on time", "unchecked_calls": "Unchecked calls",
}

func categoryName(category string) string {
	if name, known := categoryNames[category]; known {
		return name
	}
	return strings.ReplaceAll(category, "_", " ")
}

func (h *htmlFormat) card(token finding.Token, result *finding.Result, findings []finding.Finding) {
	h.put(`<section class="panel card"><h3>Token %s <small>What can be done to its holders</small></h3><ul class="remarks">`, token.Contract)
	for _, power := range token.Powers {
		h.put(`<li><span class="badge %s">%[1]s</span><span><b>%s</b> %s`, power.Severity, categoryName(power.Category), power.Message)
		if index := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Message == power.Message }); index >= 0 {
			h.put(` <a href="#finding-%d">Evidence</a>`, h.findings+index)
		}
		h.put(`</span></li>`)
	}
	remarks := cardRemarks(token, result, h.options)
	h.remarks(remarks)
	h.put(`</ul>`)
	if len(token.Terms) > 0 {
		h.put(`<dl class="terms">`)
		for _, term := range token.Terms {
			h.put(`<div><dt>%s</dt><dd>%s</dd></div>`, term.Name, term.Value)
		}
		h.put(`</dl>`)
	}
	if !slices.ContainsFunc(remarks, func(r remark) bool { return r.color == yellow }) {
		h.notFound(token, result)
	}
	h.put(`</section>`)
}

// notFound lists the powers for which every rule ran and none found anything.
func (h *htmlFormat) notFound(token finding.Token, result *finding.Result) {
	settled := map[string]bool{}
	for _, power := range token.Powers {
		settled[power.Category] = true
	}
	for _, f := range result.Findings {
		settled[f.Category] = settled[f.Category] || isSuspicion(f)
	}
	for _, id := range result.NeedSource {
		settled[h.options.rule(id).Category] = true
	}
	var names []string
	for _, rule := range ofKind(h.options.Rules, finding.Intent) {
		if !settled[rule.Category] {
			settled[rule.Category], names = true, append(names, strings.ToLower(categoryName(rule.Category)))
		}
	}
	if names != nil {
		h.put(`<p class="absent"><b>Looked for and not found:</b> %s.</p>`, strings.Join(names, ", "))
	}
}

func (h *htmlFormat) finding(f *finding.Finding, sources listings) {
	about := fmt.Sprintf("%s · %s confidence", f.Rule, f.Confidence)
	if isSuspicion(*f) {
		about = f.Category + " · not proved"
	}
	h.put(`<article class="finding %s" id="finding-%d" tabindex="-1"><p class="about"><span class="badge %[1]s">%[1]s</span><span>%[3]s</span></p><h4>%s</h4><p>`,
		toneOf(f), h.findings, about, f.Message)
	h.findings++
	h.place(f.Location, sources)
	if name := scope(f.Location); name != "" {
		h.put(` in <code>%s</code>`, name)
	}
	h.put(`</p>`)
	if code := f.Location.Code; len(code) > 0 {
		line := strings.TrimLeft(code[0], " \t")
		column := f.Location.Column - 1 - (len(code[0]) - len(line))
		before, marked, after := excerpt(line, column, column)
		h.put(`<pre>%s%s%s</pre>`, before, marked, after)
	}
	if len(f.Related)+len(f.Trace) > 0 {
		h.put(`<ul>`)
		for _, place := range f.Related {
			h.put(`<li>`)
			h.place(place, sources)
			h.put(` %s</li>`, place.Message)
		}
		if via := route(f); via != "" {
			h.put(`<li>Reached by %s</li>`, via)
		}
		h.put(`</ul>`)
	}
	if rule := h.options.rule(f.Rule); rule.Why != "" {
		h.put(`<details><summary>Why it matters, and how to mend it</summary><p>%s</p><p>%s</p></details>`, withCode(rule.Why), withCode(rule.Fix))
	}
	h.put("</article>\n")
}

func (h *htmlFormat) place(at finding.Location, sources listings) {
	if source := sources.of(at); source != nil {
		name := ""
		if len(sources) > 1 {
			name = at.File[strings.LastIndexByte(at.File, '/')+1:] + ", "
		}
		h.put(`<a class="jump" href="#source-%d-%d">%sline %[2]d</a>`, source.number, at.Line, name)
	} else {
		h.put(`<code>%s</code>`, where(at))
	}
}

// withCode renders a rule's own prose, in which backticks enclose code.
func withCode(prose string) markup {
	var out strings.Builder
	for index, part := range strings.Split(strings.Join(strings.Fields(prose), " "), "`") {
		emit(&out, [...]string{"%s", "<code>%s</code>"}[index%2], part)
	}
	return markup(out.String())
}

func (h *htmlFormat) end(summary *Summary) error {
	if h.lone != nil && summary.Inputs == 1 {
		h.result(h.lone)
	}
	tone, headline, meaning := h.verdict.words(summary, h.options)
	emit(h.out, htmlHead, headline, markup(StyleSheet), h.options.Version)
	emit(h.out, `<section class="verdict %s"><div><h1 tabindex="-1">%s</h1><p>%s</p>`, tone, headline, meaning)
	notes := omissions(summary, h.options)
	if summary.Inputs > 1 {
		notes = slices.Insert(notes, 0, fmt.Sprintf("%d of %d inputs wholly analysed.", summary.Inputs-summary.Partial-summary.Failed, summary.Inputs))
	}
	if notes != nil {
		emit(h.out, `<p class="aside">%s</p>`, strings.Join(notes, " "))
	}
	emit(h.out, `</div><ul class="tally">`)
	for level := finding.High; level >= finding.Info; level-- {
		if n := summary.Findings[level]; n > 0 {
			emit(h.out, `<li class="%s"><b>%d</b> %[1]s</li>`, level, n)
		}
	}
	if summary.Suspicions > 0 {
		emit(h.out, `<li class="model"><b>%d</b> suspected</li>`, summary.Suspicions)
	}
	emit(h.out, "</ul></section>\n")
	h.put("</main>\n</body>\n</html>\n")
	_, err := h.body.WriteTo(h.out)
	return err
}
