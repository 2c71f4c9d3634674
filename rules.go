package assay

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/suppress"
)

// Rule is one check, with its explanation and examples. Treat it as read-only.
type Rule = rules.Rule

// Rules returns every rule, sorted by ID.
func Rules() []*Rule { return slices.Clone(allRules()) }

var allRules = sync.OnceValue(analysis.Rules)

func selectRules(all []*Rule, wanted, unwanted []string) ([]*Rule, error) {
	for _, name := range slices.Concat(wanted, unwanted) {
		if !slices.ContainsFunc(all, func(rule *Rule) bool { return suppress.AnswersTo(rule, name) }) {
			return nil, fmt.Errorf("no rule, category or kind is called %q: \"assay rules\" lists them", name)
		}
	}
	selected := slices.DeleteFunc(slices.Clone(all), func(rule *Rule) bool {
		names := func(name string) bool { return suppress.AnswersTo(rule, name) }
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, names) || slices.ContainsFunc(unwanted, names)
	})
	if len(selected) == 0 && len(unwanted) > 0 {
		return nil, errors.New("every rule is excluded, so nothing could be found")
	}
	return selected, nil
}

// Narrow returns a Scanner that runs only some of s's rules, chosen as by [Options]. The two share their rate limits.
func (s *Scanner) Narrow(wanted, unwanted []string) (_ *Scanner, err error) {
	narrow := *s
	narrow.rules, err = selectRules(s.rules, wanted, unwanted)
	return &narrow, err
}

// Skipped returns the rules that the scanner does not run.
func (s *Scanner) Skipped() []*Rule {
	if len(s.rules) == len(allRules()) {
		return nil
	}
	return slices.DeleteFunc(Rules(), func(rule *Rule) bool { return slices.Contains(s.rules, rule) })
}
