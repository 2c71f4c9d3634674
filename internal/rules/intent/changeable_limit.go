package intent

import (
	"cmp"
	"slices"

	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var changeableLimit = &rules.Rule{
	ID:       "changeable-limit",
	Title:    "The cap on a transfer or a wallet can be changed",
	Kind:     finding.Intent,
	Category: "max_tx",
	Severity: finding.High,
	Why: "A cap that can be lowered without bound stops trading as surely as a pause, and one that is lifted lets large holders " +
		"move at once.",
	Fix: "Fix the cap, let it only be lifted, or check it against a floor such as a share of the supply.",
	Bad: example(`uint256 most = 1e22;
    function setMost(uint256 value) external onlyOwner { most = value; }`, "require(amount <= most);"),
	Good:  example(`uint256 constant most = 1e22;`, "require(amount <= most);"),
	Check: onTokens(checkChangeableLimit),
}

// workableShare is the least part of the supply that a cap can be and still let trades through.
const workableShare = 1e-5

func checkChangeableLimit(p pass) {
	for _, limit := range p.Limits() {
		if p.IsOnSellsAlone(limit) {
			continue
		}
		name := "the cap on " + trades(limit.Applies)
		if limit.OnWallet {
			name = "the cap on what a wallet holds"
		}
		p.claim(p.limitClaim(limit, name))
	}
}

func (p pass) limitClaim(limit *token.Limit, name string) claim {
	c := claim{
		controls: p.Controls(limit), severity: finding.Low, can: "lift " + name, extent: "it cannot be set freely",
		effect: rules.Note{At: limit.Stop.At.Site, Message: "larger trades fail here"},
	}
	free := slices.DeleteFunc(slices.Clone(c.controls), func(control token.Power) bool {
		return control.Place.Var.Shape == ir.Flag || control.Value.Data&ir.FromInput == 0
	})
	if len(free) == 0 {
		return c
	}
	lowest := slices.MinFunc(free, func(a, b token.Power) int { return cmp.Compare(p.Lowest(limit.Limit, a), p.Lowest(limit.Limit, b)) })
	c.controls = slices.Insert(c.controls, 0, lowest)
	c.can, c.extent = "change "+name, "it has a floor"
	switch floor := p.Lowest(limit.Limit, lowest); {
	case floor >= p.SupplyNow().High*workableShare && p.quantity(floor) != "":
		c.extent = "it cannot go below " + p.quantity(floor)
	case !p.HasFloor(lowest) || floor > 0 && p.quantity(floor) != "":
		c.can, c.extent, c.severity = "lower "+name, "nothing keeps it from stopping trades", finding.Medium
	}
	return c
}
