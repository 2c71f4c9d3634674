package report

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
)

// markdownFormat is for a pull request or a job's summary. It keeps the body back, as the verdict comes first.
type markdownFormat struct {
	out       *bufio.Writer
	options   Options
	body      bytes.Buffer
	verdict   verdict
	explained map[string]bool
}

func startMarkdown(out *bufio.Writer, options Options) format {
	return &markdownFormat{out: out, options: options, explained: map[string]bool{}}
}

func (m *markdownFormat) add(result *finding.Result) error {
	m.verdict.add(result)
	if isBlank(result) {
		return nil
	}
	fmt.Fprintf(&m.body, "\n### %s\n", codeSpan(result.File))
	m.list(gapRemarks(result))
	if d := result.Deployment; d != nil {
		fmt.Fprintf(&m.body, "\nOn %s, at block %d:\n", prose(d.Chain), d.Block)
		m.list(deploymentRemarks(d))
	}
	for _, token := range result.Tokens {
		fmt.Fprintf(&m.body, "\n#### Token %s\n", codeSpan(token.Contract))
		var remarks []remark
		for _, power := range token.Powers {
			remarks = append(remarks, remark{label: power.Severity.String(), text: power.Message})
		}
		remarks = append(remarks, cardRemarks(token, result, m.options)...)
		if len(token.Terms) > 0 {
			remarks = append(remarks, remark{label: "terms", text: termsLine(token)})
		}
		m.list(remarks)
	}
	proved, suspected := sortFindings(result.Findings)
	for _, f := range proved {
		m.finding(&f)
	}
	m.scores(result)
	m.suspicions(suspected)
	return nil
}

func (m *markdownFormat) scores(result *finding.Result) {
	likely, _ := scoresOf(result)
	if len(likely) == 0 {
		return
	}
	fmt.Fprintf(&m.body, "\n#### The model's scores\n\n%s.\n\n", scoresAre(likely))
	for _, s := range likely {
		fmt.Fprintf(&m.body, "- **%s** %s\n", percent(s.value), prose(strings.TrimSuffix(s.label+": "+s.pointers(result.File), ": ")))
	}
}

func (m *markdownFormat) suspicions(suspected []finding.Finding) {
	if len(suspected) > 0 {
		fmt.Fprintf(&m.body, "\n#### Suspicions\n\n%s\n\n", suspicionsAre)
	}
	for _, f := range suspected {
		fmt.Fprintf(&m.body, "- At %s: %s\n", codeSpan(where(f.Location)), prose(f.Message))
	}
}

func (m *markdownFormat) list(remarks []remark) {
	if len(remarks) > 0 {
		m.body.WriteByte('\n')
	}
	for _, r := range remarks {
		fmt.Fprintf(&m.body, "- **%s** %s\n", r.label, prose(r.text))
	}
}

func (m *markdownFormat) finding(f *finding.Finding) {
	fmt.Fprintf(&m.body, "\n#### %s: %s\n\n[%s](%s) at %s", f.Severity, prose(f.Message), f.Rule, ruleURL(f.Rule), codeSpan(where(f.Location)))
	if name := scope(f.Location); name != "" {
		fmt.Fprint(&m.body, " in ", codeSpan(name))
	}
	fmt.Fprintf(&m.body, ", %s confidence\n", f.Confidence)
	if len(f.Location.Code) > 0 {
		var frame strings.Builder
		Style{}.frame(&frame, f.Location, len(fmt.Sprint(f.Location.Line+frameLines)), "^", red, "")
		fence := fenceFor(frame.String(), "```")
		fmt.Fprintf(&m.body, "\n%stext\n%s%s\n", fence, frame.String(), fence)
	}
	var remarks []remark
	for _, place := range f.Related[:min(len(f.Related), shownRelated)] {
		remarks = append(remarks, remark{label: "also", text: where(place) + ": " + place.Message})
	}
	if via := route(f); via != "" {
		remarks = append(remarks, remark{label: "via", text: via})
	}
	m.list(remarks)
	if rule := m.options.rule(f.Rule); !m.explained[f.Rule] && rule.Why != "" {
		m.explained[f.Rule] = true
		fmt.Fprintf(&m.body, "\n<details><summary>Why it matters, and how to mend it</summary>\n\n%s\n\n%s\n\n</details>\n", rule.Why, rule.Fix)
	}
}

func (m *markdownFormat) end(summary *Summary) error {
	_, headline, meaning := m.verdict.words(summary, m.options)
	fmt.Fprintf(m.out, "## assay: %s\n\n%s\n\n", headline, meaning)
	fmt.Fprintf(m.out, "| high | medium | low | info | suspicions | inputs | partly analysed | not scanned |\n|%s\n| %d | %d | %d | %d | %d | %d | %d | %d |\n",
		strings.Repeat(" ---: |", 8), summary.Findings[finding.High], summary.Findings[finding.Medium], summary.Findings[finding.Low],
		summary.Findings[finding.Info], summary.Suspicions, summary.Inputs, summary.Partial, summary.Failed)
	if notes := omissions(summary, m.options); notes != nil {
		fmt.Fprintf(m.out, "\n%s\n", strings.Join(notes, " "))
	}
	_, err := m.body.WriteTo(m.out)
	return err
}

// prose makes hostile text plain Markdown. GitHub finds links, mentions and issue numbers even in
// escaped text, so a word that could be more than a word becomes code.
func prose(text string) string {
	words := strings.Fields(Escape(text))
	for index, word := range words {
		core := strings.TrimRight(word, ".,;:")
		if strings.ContainsAny(core, "\\`*_~[]<>&|!#@$:/") || strings.Contains(strings.ToLower(core), "www.") {
			words[index] = codeSpan(core) + word[len(core):]
		}
	}
	return strings.Join(words, " ")
}

func codeSpan(text string) string {
	if text = Escape(text); text == "" {
		return ""
	}
	fence := fenceFor(text, "`")
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor returns a run of backticks that is longer than any in the text.
func fenceFor(text, least string) string {
	longest, run := len(least)-1, 0
	for index := range len(text) {
		if run++; text[index] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

func ruleURL(id string) string { return homePage + "/blob/main/docs/rules/" + id + ".md" }
