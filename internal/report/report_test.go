package report

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var sampleRule = &rules.Rule{
	ID: "late-write", Title: "State is written after a call", Kind: finding.Vulnerability, Category: rules.Reentrancy,
	Severity: finding.High, SWC: []int{107}, CWE: []int{841},
	Why: "The receiver runs before the balance is lowered, so it can call back and withdraw the same balance again, until nothing is left.",
	Fix: "Write first, then call.", Bad: "contract Bad {\n}\n", Good: "contract Good {\n}\n",
}

func sampleResults() []finding.Result {
	pc := 418
	lateWrite := finding.Finding{
		Rule: "late-write", Kind: finding.Vulnerability, Category: rules.Reentrancy, Source: finding.FromRule,
		Severity: finding.High, Confidence: finding.Medium, Fingerprint: "9c1f", Message: "The caller can withdraw twice",
		Location: finding.Location{
			File: "src/My Vault.sol", Line: 98, Column: 15, EndLine: 98, EndColumn: 24, Contract: "Vault", Function: "pay",
			Code: []string{"\t\t/* 支払う */\t  to.call(); // pay", "not part of it"},
		},
		Trace: []finding.Location{{File: "src/My Vault.sol", Line: 12, Contract: "Vault", Function: "withdraw"}},
		Related: []finding.Location{
			{File: "src/Base.sol", Line: 101, Column: 3, EndLine: 102, Message: "lowered here", Code: []string{"  credit[to] =", "    0;"}},
		},
	}
	inCode, minor := lateWrite, lateWrite
	inCode.Severity, inCode.Confidence, inCode.Trace, inCode.Related = finding.Medium, finding.High, nil, nil
	inCode.Location = finding.Location{File: "/abs/code.hex", PC: &pc, Selector: "0x3ccfd60b", Function: "withdraw()"}
	minor.Severity = finding.Info
	return []finding.Result{
		{File: "src/My Vault.sol", Status: finding.OK, Findings: []finding.Finding{minor, lateWrite}, Tokens: []finding.Token{
			{
				Contract: "Coin", File: "src/My Vault.sol", Line: 3, Terms: []finding.Term{{Name: "sell tax", Value: "5%"}},
				Powers: []finding.Power{{Category: "fee", Severity: finding.High, Message: strings.Repeat("The owner can raise the fee. ", 4)}},
			},
			{Contract: "Plain", File: "src/My Vault.sol", Line: 40},
		}},
		{File: "/abs/code.hex", Status: finding.OK, Findings: []finding.Finding{inCode}},
		{
			File: "src/Half.sol", Status: finding.Partial, Tokens: []finding.Token{{Contract: "Half", File: "src/Half.sol", Incomplete: true}},
			Diagnostics: []finding.Diagnostic{{File: "src/Half.sol", Line: 7, Column: 2, Message: "expected ;"}},
		},
		{File: "notes.txt", Status: finding.Failed, Diagnostics: []finding.Diagnostic{{File: "notes.txt", Message: "not Solidity"}}},
	}
}

