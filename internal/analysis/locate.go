package analysis

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/source"
)

const (
	frameLines  = 4 // of code kept for each location
	mostRelated = 8
)

// placed is a finding with the place in the code that identifies it.
type placed struct {
	finding.Finding
	spot ir.Spot
}

func place(rule *rules.Rule, report rules.Report, home *source.File) placed {
	found := finding.Finding{
		Rule: rule.ID, Kind: rule.Kind, Category: rule.Category, Source: finding.FromRule,
		Severity: report.Severity, Confidence: report.Confidence, Message: report.Message,
		Location: locate(report.At, home), Trace: []finding.Location{}, Related: []finding.Location{},
	}
	for caller := report.At.Frame.Caller; caller.Frame != nil; caller = caller.Frame.Caller {
		found.Trace = append(found.Trace, locate(caller, home))
	}
	slices.Reverse(found.Trace)
	shown := []ir.Spot{report.At.Spot()}
	for _, note := range report.Related {
		if note.At.Frame != nil && len(found.Related) < mostRelated && !slices.Contains(shown, note.At.Spot()) {
			related := locate(note.At, home)
			related.Message = note.Message
			found.Related, shown = append(found.Related, related), append(shown, note.At.Spot())
		}
	}
	return placed{found, report.At.Spot()}
}

// locate turns a site into a location. A site in bytecode has no file of its own, and takes home's path.
func locate(site ir.Site, home *source.File) finding.Location {
	frame := site.Frame
	location := finding.Location{File: home.Path, Contract: frame.Contract, Function: frame.Function}
	if frame.File == nil {
		pc := int(site.Start)
		if location.PC = &pc; frame.HasSelector {
			location.Selector = fmt.Sprintf("0x%08x", frame.Selector)
		}
		return location
	}
	location.File, location.FileText = frame.File.Path, frame.File.Text
	location.Line, location.Column = frame.File.Position(site.Start)
	location.EndLine, location.EndColumn = frame.File.Position(site.End)
	for line := location.Line; line <= location.EndLine && len(location.Code) < frameLines; line++ {
		location.Code = append(location.Code, frame.File.Line(line))
	}
	return location
}

func diagnosticAt(site ir.Site, home *source.File, message string) finding.Diagnostic {
	at := locate(site, home)
	return finding.Diagnostic{File: at.File, Line: at.Line, Column: at.Column, Message: message}
}

func diagnosticIn(file *source.File, offset int32, message string) finding.Diagnostic {
	line, column := file.Position(offset)
	return finding.Diagnostic{File: file.Path, Line: line, Column: column, Message: message}
}
