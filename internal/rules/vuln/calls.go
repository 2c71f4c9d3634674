package vuln

import (
	"cmp"
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

// callLabel names a call for a message.
func callLabel(call *ir.Call) string {
	switch {
	case call.Kind == ir.Create:
		return "the new contract's constructor"
	case call.Name != "":
		return "the call to " + call.Name
	case call.Kind == ir.Delegate:
		return "the delegatecall"
	case !call.Ether.IsZero():
		return "the ether payment"
	}
	return "the call"
}

// evidence is a note at the user's code for an operation.
func evidence(op *ir.Op, format string, args ...any) rules.Note {
	return rules.Note{At: op.Site.OutsideLibraries(), Message: fmt.Sprintf(format, args...)}
}

// tally gathers reports so that code which several entry points share is reported once, with each way to it.
type tally struct {
	reports []rules.Report
	ways    [][]rules.Note
	index   map[ir.Spot]int
}

func (t *tally) add(op *ir.Op, report rules.Report) {
	report.At = op.Site.OutsideLibraries()
	if t.index == nil {
		t.index = map[ir.Spot]int{}
	}
	i, known := t.index[report.At.Spot()]
	if !known {
		t.index[report.At.Spot()], t.reports, t.ways = len(t.reports), append(t.reports, report), append(t.ways, nil)
		return
	}
	if report.Severity > t.reports[i].Severity {
		t.reports[i], report = report, t.reports[i]
	}
	if way := report.At.Outermost(); way.Spot() != t.reports[i].At.Outermost().Spot() {
		t.ways[i] = append(t.ways[i], rules.Note{At: way, Message: "also reached from " + cmp.Or(way.Frame.Function, "here")})
	}
}

func (t *tally) report(p *rules.Pass) {
	for i, report := range t.reports {
		report.Related = append(report.Related, t.ways[i]...)
		p.Report(report)
	}
}

// worstHazard is the call of one entry point that is most worth re-entering.
type worstHazard struct {
	call *facts.Callout
	*facts.Hazard
}

// worstHazards returns one for each entry point that has any: the calls of one function share one mend.
func worstHazards(p *rules.Pass) []worstHazard {
	type key struct{}
	return facts.Keep(p.Contract, key{}, func() (worst []worstHazard) {
		for _, call := range p.Callouts() {
			last := len(worst) - 1
			sameEntry := last >= 0 && worst[last].call.Entry() == call.Entry()
			if sameEntry && (worst[last].call.Handover > call.Handover || worst[last].call.Handover == call.Handover && worst[last].Pays) {
				continue
			}
			switch hazard := call.Hazard(); {
			case hazard == nil:
			case !sameEntry:
				worst = append(worst, worstHazard{call, hazard})
			case hazard.Pays || call.Handover > worst[last].call.Handover:
				worst[last] = worstHazard{call, hazard}
			}
		}
		return worst
	})
}

// describe completes a sentence that begins with who calls back.
func (h worstHazard) describe(who string) rules.Report {
	variable, inner := h.Write.Place.Var, entryLabel(h.Inner)
	report := rules.Report{Related: []rules.Note{evidence(h.Write, "%v is updated only here, after the call", variable)}}
	outcome := fmt.Sprintf("call %s again while %v still has its old value", inner, variable)
	switch h.Harm {
	case facts.Spend:
		outcome = fmt.Sprintf("call %s, which uses the old value of %v", inner, variable)
		report.Related = append(report.Related, evidence(h.Inner, "%s draws on %v here", inner, variable))
	case facts.Overwrite:
		outcome = fmt.Sprintf("change %v through %s, and that change is then overwritten", variable, inner)
		report.Related = append(report.Related, evidence(h.Inner, "%s changes %v here", inner, variable))
	case facts.Repeat:
	}
	report.Message = fmt.Sprintf("During %s in %s, %s can %s", callLabel(h.call.Call), entryLabel(h.call.Op), who, outcome)
	return report
}