func render(t *testing.T, format string, options Options, results ...finding.Result) string {
	t.Helper()
	var out bytes.Buffer
	options.Version, options.Rules = "v1", []*rules.Rule{sampleRule}
	writer, err := NewWriter(&out, format, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		if err := writer.Add(result); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile("testdata/"+name, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile("testdata/" + name); err != nil || got != string(want) {
		t.Errorf("differs from testdata/%s (%v); if it is right, run with -update:\n%s", name, err, got)
	}
}

func TestText(t *testing.T) {
	golden(t, "report.txt", render(t, "text", Options{MinSeverity: finding.Low, LeftOut: 2}, sampleResults()...))
	golden(t, "rule.txt", RuleList([]*rules.Rule{sampleRule}, Style{})+"\n"+RuleText(sampleRule, Style{Width: 60}))
}

func TestOnlyAWholeScanLooksClean(t *testing.T) {
	for status, clean := range map[finding.Status]bool{finding.OK: true, finding.Partial: false, finding.Failed: false} {
		text := render(t, "text", Options{}, finding.Result{Status: finding.OK}, finding.Result{Status: status})
		if strings.Contains(text, "No findings") != clean || strings.Contains(text, "Incomplete") == clean {
			t.Errorf("%s:\n%s", status, text)
		}
	}
	some := Options{Skipped: []*rules.Rule{{Kind: finding.Intent}}}
	text := render(t, "text", some, finding.Result{Status: finding.OK, Tokens: []finding.Token{{Contract: "T"}}})
	if strings.Contains(text, "No power") || !strings.Contains(text, "Only 1 of the 2 rules ran") {
		t.Errorf("with an intent rule skipped:\n%s", text)
	}
}

func TestLongLineIsCutAroundThePlace(t *testing.T) {
	var out strings.Builder
	line := strings.Repeat("a ", 500) + "BUG" + strings.Repeat(" b", 500)
	Style{}.frame(&out, finding.Location{Line: 1, Column: 1001, EndLine: 1, EndColumn: 1004, Code: []string{line}}, 1, "^", red, "")
	code, marks, _ := strings.Cut(out.String(), "\n")
	before := func(text, part string) int { return cells(strings.Split(text, part)[0]) }
	if len(code) > 200 || before(code, "BUG") != before(marks, "^^^") {
		t.Errorf("got\n%s", out.String())
	}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = "a\x1b[2J\x07\r\nNo findings\u009b\u202e\u2066\u200b\u2028\x7f\U000E0041"
	place := finding.Location{File: hostile, Line: 1, Column: 1, Contract: hostile, Message: hostile, Code: []string{hostile + "\xff"}, FileText: hostile + "\xff"}
	result := finding.Result{
		File: hostile + "2", Status: finding.Partial, Diagnostics: []finding.Diagnostic{{File: hostile, Message: hostile}},
		Findings: []finding.Finding{{
			Severity: finding.High, Confidence: finding.Low, Message: hostile, Location: place,
			Trace: []finding.Location{place}, Related: []finding.Location{place, {File: hostile, Message: hostile}},
		}},
		Tokens: []finding.Token{{
			Contract: hostile, File: hostile, Terms: []finding.Term{{Name: hostile, Value: hostile}},
			Powers: []finding.Power{{Severity: finding.Low, Message: hostile}},
		}},
	}
	suspect(&result, hostile, place)
	for _, format := range Formats() {
		text := render(t, format, Options{}, result)
		if !utf8.ValidString(text) || strings.Contains(text, "\nNo findings") || strings.ContainsAny(text, "\x1b\x07\r\u009b\u202e\u2066\u200b\u2028\x7f\U000E0041") {
			t.Errorf("%s lets hostile text through:\n%q", format, text)
		}
	}
	var back finding.Result
	if err := json.Unmarshal([]byte(render(t, "jsonl", Options{}, result)), &back); err != nil || back.Findings[0].Message != hostile {
		t.Errorf("escaping changed the value: %+v, %v", back, err)
	}
}

func TestJSONHoldsTheLinesOfJSONL(t *testing.T) {
	var whole struct {
		Results []any
		Summary Summary
	}
	if err := json.Unmarshal([]byte(render(t, "json", Options{MinSeverity: finding.High}, sampleResults()...)), &whole); err != nil {
		t.Fatal(err)
	}
	var lines []any
	for line := range strings.Lines(render(t, "jsonl", Options{}, sampleResults()...)) {
		lines = append(lines, nil)
		if err := json.Unmarshal([]byte(line), &lines[len(lines)-1]); err != nil {
			t.Fatal(err)
		}
	}
	want := Summary{Inputs: 4, Partial: 1, Failed: 1, Findings: map[finding.Level]int{finding.High: 1, finding.Medium: 1, finding.Low: 0, finding.Info: 1}}
	if len(lines) != 4 || !reflect.DeepEqual(lines, whole.Results) || !reflect.DeepEqual(whole.Summary, want) {
		t.Errorf("jsonl %v\njson %+v", lines, whole)
	}
}

func TestSARIF(t *testing.T) {
	parse := func(results ...finding.Result) *sarif.Run {
		log, err := sarif.FromString(render(t, "sarif", Options{}, results...))
		if err == nil {
			err = log.Validate()
		}
		if err != nil {
			t.Fatal(err)
		}
		return log.Runs[0]
	}
	if run := parse(finding.Result{Status: finding.OK}); !*run.Invocations[0].ExecutionSuccessful || len(run.Results) != 0 {
		t.Errorf("a clean scan: %+v", run)
	}
	run := parse(sampleResults()...)
	if invocation := run.Invocations[0]; *invocation.ExecutionSuccessful || len(invocation.ToolExecutionNotifications) != 2 {
		t.Errorf("an incomplete scan: %+v", invocation)
	}
	high, inCode := run.Results[1], run.Results[2].Locations[0].PhysicalLocation
	if uri := *high.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "src/My%20Vault.sol" || high.Level != "error" {
		t.Errorf("got %s at %s", high.Level, uri)
	}
	if len(high.CodeFlows[0].ThreadFlows[0].Locations) != 2 || len(high.RelatedLocations) != 1 {
		t.Errorf("evidence is missing from %+v", high)
	}
	if *inCode.ArtifactLocation.URI != "file:///abs/code.hex" || inCode.Region.ByteOffset != 418 {
		t.Errorf("a place in bytecode is %+v", inCode)
	}
}
