package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

// remark is a labelled sentence that every format for people shows. Its text is hostile.
type remark struct {
	color       ink
	label, text string
}

// cardRemarks follow the powers on a token's card.
func cardRemarks(token finding.Token, result *finding.Result, options Options) (remarks []remark) {
	if isReplaceable(result.Deployment) {
		remarks = append(remarks, remark{yellow, "proxy", "Its code can be replaced, by code with any power."})
	}
	var suspected []string
	for _, f := range result.Findings {
		if isSuspicion(f) && f.Kind == finding.Intent {
			suspected = append(suspected, strings.ToLower(categoryName(f.Category)))
		}
	}
	if suspected != nil {
		remarks = append(remarks, remark{purple, "model", "Suspected, but not proved: " + strings.Join(suspected, ", ") + "."})
	}
	switch {
	case token.Incomplete:
		return append(remarks, remark{yellow, "unsure", "Some of its code was not analysed, so it may have powers that are not listed."})
	case slices.ContainsFunc(options.Skipped, func(rule *rules.Rule) bool { return rule.Kind == finding.Intent }):
		return append(remarks, remark{yellow, "unsure", "Not every intent rule ran, so it may have powers that are not listed."})
	case len(token.Powers)+len(remarks) == 0:
		return []remark{{green, "none", "No power over its holders was found."}}
	}
	return remarks
}

// deploymentRemarks say what runs at an address, and who can change that.
func deploymentRemarks(d *finding.Deployment) (remarks []remark) {
	for _, proxy := range d.Proxies {
		color := blue
		if proxy.Replaceable {
			color = yellow
		}
		remarks = append(remarks, remark{color, "proxy", fmt.Sprintf("It runs the code at %s (%s). %s", proxy.Implementation, proxy.Kind, proxy.Message)})
	}
	for _, code := range d.Code {
		text := strings.TrimSuffix("Judged from bytecode: "+code.NoSource, ": ")
		if code.VerifiedBy != "" {
			text = fmt.Sprintf("%s, from source verified by %s", cmp.Or(code.Contract, "Judged"), code.VerifiedBy)
		}
		if len(d.Proxies) > 0 {
			text = code.Address + ": " + text
		}
		remarks = append(remarks, remark{bold, "code", text + "."})
	}
	return remarks
}

// gapRemarks say what was not analysed, and which comments do nothing.
func gapRemarks(result *finding.Result) (remarks []remark) {
	placed := func(d finding.Diagnostic) string {
		if d.Line == 0 && d.File == result.File {
			return d.Message
		}
		return whereNoted(d) + ": " + d.Message
	}
	label := map[finding.Status]string{finding.OK: "note", finding.Partial: "partial", finding.Failed: "failed"}[result.Status]
	shown := result.Diagnostics[:min(len(result.Diagnostics), shownDiagnostics)]
	for _, d := range shown {
		remarks = append(remarks, remark{yellow, label, placed(d)})
	}
	if more := len(result.Diagnostics) - len(shown); more > 0 {
		remarks = append(remarks, remark{yellow, label, fmt.Sprintf("and %d more", more)})
	}
	if len(result.NeedSource) > 0 {
		remarks = append(remarks, remark{blue, "note", "Without source, these rules could not be run: " + strings.Join(result.NeedSource, ", ")})
	}
	for _, warning := range result.Warnings {
		remarks = append(remarks, remark{yellow, "warning", placed(warning)})
	}
	return remarks
}

func termsLine(token finding.Token) string {
	terms := make([]string, len(token.Terms))
	for index, term := range token.Terms {
		terms[index] = term.Name + ": " + term.Value
	}
	return strings.Join(terms, "; ")
}

// route names the calls that lead to a finding, or is empty.
func route(f *finding.Finding) string {
	if len(f.Trace) == 0 {
		return ""
	}
	var steps []string
	for _, place := range f.Trace {
		steps = append(steps, step(place))
	}
	return strings.Join(append(steps, cmp.Or(scope(f.Location), "here")), " → ")
}

func step(place finding.Location) string {
	name := cmp.Or(scope(place), place.File)
	if place.Line > 0 {
		name += fmt.Sprintf(" (line %d)", place.Line)
	}
	return name
}

// isBlank reports whether there is nothing to say of a result.
func isBlank(result *finding.Result) bool {
	likely, _ := scoresOf(result)
	return result.Deployment == nil && len(likely)+len(result.Findings)+len(result.Tokens)+len(gapRemarks(result)) == 0
}
