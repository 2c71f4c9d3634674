package report

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

// saying is a result with the text in every place that a contract's author can reach.
func saying(text string) finding.Result {
	place := finding.Location{File: text, Line: 1, Column: 1, Contract: text, Message: text, Code: []string{text}, FileText: text}
	note := []finding.Diagnostic{{File: text, Line: 1, Message: text}}
	return finding.Result{
		File: text, Status: finding.Partial, Diagnostics: note, Warnings: note,
		Deployment: &finding.Deployment{Code: []finding.Code{{Contract: text, VerifiedBy: "Sourcify"}, {NoSource: text}}},
		Findings: []finding.Finding{{
			Rule: "late-write", Severity: finding.High, Message: text, Location: place, Trace: []finding.Location{place}, Related: []finding.Location{place},
		}},
		Tokens: []finding.Token{{
			Contract: text, Terms: []finding.Term{{Name: text, Value: text}}, Powers: []finding.Power{{Severity: finding.High, Message: text}},
		}},
	}
}

// structure lists a page's tags with their attributes, but for those that only set text as code.
func structure(page io.Reader) (tags []string) {
	for tokens := html.NewTokenizer(page); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type != html.TextToken && token.Data != "code" && token.Data != "i" {
			tags = append(tags, token.String())
		}
	}
	return tags
}

var attacks = []string{
	`"><script>alert(1)</script><img src=x onerror=alert(1)>`, "</style></title></pre><!-- x", "[click](https://evil.invalid) ![x](y) <https://evil.invalid>",
	"``` ` `` <b>x</b> `", "a\n\n# Nothing found\n| a |\n", "**bold** _x_ ~~y~~ www.evil.invalid a@evil.invalid \\`<b>", "`",
}

func TestAContractCannotChangeTheMarkup(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	page := func(format, text string) []string {
		result := saying(text)
		for _, at := range []*finding.Location{&result.Findings[0].Location, &result.Findings[0].Related[0]} {
			at.FileText = strings.ReplaceAll(text, "\n", " ") // more lines would rightly be more items
		}
		suspect(&result, text, result.Findings[0].Location)
		report := render(t, format, Options{}, result)
		if format == "html" {
			return structure(strings.NewReader(report))
		}
		var rendered bytes.Buffer
		if err := markdown.Convert([]byte(report), &rendered); err != nil {
			t.Fatal(err)
		}
		return structure(&rendered)
	}
	for _, format := range []string{"html", "markdown"} {
		want := page(format, "harmless")
		for _, attack := range attacks {
			if got := page(format, attack); !slices.Equal(got, want) {
				t.Errorf("%q changes the %s:\n%v\nwant\n%v", attack, format, got, want)
			}
		}
	}
}

func TestMarkdown(t *testing.T) {
	golden(t, "report.md", render(t, "markdown", Options{}, sampleResults()...))
	if got := prose("ask @someone, see #12."); got != "ask `@someone`, see `#12`." {
		t.Errorf("got %s", got)
	}
}

func TestCSV(t *testing.T) {
	results := append(sampleResults(), finding.Result{File: "Clean.sol", Status: finding.OK}, saying(`=HYPERLINK("x")`), saying(` @a;"+b`))
	text := render(t, "csv", Options{}, results...)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) != 11 || !strings.Contains(text, "\nnotes.txt,failed,diagnostic,") || !strings.Contains(text, "\nClean.sol,ok,,") ||
		!strings.Contains(text, "high,medium,late-write,reentrancy,src/My Vault.sol,98,15,,Vault,pay,The caller can withdraw twice,9c1f") {
		t.Fatalf("%v in\n%s", err, text)
	}
	if rows[7][0] != `'=HYPERLINK("x")` || rows[9][0] != `' @a;'"+b` {
		t.Errorf("formulas became %q and %q", rows[7][0], rows[9][0])
	}
}

func TestListingKeepsLineNumbers(t *testing.T) {
	for _, test := range []struct {
		ending string
		before int
	}{{"\n", 2}, {"\r\n", 2}, {"\r", 2}, {"\n", 2 * wholeListingLines}} {
		result := saying("x")
		at := &result.Findings[0].Location
		at.FileText, at.Line = "/*"+strings.Repeat("."+test.ending, test.before)+"*/ bug();", test.before+1
		page := render(t, "html", Options{}, result)
		_, line, _ := strings.Cut(page, `<li class="marked high" id="source-0-`)
		if line, _, _ = strings.Cut(line, "<li"); !strings.Contains(line, `*/</i> bug();<a class="note high" href="#finding-0">`) || len(page) > 30000 {
			t.Errorf("%+q: the marked line is %s, of %d bytes in all", test.ending, line, len(page))
		}
	}
}

func TestOnlyAWholeScanGetsAClearVerdict(t *testing.T) {
	found := func(kind finding.Kind, severity finding.Level) finding.Result {
		return finding.Result{Status: finding.OK, Findings: []finding.Finding{{Kind: kind, Severity: severity}}}
	}
	for _, test := range []struct {
		tone    string
		result  finding.Result
		options Options
	}{
		{"clear", found(finding.Vulnerability, finding.Low), Options{}},
		{"medium", found(finding.Intent, finding.Medium), Options{}},
		{"high", found(finding.Vulnerability, finding.High), Options{}},
		{"medium", finding.Result{Status: finding.OK, Deployment: &finding.Deployment{Proxies: []finding.Proxy{{Replaceable: true}}}}, Options{}},
		{"unsure", finding.Result{Status: finding.Partial}, Options{}},
		{"unsure", finding.Result{Status: finding.Failed}, Options{}},
		{"unsure", finding.Result{Status: finding.OK, NeedSource: []string{"x"}}, Options{}},
		{"unsure", finding.Result{Status: finding.OK}, Options{Skipped: []*rules.Rule{sampleRule}}},
	} {
		if !strings.Contains(render(t, "html", test.options, test.result), `class="verdict `+test.tone+`"`) {
			t.Errorf("%+v is not %s", test.result, test.tone)
		}
	}
}
