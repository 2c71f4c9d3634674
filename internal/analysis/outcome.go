package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/rules/intent"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/source"
)

// outcome is what came of one file or one contract. It keeps none of the IR.
type outcome struct {
	sheet       *sheet
	home        *source.File // whose result its diagnostics and its card belong to
	found       []placed
	diagnostics []finding.Diagnostic
	token       *finding.Token
}

func (o *outcome) contain(what string, work func()) {
	if fault := contain(work); fault != nil {
		o.diagnostics = append(o.diagnostics, finding.Diagnostic{
			File: o.home.Path, Message: fmt.Sprintf("assay failed on %s, which is a bug in assay: %v", what, fault),
		})
	}
}

func (o *outcome) checkSource(unit *sema.Unit, selected []*rules.Rule, subjects []subject) {
	for _, function := range unit.Functions {
		function.Resolve()
	}
	for _, contract := range unit.Contracts {
		for _, function := range contract.Functions {
			function.Resolve()
		}
	}
	for _, rule := range selected {
		if rule.CheckSource != nil {
			o.apply(rule, nil, func(report func(rules.Report)) { rule.CheckSource(&rules.SourcePass{Unit: unit, Report: report}) })
		}
	}
	if len(subjects) == 1 && subjects[0].deployment != nil {
		o.found = slices.DeleteFunc(o.found, func(p placed) bool { return !isPartOf(subjects[0].contract, p) })
	}
}

// isPartOf reports whether a finding about source can concern a contract.
func isPartOf(contract *sema.Contract, found placed) bool {
	return found.Location.Contract == "" || slices.ContainsFunc(contract.Linearization, func(base *sema.Contract) bool {
		return base.Unit.Source == found.spot.File && base.Contains(found.spot.Span)
	})
}

func (o *outcome) checkContract(contract *facts.Contract, declared *sema.Contract, selected []*rules.Rule) {
	for _, gap := range contract.Gaps {
		o.diagnostics = append(o.diagnostics, diagnosticAt(gap.Site, o.home, gap.Reason))
	}
	if len(contract.Entries) == 0 && declared == nil {
		return
	}
	for _, rule := range selected {
		if rule.Check != nil {
			o.apply(rule, contract, func(report func(rules.Report)) {
				rule.Check(&rules.Pass{Contract: contract, Declared: declared, Report: report})
			})
		}
	}
	o.contain("the card of "+contract.Name, func() { o.token = o.card(contract) })
}

// apply runs one rule, and keeps the gravest of its reports for each place.
func (o *outcome) apply(rule *rules.Rule, contract *facts.Contract, check func(func(rules.Report))) {
	var reports []rules.Report
	var index map[ir.Spot]int
	collect := func(report rules.Report) {
		report.Severity, report.Confidence = cmp.Or(report.Severity, rule.Severity), cmp.Or(report.Confidence, finding.High)
		if !o.sheet.anchor(&report, rule, contract) {
			return
		}
		if index == nil {
			index = map[ir.Spot]int{}
		}
		if i, known := index[report.At.Spot()]; !known {
			index[report.At.Spot()], reports = len(reports), append(reports, report)
		} else if cmp.Or(cmp.Compare(report.Severity, reports[i].Severity), cmp.Compare(report.Confidence, reports[i].Confidence)) > 0 {
			reports[i] = report
		}
	}
	o.contain("rule "+rule.ID, func() {
		check(collect)
		for _, report := range reports {
			if contract != nil && len(contract.Gaps) > 0 {
				report.Confidence = min(report.Confidence, finding.Medium)
			}
			o.found = append(o.found, place(rule, report, o.home))
		}
	})
}

func (o *outcome) card(contract *facts.Contract) *finding.Token {
	terms, isToken := intent.Terms(contract)
	if !isToken {
		return nil
	}
	declared := locate(contract.Site, o.home)
	card := &finding.Token{
		Contract: contract.Name, File: declared.File, Line: declared.Line, Incomplete: len(o.diagnostics) > 0,
		Powers: []finding.Power{}, Terms: append([]finding.Term{}, terms...),
	}
	gravestFirst := slices.SortedStableFunc(slices.Values(o.found), func(a, b placed) int { return cmp.Compare(b.Severity, a.Severity) })
	for _, found := range gravestFirst {
		listed := slices.ContainsFunc(card.Powers, func(power finding.Power) bool { return power.Category == found.Category })
		if found.Kind == finding.Intent && !listed {
			card.Powers = append(card.Powers, finding.Power{Category: found.Category, Severity: found.Severity, Message: found.Message})
		}
	}
	return card
}
