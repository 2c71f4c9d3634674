package assay

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/rules"
)

// Rule is one check, with its explanation and examples. Treat it as read-only.
type Rule = rules.Rule

// Rules returns every rule, sorted by ID.
func Rules() []*Rule { return analysis.Rules() }

func selectRules(all []*Rule, wanted, unwanted []string) ([]*Rule, error) {
	for _, name := range slices.Concat(wanted, unwanted) {
		if !slices.ContainsFunc(all, func(rule *Rule) bool { return answersTo(rule, name) }) {
			return nil, fmt.Errorf("no rule, category or kind is called %q: \"assay rules\" lists them", name)
		}
	}
	selected := slices.DeleteFunc(slices.Clone(all), func(rule *Rule) bool {
		names := func(name string) bool { return answersTo(rule, name) }
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, names) || slices.ContainsFunc(unwanted, names)
	})
	if len(selected) == 0 && len(unwanted) > 0 {
		return nil, errors.New("every rule is excluded, so nothing could be found")
	}
	return selected, nil
}

// answersTo forgives letter case, and a hyphen for an underscore: IDs use one and categories the other.
func answersTo(rule *Rule, name string) bool {
	fold := func(text string) string {
		return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "_", "-"))
	}
	return slices.Contains([]string{fold(rule.ID), fold(rule.Category), string(rule.Kind)}, fold(name))
}
