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
	groups []*tallied
	byKey  map[any]*tallied
}

type tallied struct {
	rules.Report
	others []rules.Note
}

// add takes a report about an operation, which stands at the user's code unless it says otherwise.
func (t *tally) add(op *ir.Op, report rules.Report) { t.addUnder(nil, op, report) }

// addUnder also joins the reports that share a key, since they share one mend.
func (t *tally) addUnder(key any, op *ir.Op, report rules.Report) {
	if report.At.Frame == nil {
		report.At = op.Site.OutsideLibraries()
	}
	if t.byKey == nil {
		t.byKey = map[any]*tallied{}
	}
	group := cmp.Or(t.byKey[report.At.Spot()], t.byKey[key])
	if group == nil {
		group = &tallied{Report: report}
		t.groups = append(t.groups, group)
	}
	if t.byKey[report.At.Spot()] = group; key != nil {
		t.byKey[key] = group
	}
	if report.Severity > group.Severity {
		group.Report, report = report, group.Report
	}
	if report.At.Spot() != group.At.Spot() {
		group.others = append(group.others, rules.Note{At: report.At, Message: "the same happens here"})
	}
	if way := report.At.Outermost(); way.Spot() != group.At.Outermost().Spot() {
		group.others = append(group.others, rules.Note{At: way, Message: "also reached from here"})
	}
}

func (t *tally) report(p *rules.Pass) {
	for _, group := range t.groups {
		group.Related = append(group.Related, group.others...)
		p.Report(group.Report)
	}
}

// beside returns the statement that leads to a call in the innermost function that also leads to a later operation.
// That is where the two are out of order, and where the mend goes.
func beside(call, later *ir.Op) ir.Site {
	site := call.Site.OutsideLibraries()
	for ; site.Frame.Caller.Frame != nil; site = site.Frame.Caller {
		for frame := later.Site.Frame; frame != nil; frame = frame.Caller.Frame {
			if frame == site.Frame {
				return site
			}
		}
	}
	return site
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
			if call.Handover != facts.ToOutsider && keepsControl(p, call.Call) {
				continue
			}
			switch hazard := call.Hazard(); {
			case hazard == nil:
			case !sameEntry:
				worst = append(worst, worstHazard{call, hazard})
			case hazard.Outranks(worst[last].Hazard) || call.Handover > worst[last].call.Handover:
				worst[last] = worstHazard{call, hazard}
			}
		}
		return worst
	})
}

// describe completes a sentence that begins with who calls back.
func (h worstHazard) describe(who string) rules.Report {
	variable, inner := h.Write.Place.Var, entryLabel(h.Inner)
	report := rules.Report{At: beside(h.call.Op, h.Write), Related: []rules.Note{
		evidence(h.call.Op, "control passes to other code here"), evidence(h.Write, "%v is updated only here, after the call", variable),
	}}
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
	for site := h.call.Site.OutsideLibraries(); site != report.At; site = site.Frame.Caller {
		report.Related = append(report.Related, rules.Note{At: site, Message: "on the way to the call"})
	}
	report.Message = fmt.Sprintf("During %s in %s, %s can %s", callLabel(h.call.Call), entryLabel(h.call.Op), who, outcome)
	return report
}

// paymentsTesting returns the payments of the entry points whose conditions draw on some of the origins.
func paymentsTesting(p *rules.Pass, origins ir.Origin) []*ir.Op {
	return p.Studied(p.Ops(ir.Invoke), func(op *ir.Op) bool {
		_, pays := facts.PaymentOf(op)
		return pays && p.Tested(op.Entry())&origins != 0
	})
}
