package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

const homePage = "https://github.com/assay-scan/assay"

var kindSections = []struct {
	kind           finding.Kind
	title, meaning string
}{
	{finding.Vulnerability, "Vulnerabilities", "Mistakes that an attacker can use."},
	{finding.Intent, "Intents", "What a token's code does, or lets someone do, to its holders."},
}

// ofKind returns the rules of one kind, by category.
func ofKind(all []*rules.Rule, kind finding.Kind) []*rules.Rule {
	chosen := slices.DeleteFunc(slices.Clone(all), func(rule *rules.Rule) bool { return rule.Kind != kind })
	slices.SortStableFunc(chosen, func(a, b *rules.Rule) int { return cmp.Compare(a.Category, b.Category) })
	return chosen
}

// RuleList lays out a table of rules for a terminal.
func RuleList(all []*rules.Rule, style Style) string {
	var idWidth, categoryWidth int
	for _, rule := range all {
		idWidth, categoryWidth = max(idWidth, len(rule.ID)), max(categoryWidth, len(rule.Category))
	}
	var out strings.Builder
	for _, section := range kindSections {
		chosen := ofKind(all, section.kind)
		if len(chosen) == 0 {
			continue
		}
		fmt.Fprintln(&out, style.paint(bold, section.title))
		for _, rule := range chosen {
			fmt.Fprintf(&out, "  %s  %s%s  %s\n", pad(rule.ID, idWidth),
				style.paint(levelInks[rule.Severity], pad(rule.Severity.String(), labelWidth)),
				style.paint(faint, pad(rule.Category, categoryWidth)), rule.Title)
		}
		fmt.Fprintln(&out)
	}
	return out.String() + style.paint(faint, `"assay rules ID" explains one. Each severity is the gravest that the rule reports.`) + "\n"
}

// RuleText explains a rule for a terminal.
func RuleText(rule *rules.Rule, style Style) string {
	var out strings.Builder
	fmt.Fprintln(&out, style.paint(bold, rule.ID+": "+rule.Title))
	fmt.Fprintln(&out, classify(rule, func(name, _ string) string { return name }))
	for _, part := range ruleParts(rule) {
		text := style.wrap(part.text, 2)
		if part.code {
			text = strings.ReplaceAll(part.text, "\n", "\n  ")
		}
		fmt.Fprintf(&out, "\n%s\n  %s\n", style.paint(bold, part.title), text)
	}
	return out.String()
}

// RulePage explains a rule in Markdown.
func RulePage(rule *rules.Rule) string {
	var out strings.Builder
	link := func(name, url string) string { return "[" + name + "](" + url + ")" }
	fmt.Fprintf(&out, "# %s: %s\n\n%s\n", rule.ID, rule.Title, classify(rule, link))
	for _, part := range ruleParts(rule) {
		if part.code {
			part.text = "```solidity\n" + part.text + "\n```"
		}
		fmt.Fprintf(&out, "\n## %s\n\n%s\n", part.title, part.text)
	}
	return out.String()
}

// RuleIndex lists the rules in Markdown, with links to their pages in rules/.
func RuleIndex(all []*rules.Rule) string {
	var out strings.Builder
	out.WriteString("# Rules\n\n`assay rules` prints this list, and `assay rules ID` one page. " +
		"`--rule` and `--exclude-rule` take an ID, a category, `vulnerability` or `intent`.\n" +
		"Each severity is the gravest that the rule reports.\n")
	for _, section := range kindSections {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n| rule | category | severity | finds |\n| --- | --- | --- | --- |\n", section.title, section.meaning)
		for _, rule := range ofKind(all, section.kind) {
			fmt.Fprintf(&out, "| [%[1]s](rules/%[1]s.md) | `%s` | %s | %s |\n",
				rule.ID, rule.Category, rule.Severity, strings.ReplaceAll(rule.Title, "|", `\|`))
		}
	}
	return out.String()
}

type rulePart struct {
	title, text string
	code        bool
}

func ruleParts(rule *rules.Rule) []rulePart {
	parts := []rulePart{
		{"Why it matters", strings.TrimSpace(rule.Why), false},
		{"How to mend it", strings.TrimSpace(rule.Fix), false},
		{"Reported", strings.TrimSpace(rule.Bad), true},
		{"Not reported", strings.TrimSpace(rule.Good), true},
	}
	return slices.DeleteFunc(parts, func(part rulePart) bool { return part.text == "" })
}

// classify places a rule among ours and in the public catalogues.
func classify(rule *rules.Rule, link func(name, url string) string) string {
	labels := []string{string(rule.Kind), rule.Category, "up to " + rule.Severity.String()}
	if number := rule.DASP(); number > 0 {
		labels = append(labels, link(fmt.Sprint("DASP ", number), "https://dasp.co/"))
	}
	for _, number := range rule.SWC {
		labels = append(labels, link(fmt.Sprint("SWC-", number), fmt.Sprintf("https://swcregistry.io/docs/SWC-%d/", number)))
	}
	for _, number := range rule.CWE {
		labels = append(labels, link(fmt.Sprint("CWE-", number), fmt.Sprintf("https://cwe.mitre.org/data/definitions/%d.html", number)))
	}
	return strings.Join(labels, " · ")
}
