package rules

import (
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/source"
)

// Pass is one rule's view of one contract.
type Pass struct {
	*facts.Contract
	// Declared is the contract's declaration; nil for bytecode and for free functions.
	Declared *sema.Contract
	// Report may be called many times for one place; the gravest report is kept.
	Report func(Report)
}

// SourcePass is one rule's view of one file, with every function resolved.
type SourcePass struct {
	*sema.Unit
	Report func(Report)
}

// Site returns a place in the file, with the contract and the function around it.
func (p *SourcePass) Site(span source.Span) ir.Site {
	frame, functions := &ir.Frame{File: p.Source}, p.Functions
	for _, contract := range p.Contracts {
		if contract.Contains(span) {
			frame.Contract, functions = contract.Name.Text, contract.Functions
		}
	}
	for _, function := range functions {
		if function.Contains(span) {
			frame.Function = function.Name.Text
		}
	}
	return ir.Site{Frame: frame, Span: span}
}

// Report is a finding as a rule makes it.
type Report struct {
	At      ir.Site
	Message string
	// Severity defaults to the rule's, and Confidence to high.
	Severity, Confidence finding.Level
	Related              []Note
}

// Note is a piece of evidence.
type Note struct {
	At      ir.Site
	Message string
}
