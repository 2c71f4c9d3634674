package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/rules/intent"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/source"
)

// ruleSteps bounds one rule's work on one contract to about a second.
const ruleSteps = 20_000_000

// outcome is what came of one file or one contract. It keeps none of the IR.
type outcome struct {
	sheet       *sheet
	home        *source.File // whose result its diagnostics and its card belong to
	found       []placed
	diagnostics []finding.Diagnostic
	token       *finding.Token
}

func (o *outcome) contain(what string, work func()) {
	failure, failed := errors.AsType[*fault.Error](fault.Contain(work))
	if !failed {
		return
	}
	message := fmt.Sprintf("assay failed on %s, which is a bug in assay: %v", what, failure.Value)
	if err, _ := failure.Value.(error); errors.Is(err, ir.ErrTooMuchWork) {
		message = fmt.Sprintf("%s was stopped: %v", what, err)
	}
	o.diagnostics = append(o.diagnostics, finding.Diagnostic{File: o.home.Path, Message: message})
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
	reports := &collector{outcome: o}
	pass := &rules.SourcePass{Unit: unit, Report: reports.add}
	for _, rule := range selected {
		if rule.CheckSource != nil {
			reports.run(rule, func() { rule.CheckSource(pass) })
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
	// Facts can find gaps too, so they are read last.
	defer func() {
		for _, gap := range contract.Gaps {
			o.diagnostics = append(o.diagnostics, diagnosticAt(gap.Site, o.home, gap.Reason))
		}
	}()
	if len(contract.Entries) == 0 && declared == nil {
		return
	}
	reports := &collector{outcome: o, contract: contract}
	pass := &rules.Pass{Contract: contract, Declared: declared, Report: reports.add}
	for _, rule := range selected {
		if rule.Check != nil {
			contract.Allow(ruleSteps)
			reports.run(rule, func() { rule.Check(pass) })
		}
	}
	contract.Allow(ruleSteps)
	o.contain("the card of "+contract.Name, func() { o.token = o.card(contract) })
}

// collector keeps the gravest of one rule's reports for each place.
type collector struct {
	outcome  *outcome
	contract *facts.Contract // nil for a file
	rule     *rules.Rule
	reports  []rules.Report
	index    map[ir.Spot]int
}

func (c *collector) add(report rules.Report) {
	report.Severity, report.Confidence = cmp.Or(report.Severity, c.rule.Severity), cmp.Or(report.Confidence, finding.High)
	if !c.outcome.sheet.anchor(&report, c.rule, c.contract) {
		return
	}
	if c.index == nil {
		c.index = map[ir.Spot]int{}
	}
	if i, known := c.index[report.At.Spot()]; !known {
		c.index[report.At.Spot()], c.reports = len(c.reports), append(c.reports, report)
	} else if kept := &c.reports[i]; cmp.Or(cmp.Compare(report.Severity, kept.Severity), cmp.Compare(report.Confidence, kept.Confidence)) > 0 {
		*kept = report
	}
}

// run runs one rule's check, which reports to add.
func (c *collector) run(rule *rules.Rule, check func()) {
	c.rule, c.reports, c.index = rule, c.reports[:0], nil
	c.outcome.contain("rule "+rule.ID, func() {
		check()
		for _, report := range c.reports {
			if c.contract != nil && len(c.contract.Gaps) > 0 {
				report.Confidence = min(report.Confidence, finding.Medium)
			}
			c.outcome.found = append(c.outcome.found, place(rule, report, c.outcome.home))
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
		Contract: contract.Name, File: declared.File, Line: declared.Line,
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
