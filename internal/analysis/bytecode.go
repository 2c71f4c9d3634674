package analysis

import (
	"fmt"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/evm/lift"
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/source"
)

// Bytecode judges runtime code, under the path that the result and its locations take. Of the deployment,
// the name and the storage are used; both may be unset. The rules that need source are listed, not run.
func Bytecode(path string, code []byte, selected []*rules.Rule, deployment Deployment) finding.Result {
	if len(code) > lift.MaxSize {
		return finding.Result{File: path, Status: finding.Failed, Findings: []finding.Finding{}, Diagnostics: []finding.Diagnostic{
			{File: path, Message: fmt.Sprintf("the bytecode is larger than the limit of %d KiB", lift.MaxSize>>10)},
		}}
	}
	var runnable []*rules.Rule
	var needSource []string
	for _, rule := range selected {
		if rule.Check == nil || rule.NeedsSource {
			needSource = append(needSource, rule.ID)
		} else {
			runnable = append(runnable, rule)
		}
	}
	home := &source.File{Path: path}
	sheet := &sheet{order: []*source.File{home}, index: map[*source.File]int{home: 0}}
	out := outcome{sheet: sheet, home: home}
	out.contain("the bytecode", func() {
		contract := facts.New(lift.Contract(deployment.Name, code))
		contract.Storage = deployment.Storage
		// A compiler makes such code too, of a library that has only internal functions.
		if _, metadata := evm.SplitMetadata(code); len(contract.Entries) == 0 && metadata.Language == "" {
			out.diagnostics = append(out.diagnostics, finding.Diagnostic{File: path, Message: "every call to this code fails: it may be data, or for another machine"})
		}
		out.checkContract(contract, nil, runnable)
		contract.Release()
	})
	result := sheet.results(nil, []outcome{out})[0]
	result.NeedSource = needSource
	return result
}
