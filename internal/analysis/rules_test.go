package analysis_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

func parse(path, text string) *project.File {
	tree := syntax.Parse(&source.File{Path: path, Text: text})
	return &project.File{Tree: tree, Imports: make([]*project.File, len(tree.Imports)), Reported: true}
}

// program parses a text, and what it imports from a folder as dependencies.
func program(t *testing.T, folder, text string) []*project.File {
	t.Helper()
	files := []*project.File{parse("test.sol", text)}
	for i, directive := range files[0].Tree.Imports {
		imported, err := os.ReadFile(filepath.Join(folder, directive.Path))
		if err != nil {
			t.Fatal(err)
		}
		dependency := parse(directive.Path, string(imported))
		dependency.Reported, files[0].Imports[i], files = false, dependency, append(files, dependency)
	}
	return files
}

func scanWhole(t *testing.T, folder, text string, selected ...*rules.Rule) finding.Result {
	t.Helper()
	result := analysis.Run(program(t, folder, text), selected, 1)[0]
	if result.Status != finding.OK {
		t.Fatalf("status %s: %+v", result.Status, result.Diagnostics)
	}
	return result
}

func TestEachRuleReportsItsBadExampleAndNotItsGoodOne(t *testing.T) {
	for _, rule := range analysis.Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			if rule.Title == "" || rule.Why == "" || rule.Fix == "" || rule.Good == "" {
				t.Error("the rule is not fully described")
			}
			if len(scanWhole(t, "", rule.Bad, rule).Findings) == 0 {
				t.Error("the bad example is not reported")
			}
			for _, found := range scanWhole(t, "", rule.Good, rule).Findings {
				t.Errorf("the good example is reported at line %d: %s", found.Location.Line, found.Message)
			}
		})
	}
}

// A fixture is testdata/RULE.sol or testdata/RULE.anything.sol. Each line that the rule must report ends in
//
//	// want [severity] ["part of the message"]
//
// and any other finding fails the test.
func TestFixtures(t *testing.T) {
	paths, err := filepath.Glob("../rules/*/testdata/*.sol")
	if err != nil {
		t.Fatal(err)
	}
	all := analysis.Rules()
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			id, _, _ := strings.Cut(filepath.Base(path), ".")
			i := slices.IndexFunc(all, func(rule *rules.Rule) bool { return rule.ID == id })
			text, err := os.ReadFile(path)
			if i < 0 || err != nil {
				t.Fatalf("no rule %s, or no fixture: %v", id, err)
			}
			checkWants(t, filepath.Dir(path), string(text), all[i])
		})
	}
}

func checkWants(t *testing.T, folder, text string, rule *rules.Rule) {
	t.Helper()
	findings := scanWhole(t, folder, text, rule).Findings
	for i, line := range strings.Split(text, "\n") {
		_, want, wanted := strings.Cut(line, "// want")
		severity, phrase, _ := strings.Cut(want, `"`)
		severity, phrase = strings.TrimSpace(severity), strings.TrimSuffix(strings.TrimSpace(phrase), `"`)
		met := false
		for _, found := range findings {
			switch {
			case found.Location.Line != i+1:
			case found.Severity > rule.Severity:
				t.Errorf("line %d: %s is graver than the rule says it can be", i+1, found.Severity)
			case wanted && (severity == "" || severity == found.Severity.String()) && strings.Contains(found.Message, phrase):
				met = true
			default:
				t.Errorf("line %d: unwanted %s finding: %s", i+1, found.Severity, found.Message)
			}
		}
		if wanted && !met {
			t.Errorf("line %d: nothing matches: %s", i+1, strings.TrimSpace(line))
		}
	}
}
