package intent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

// claim is a power as a rule sees it, before it is weighed by who holds it.
type claim struct {
	// controls are the calls that exercise it; the gravest is reported and the others are evidence.
	controls []token.Power
	// can completes "The owner can", and extent, if any, says how far.
	can, extent string
	severity    finding.Level
	// effect is where it acts on transfers.
	effect rules.Note
	// remains, if not empty, is harm that lasts even when nobody holds the power any more.
	remains string
	// noticed says that a hidden holder is what the power consists of, and makes it no graver.
	noticed bool
}

func (p pass) claim(c claim) {
	if len(c.controls) == 0 {
		return
	}
	main := slices.MaxFunc(c.controls, func(a, b token.Power) int { return cmp.Compare(p.gravity(a), p.gravity(b)) })
	report := rules.Report{At: main.Site.Outermost(), Severity: c.severity, Related: []rules.Note{c.effect}}
	message := p.holder(main.Access) + " can " + c.can + through(main.Entry())
	if c.extent != "" {
		message += "; " + c.extent
	}
	switch p.gravity(main) {
	case dormant:
		message, report.Severity = "Dormant, since its holder has renounced it: "+lowerFirst(message), finding.Info
		if c.remains != "" {
			message, report.Severity = c.remains+". "+message, finding.High
		}
	case concealed:
		if !c.noticed {
			report.Severity = finding.High
		}
	case open:
		report.Severity = finding.High
	}
	if main.Check != nil && main.Check.Kind == ir.Opaque {
		report.Confidence = finding.Low
	}
	report.Message = message
	report.Related = append(report.Related, rules.Note{At: main.Site, Message: "written here"})
	for _, other := range c.controls {
		if other.Entry() != main.Entry() {
			report.Related = append(report.Related, rules.Note{At: other.Site.Outermost(), Message: "also" + through(other.Entry())})
		}
	}
	if main.Check != nil {
		report.Related = append(report.Related, rules.Note{At: main.Check.Site, Message: "who may call it is checked here"})
	}
	p.Report(report)
}

type gravity uint8

const (
	dormant gravity = iota
	openlyHeld
	concealed
	open
)

func (p pass) gravity(power token.Power) gravity {
	switch {
	case power.Who == facts.Anyone:
		return open
	case p.IsDormant(power.Access):
		return dormant
	case p.IsConcealed(power):
		return concealed
	}
	return openlyHeld
}

// holder names who has an access, as the subject of a sentence.
func (p pass) holder(access facts.Access) string {
	var names []string
	for _, authority := range access.Authorities {
		if name := p.nameOf(authority); !slices.Contains(names, name) && authority.Who != facts.Itself {
			names = append(names, name)
		}
	}
	switch {
	case access.Who == facts.Anyone:
		return "Anyone"
	case len(names) == 0:
		return "An insider"
	}
	const most = 3
	return upperFirst(strings.Join(names[:min(len(names), most)], " or "))
}

func (p pass) nameOf(authority facts.Authority) string {
	name := "a fixed address"
	switch {
	case authority.Who == facts.Role:
		name = "an account listed in " + authority.Variable.Root().String()
	case authority.Who == facts.Delegated:
		name = "whoever another contract names"
	case authority.Who == facts.Owner && p.IsHidden(authority):
		name = "a hidden owner (" + authority.Variable.String() + ")"
	case authority.Who == facts.Owner && p.IsTheOwner(authority.Variable):
		name = "the owner"
	case authority.Who == facts.Owner:
		name = "the account in " + authority.Variable.String()
	case authority.Value != nil && authority.Value.Op == ir.Const && authority.Value.Bits <= 160:
		name = "the fixed address " + addressOf(authority.Value)
	}
	if authority.Via == ir.FromSigner {
		return "a signature of " + name
	}
	return name
}
