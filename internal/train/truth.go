package train

import (
	"math"
	"slices"
	"sync"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/rules"
)

var unknown = float32(math.NaN())

func isKnown(label float32) bool { return !math.IsNaN(float64(label)) }

// ruleLabels are what the rules teach: the eight DASP categories and the eleven intents.
var ruleLabels = slices.Concat(rules.DASPCategories, []string{
	"fee", "disable_trading", "blacklist", "reflect", "max_tx", "mint", "honeypot", "reward", "rebase", "max_sell", "seize",
})

var allRules = sync.OnceValue(analysis.Rules)

// kindOf takes a label that no rule knows for a vulnerability.
func kindOf(label string) finding.Kind {
	for _, rule := range allRules() {
		if rule.Category == label {
			return rule.Kind
		}
	}
	return finding.Vulnerability
}

// labelOf returns the place in ruleLabels of what a finding shows, or -1.
func labelOf(f *finding.Finding) int {
	if !f.Holds() {
		return -1
	}
	return slices.Index(ruleLabels, f.Category)
}

// truthOf leaves unknown what was not found in code that was only partly analysed.
func truthOf(result *finding.Result) []float32 {
	truth := make([]float32, len(ruleLabels))
	if result.Status != finding.OK {
		truth = slices.Repeat([]float32{unknown}, len(ruleLabels))
	}
	for i := range result.Findings {
		if label := labelOf(&result.Findings[i]); label >= 0 {
			truth[label] = 1
		}
	}
	return truth
}

// tag is something that the rules say of one function: a label is located in it, it is evidence for a label, or a rule reports it.
type tag uint16

func locatedTag(label int) tag  { return tag(label) }
func evidenceTag(label int) tag { return tag(len(ruleLabels) + label) }
func ruleTag(rule int) tag      { return tag(2*len(ruleLabels) + rule) }
func tagCount() int             { return int(ruleTag(len(allRules()))) }

func tagsOf(p *passage.Passage, findings []finding.Finding) (tags []tag) {
	for i := range findings {
		f := &findings[i]
		label, here := labelOf(f), p.Holds(f.Location)
		if here {
			tags = append(tags, ruleTag(slices.IndexFunc(allRules(), func(rule *rules.Rule) bool { return rule.ID == f.Rule })))
		}
		if here && label >= 0 {
			tags = append(tags, locatedTag(label))
		} else if label >= 0 && (slices.ContainsFunc(f.Trace, p.Holds) || slices.ContainsFunc(f.Related, p.Holds)) {
			tags = append(tags, evidenceTag(label))
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}
