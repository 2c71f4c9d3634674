package suppress

import (
	"slices"
	"testing"

	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/rules/vuln"
)

func TestSlithersChecksNameRulesThatExist(t *testing.T) {
	for check, ids := range slitherChecks {
		for _, id := range ids {
			if !slices.ContainsFunc(vuln.All, func(rule *rules.Rule) bool { return rule.ID == id }) {
				t.Errorf("%s names %s, which is no rule", check, id)
			}
		}
	}
}
