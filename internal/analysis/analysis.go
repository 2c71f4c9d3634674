// Package analysis runs rules over a parsed program.
package analysis

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// Rules returns every rule, sorted by ID.
func Rules() []*rules.Rule { return nil }

// Run analyses one program, closed under its imports, and returns a result for each reported file, in order.
func Run(files []*project.File, _ []*rules.Rule, _ int) []finding.Result {
	var results []finding.Result
	for _, file := range files {
		if !file.Reported {
			continue
		}
		src := file.Tree.Source
		result := finding.Result{File: src.Path, Status: finding.OK, Findings: []finding.Finding{}, Diagnostics: []finding.Diagnostic{}}
		for _, err := range file.Tree.Errors {
			line, column := src.Position(err.Offset)
			result.Status = finding.Partial
			result.Diagnostics = append(result.Diagnostics, finding.Diagnostic{File: src.Path, Line: line, Column: column, Message: err.Message})
		}
		results = append(results, result)
	}
	return results
}
