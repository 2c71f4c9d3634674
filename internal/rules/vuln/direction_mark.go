package vuln

import (
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/source"
)

var directionMark = &rules.Rule{
	ID: "direction-mark", Title: "An invisible character reorders the code on screen",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.High, SWC: []int{130}, CWE: []int{451},
	Why: "A Unicode direction mark makes an editor show text in another order than the compiler reads it. Arguments can look swapped, " +
		"and live code can look like a comment.",
	Fix: "Remove the character, or write it as an escape within a string.",
	Bad: `contract Pay {
    function split(uint a, uint b) external pure returns (uint) { return a /*` + "\u202e" + `*/ - b; }
}`,
	Good: `contract Pay {
    function split(uint a, uint b) external pure returns (uint) { return a - b; }
}`,
	CheckSource: func(p *rules.SourcePass) {
		for _, offset := range p.File.Tree.DirectionMarks {
			p.Report(rules.Report{
				At:      p.Site(source.Span{Start: offset, End: offset + int32(len("\u202e"))}),
				Message: "An invisible character here changes the order in which this line is shown",
			})
		}
	},
}
