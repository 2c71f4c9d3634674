// Package analysis runs rules over a parsed program, and turns their reports into results.
package analysis

import (
	"cmp"
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/parallel"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/rules/intent"
	"github.com/assay-scan/assay/internal/rules/vuln"
	"github.com/assay-scan/assay/internal/solidity/lower"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/sema"
)

// Rules returns every rule, sorted by ID.
func Rules() []*rules.Rule {
	return slices.SortedFunc(slices.Values(slices.Concat(vuln.All, intent.All)), func(a, b *rules.Rule) int { return cmp.Compare(a.ID, b.ID) })
}

// Run analyses one program, closed under its imports, and returns a result for each reported file, in order.
func Run(files []*project.File, selected []*rules.Rule, workers int) []finding.Result {
	return run(files, selected, workers, nil)
}

// Deployment is one contract of a program, where it runs on a chain.
type Deployment struct {
	// Name is the contract's; Path is that of the file that declares it, and may be empty.
	Name, Path string
	// Storage reads one of its slots now. With it, a token's terms are the present ones, and a power
	// that has been renounced is dormant. It may be nil.
	Storage func(slot *uint256.Int) (word *uint256.Int, ok bool)
}

// RunDeployed is Run for one contract alone. If the program has none of that name, every deployable one is judged, without storage.
func RunDeployed(files []*project.File, selected []*rules.Rule, deployment Deployment) []finding.Result {
	return run(files, selected, 1, &deployment)
}

func run(files []*project.File, selected []*rules.Rule, workers int, deployment *Deployment) []finding.Result {
	sheet := newSheet(files)
	var units []*sema.Unit
	if err := fault.Contain(func() { units = sema.Declare(files) }); err != nil {
		return sheet.failAll(err)
	}
	reported := slices.DeleteFunc(units, func(unit *sema.Unit) bool { return !unit.File.Reported })
	subjects, refusals := withinLimits(subjectsOf(reported, deployment))
	outcomes := make([]outcome, len(reported)+len(subjects))
	parallel.Each(len(outcomes), workers, func(i int) {
		if out := &outcomes[i]; i < len(reported) {
			*out = outcome{sheet: sheet, home: reported[i].Source}
			out.contain("the file", func() { out.checkSource(reported[i], selected, subjects) })
		} else {
			subject := subjects[i-len(reported)]
			*out = outcome{sheet: sheet, home: subject.unit.Source}
			out.contain(subject.name(), func() {
				contract := subject.facts()
				out.checkContract(contract, subject.contract, selected)
				contract.Release()
			})
		}
	})
	return sheet.results(reported, slices.Concat(outcomes, refusals))
}

func (s subject) facts() *facts.Contract {
	var lowered *ir.Contract
	if s.contract != nil {
		lowered = lower.Contract(s.contract)
	} else {
		lowered = lower.FreeFunctions(s.unit)
	}
	known := facts.New(lowered)
	if s.deployment != nil {
		known.Storage = s.deployment.Storage
	}
	return known
}
