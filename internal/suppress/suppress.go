// Package suppress applies the comments with which a project accepts a vulnerability finding.
package suppress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// Apply accepts the findings that the file's comments name, and warns of assay's comments that do nothing.
// all holds every rule, and ran those that were run. No comment hides an intent: a scammer writes those comments.
func Apply(result *finding.Result, tree *syntax.File, all, ran []*rules.Rule) {
	if text := tree.Source.Text; !strings.Contains(text, "assay-disable") && !strings.Contains(text, "slither-disable") {
		return
	}
	directives, warnings := read(tree.Source)
	byRule := map[string][]*directive{}
	for _, d := range directives {
		for _, rule := range d.rules(all) {
			if rule.Kind == finding.Vulnerability {
				byRule[rule.ID] = append(byRule[rule.ID], d)
			}
		}
	}
	result.Accept("comment", func(f *finding.Finding) (accepted bool) {
		if len(byRule[f.Rule]) == 0 {
			return false
		}
		wider := slitherLines(f, tree)
		for _, d := range byRule[f.Rule] {
			if d.covers(f.Location.Line) || d.slither && d.coversForSlither(f, wider) {
				d.used, accepted = true, true
			}
		}
		return accepted
	})
	for _, d := range directives {
		if reason := d.whyIdle(all, ran, result.Status); reason != "" {
			warnings = append(warnings, finding.Diagnostic{File: tree.Source.Path, Line: d.line, Message: reason})
		}
	}
	slices.SortStableFunc(warnings, func(a, b finding.Diagnostic) int { return a.Line - b.Line })
	result.Warnings = warnings
}

func (d *directive) rules(among []*rules.Rule) []*rules.Rule {
	return slices.DeleteFunc(slices.Clone(among), func(rule *rules.Rule) bool {
		if d.slither {
			return d.name != "all" && !slices.Contains(slitherChecks[d.name], rule.ID)
		}
		return !AnswersTo(rule, d.name)
	})
}

func (d *directive) whyIdle(all, ran []*rules.Rule, status finding.Status) string {
	if d.used || d.slither { // Slither's may serve checks that assay lacks
		return ""
	}
	named := d.rules(all)
	switch {
	case len(named) == 0:
		return fmt.Sprintf("this comment does nothing: no rule or category is called %q", d.name)
	case !slices.ContainsFunc(named, func(rule *rules.Rule) bool { return rule.Kind == finding.Vulnerability }):
		return fmt.Sprintf("this comment does nothing: %s is an intent, which only a baseline can accept", d.name)
	case status == finding.OK && len(d.rules(ran)) == len(named):
		return fmt.Sprintf("this comment is unused: it covers no finding of %s", d.name)
	}
	return ""
}

// AnswersTo reports whether a name is a rule's ID, category or kind.
// It forgives letter case, and a hyphen for an underscore: IDs use one and categories the other.
func AnswersTo(rule *rules.Rule, name string) bool {
	return slices.Contains([]string{fold(rule.ID), fold(rule.Category), string(rule.Kind)}, fold(name))
}

func fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(name), "_", "-"))
}
