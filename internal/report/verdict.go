package report

import (
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

// verdict gathers what the opening words of a report rest on.
type verdict struct {
	power, flaw finding.Level // the gravest intent and vulnerability
	replaceable bool
	bytecode    bool
	unbacked    bool // the model holds something likely that no rule found
}

func (v *verdict) add(result *finding.Result) {
	for _, f := range result.Findings {
		switch {
		case isSuspicion(f):
		case f.Kind == finding.Intent:
			v.power = max(v.power, f.Severity)
		default:
			v.flaw = max(v.flaw, f.Severity)
		}
	}
	likely, _ := scoresOf(result)
	v.unbacked = v.unbacked || slices.ContainsFunc(likely, func(s score) bool { return !s.isBacked(result) })
	v.replaceable = v.replaceable || isReplaceable(result.Deployment)
	v.bytecode = v.bytecode || len(result.NeedSource) > 0
}

// words returns a tone, which is a severity, "unsure" or "clear", with a headline and what it means.
func (v *verdict) words(summary *Summary, options Options) (tone, headline, meaning string) {
	switch {
	case summary.Failed == summary.Inputs:
		return "unsure", "This could not be scanned", "Nothing was checked, so this says nothing about its safety."
	case v.power == finding.High:
		tone, headline, meaning = "high", "People who put money in can lose it", "The code lets someone take, trap or devalue what others hold."
		if v.flaw == finding.High {
			meaning += " It also has serious flaws that an attacker could use."
		}
	case v.flaw == finding.High:
		tone, headline, meaning = "high", "This code has serious flaws", "An attacker could use them to take money or control."
	case v.power == finding.Medium || v.replaceable:
		tone, headline, meaning = "medium", "You would have to trust its owner", "Someone has powers over this contract that could be used against you."
	case v.flaw == finding.Medium:
		tone, headline, meaning = "medium", "This code has flaws worth a look", "They could cost money in some circumstances."
	case !summary.Complete():
		return "unsure", "Not all of this could be checked", "Nothing serious was found in the rest, but this is not a clean result."
	case summary.Suspicions > 0:
		return "unsure", "Nothing serious proved, but something is suspected", "The model sees a likeness to harmful code that no rule could confirm. Have someone read it."
	case v.bytecode:
		return "unsure", "Nothing serious found, without the source", "Only compiled code was read, and some checks cannot be made on that."
	case len(options.Skipped) > 0:
		return "unsure", "Nothing serious found by the chosen rules", "The other rules did not run."
	case v.unbacked:
		return "clear", "Nothing serious found by the rules", "The model holds something likely that they did not find: see its scores. A scan is not an audit."
	case summary.Accepted > 0:
		return "clear", "Nothing serious beyond what was accepted", "A scan is not an audit: it cannot vouch for a contract's logic or its people."
	default:
		return "clear", "Nothing serious found", "A scan is not an audit: it cannot vouch for a contract's logic or its people."
	}
	if !summary.Complete() {
		meaning += " Some code could not be checked, so there may be more."
	}
	return tone, headline, meaning
}

func isReplaceable(deployment *finding.Deployment) bool {
	return deployment != nil && slices.ContainsFunc(deployment.Proxies, func(proxy finding.Proxy) bool { return proxy.Replaceable })
}

func (o Options) rule(id string) *rules.Rule {
	if index := slices.IndexFunc(o.Rules, func(rule *rules.Rule) bool { return rule.ID == id }); index >= 0 {
		return o.Rules[index]
	}
	return &rules.Rule{ID: id}
}
