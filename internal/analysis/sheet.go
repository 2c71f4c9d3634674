package analysis

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/source"
)

// sheet gathers outcomes into one result for each reported file.
type sheet struct {
	order []*source.File
	index map[*source.File]int
}

func newSheet(files []*project.File) *sheet {
	s := &sheet{index: map[*source.File]int{}}
	for _, file := range files {
		if file.Reported {
			s.index[file.Tree.Source], s.order = len(s.order), append(s.order, file.Tree.Source)
		}
	}
	return s
}

// anchor moves a report out of a dependency, to the reported code that leads there, and says whether to keep it.
// A power that a token only inherits is still the token's, so it moves to the contract's name.
func (s *sheet) anchor(report *rules.Report, rule *rules.Rule, contract *facts.Contract) bool {
	site := report.At
	for ; site.Frame != nil; site = site.Frame.Caller {
		if _, reported := s.index[site.Frame.File]; reported || site.Frame.File == nil {
			break
		}
	}
	if site.Frame == nil && rule.Kind == finding.Intent && contract != nil {
		site = contract.Site
	}
	if site != report.At {
		report.Related = slices.Insert(slices.Clone(report.Related), 0, rules.Note{At: report.At, Message: "it happens here"})
		report.At = site
	}
	return site.Frame != nil
}

func (s *sheet) failAll(err error) []finding.Result {
	results := make([]finding.Result, len(s.order))
	for i, file := range s.order {
		results[i] = finding.Result{File: file.Path, Status: finding.Failed, Findings: []finding.Finding{}, Diagnostics: []finding.Diagnostic{
			{File: file.Path, Message: err.Error()},
		}}
	}
	return results
}

// results takes the units of the reported files, in order; there are none for bytecode.
func (s *sheet) results(units []*sema.Unit, outcomes []outcome) []finding.Result {
	results, found := make([]finding.Result, len(s.order)), make([][]placed, len(s.order))
	for i, unit := range units {
		results[i].Diagnostics = troubles(unit)
	}
	for _, out := range outcomes {
		home := &results[s.index[out.home]]
		for _, diagnostic := range out.diagnostics {
			if !slices.ContainsFunc(home.Diagnostics, func(known finding.Diagnostic) bool { return known.Message == diagnostic.Message }) {
				home.Diagnostics = append(home.Diagnostics, diagnostic)
			}
		}
		if out.token != nil {
			home.Tokens = append(home.Tokens, *out.token)
		}
		for _, p := range out.found {
			i := s.index[cmp.Or(p.spot.File, out.home)]
			found[i] = append(found[i], p)
		}
	}
	for i := range results {
		result := &results[i]
		result.File, result.Status, result.Findings = s.order[i].Path, finding.OK, distinct(found[i])
		if len(result.Diagnostics) == 0 {
			result.Diagnostics = []finding.Diagnostic{}
			continue
		}
		result.Status = finding.Partial
		for t := range result.Tokens {
			result.Tokens[t].Incomplete = true
		}
	}
	return results
}

// troubles lists what was not understood in a file. An import that was not found counts only where some name is missing too.
func troubles(unit *sema.Unit) (diagnostics []finding.Diagnostic) {
	const mostProblems = 20
	tree, problems := unit.File.Tree, unit.Problems()
	for _, err := range tree.Errors {
		diagnostics = append(diagnostics, diagnosticIn(unit.Source, err.Offset, "syntax error: "+err.Message))
	}
	for i, directive := range tree.Imports {
		if len(problems) > 0 && unit.File.Imports[i] == nil {
			diagnostics = append(diagnostics, diagnosticIn(unit.Source, directive.Start, fmt.Sprintf("import %q was not found", directive.Path)))
		}
	}
	for _, problem := range problems[:min(len(problems), mostProblems)] {
		diagnostics = append(diagnostics, diagnosticIn(unit.Source, problem.Offset, problem.Message))
	}
	return diagnostics
}

// distinct sorts a file's findings, reports once those that several contracts share, and fingerprints them.
func distinct(found []placed) []finding.Finding {
	slices.SortStableFunc(found, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.spot.Start, b.spot.Start), cmp.Compare(a.spot.End, b.spot.End), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Confidence, a.Confidence))
	})
	found = slices.CompactFunc(found, func(a, b placed) bool { return a.spot == b.spot && a.Rule == b.Rule })
	findings, seen := make([]finding.Finding, len(found)), map[string]int{}
	for i, p := range found {
		code := p.Location.Selector
		if p.spot.File != nil {
			code = strings.Join(strings.Fields(p.spot.File.Slice(p.spot.Span)), "")
		}
		identity := strings.Join([]string{p.Rule, p.Location.Contract, p.Location.Function, code}, "\x00")
		digest := sha256.Sum256(fmt.Append(nil, identity, seen[identity]))
		seen[identity]++
		findings[i] = p.Finding
		findings[i].Fingerprint = hex.EncodeToString(digest[:8])
	}
	return findings
}
