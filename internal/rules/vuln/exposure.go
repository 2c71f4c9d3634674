package vuln

import (
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
)

// reportOpen reports an operation that no visible check protects. Where code is missing or left to heirs
// the check may be there, so the finding is kept but made less sure.
func reportOpen(p *rules.Pass, op *ir.Op, report rules.Report) {
	// The fault is the public function's, not that of the helper that does the work.
	report.At = op.Site.Outermost()
	report.Related = slices.Insert(report.Related, 0, rules.Note{At: op.Site.OutsideLibraries(), Message: "it happens here"})
	if op.Kind == ir.Write && p.HoldsCode(op.Place.Var) && isInDependency(p, report.At) {
		report.At = p.Site // a dependency leaves the check of an upgrade to a hook, so the fault is its heir's
	}
	if access := p.Access(op); access.Who == facts.Undetermined {
		if access.Check.Unimplemented {
			return // the hook exists to hold the check
		}
		report.Severity, report.Confidence = finding.Info, finding.Low
		report.Message += ", unless the code that was not found checks the caller"
		report.Related = append([]rules.Note{{At: access.Check.Site, Message: "this code was not found, and may check the caller"}}, report.Related...)
	} else if p.Abstract {
		report.Confidence = finding.Medium
	}
	p.Report(report)
}

func isInDependency(p *rules.Pass, site ir.Site) bool {
	return p.Declared != nil && slices.ContainsFunc(p.Declared.Linearization, func(base *sema.Contract) bool {
		return base.Unit.Source == site.Frame.File && !base.Unit.File.Reported
	})
}

// entryLabel names an operation's entry point for a message.
func entryLabel(op *ir.Op) string {
	switch entry := op.Entry(); {
	case entry.Kind == ir.Fallback:
		return "the fallback function"
	case entry.Kind == ir.Receive:
		return "the receive function"
	case entry.Name == "":
		return "this function"
	default:
		return entry.Name + "()"
	}
}

// argumentLabel names the argument that a value comes from, or returns other.
func argumentLabel(p *rules.Pass, op *ir.Op, v *ir.Value, other string) string {
	param := p.FindData(v, ir.FromInput, func(v *ir.Value) bool { return v.Op == ir.Param })
	for _, known := range op.Entry().Params {
		if known.Value == param && known.Name != "" {
			return known.Name
		}
	}
	return other
}

// unlocked describes what someone who gains an authority can go on to do, and points at it.
func unlocked(p *rules.Pass, reserved []*ir.Op) (summary string, notes []rules.Note) {
	const mostNamed = 3
	var names []string
	for _, op := range reserved {
		deed := [...]string{
			facts.ChangesState: "change this", facts.CallsOut: "make this call", facts.MovesFunds: "move these funds", facts.TakesOver: "run this code as the contract",
		}[facts.Gravity(op)]
		if op.Kind == ir.Destruct {
			deed = "destroy the contract"
		}
		notes = append(notes, rules.Note{At: op.Site.Outermost(), Message: "they can then " + deed})
		switch {
		case len(names) > 1: // a finding shows only so many notes
		case op.Kind != ir.Write:
			notes = append(notes, rules.Note{At: op.Site.OutsideLibraries(), Message: "which happens here"})
		default:
			notes = append(notes, paymentDecidedBy(p, op.Place.Var)...)
		}
		if len(names) < mostNamed {
			names = append(names, entryLabel(op))
		}
	}
	if summary = strings.Join(names, ", "); len(reserved) > mostNamed {
		summary += " and more"
	}
	return summary, notes
}

func paymentDecidedBy(p *rules.Pass, variable *ir.Variable) []rules.Note {
	if use := p.Influence(variable); use != nil && facts.Gravity(use) >= facts.MovesFunds {
		return []rules.Note{{At: use.Site.Outermost(), Message: variable.String() + " decides this payment"}}
	}
	return nil
}

// namesAccount reports whether v is the caller, or an account of the caller's choice.
func namesAccount(p *rules.Pass, op *ir.Op, v *ir.Value) bool {
	v = v.Bare()
	return v.Op == ir.Caller || v.Op == ir.TxOrigin || facts.Supplied(v) && p.Chooses(op, v)
}

// installs reports whether a write puts an account of the caller's choice into a variable or onto a list.
func installs(p *rules.Pass, write *ir.Op) bool {
	if v := write.Value; v.Op == ir.Result && v.Bits == 160 && v.Source.Call.Target != nil {
		return namesAccount(p, write, v.Source.Call.Target) // the caller's own contract names it
	}
	if write.Value.Data&(ir.FromCaller|ir.FromTxOrigin|ir.FromInput) != 0 && write.Value.Bits >= 160 && write.Place.Var.Shape != ir.Number {
		return namesAccount(p, write, write.Value)
	}
	return !write.Value.IsZero() && write.Value.Data&(ir.FromCall|ir.FromTime|ir.FromBlockNumber) == 0 &&
		write.Place.HasKey(func(key *ir.Value) bool { return key.Bits >= 160 && namesAccount(p, write, key) })
}
