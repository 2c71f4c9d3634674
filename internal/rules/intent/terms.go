package intent

import (
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/facts/token"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
)

// Terms returns a token's settings as deployed, or on the chain if there is one to ask; isToken is false for any other contract.
func Terms(c *facts.Contract) (terms []finding.Term, isToken bool) {
	p := pass{Token: token.Of(c)}
	if p.Token == nil || c.Abstract || p.IsInert() {
		return nil, false
	}
	add := func(name, value string) {
		if value != "" && !slices.ContainsFunc(terms, func(term finding.Term) bool { return term.Name == name }) {
			terms = append(terms, finding.Term{Name: name, Value: value})
		}
	}
	add("owner", p.presentOwner())
	for _, kind := range token.Kinds {
		value := "not known"
		if tax, known := p.Trade(kind).Tax(); known {
			value = percentRange(tax)
		}
		add(kindNames[kind]+" tax", value)
	}
	for _, limit := range p.Limits() {
		switch {
		case !p.HoldsNow(limit.Stop), p.Now(limit.Limit).Low >= p.SupplyNow().High:
		case limit.OnWallet:
			add("largest wallet", p.size(limit.Limit))
		default:
			for _, kind := range [...]token.Kind{token.Buy, token.Sell} {
				if limit.Applies[kind] {
					add("largest "+kindNames[kind], p.size(limit.Limit))
				}
			}
		}
	}
	add("trading", p.tradingState())
	return terms, true
}

func (p pass) presentOwner() string {
	for _, authority := range p.Authorities() {
		if p.Storage == nil || authority.Who != facts.Owner || !p.IsTheOwner(authority.Variable) || authority.Value.Op != ir.Load {
			continue
		}
		switch owner := p.Present(authority.Value.X); {
		case owner == nil || owner.Op != ir.Const:
		case token.IsBurnAddress(owner):
			return "renounced"
		default:
			return addressOf(owner)
		}
	}
	return ""
}

func (p pass) tradingState() string {
	isKnown := len(p.Switches()) > 0
	for _, s := range p.Switches() {
		if p.HoldsNow(s.Stop) {
			return "closed"
		}
		isOff := slices.ContainsFunc(s.Stop.Switches, func(cond *ir.Value) bool { return p.Now(cond).High == 0 })
		if !isOff || p.Storage == nil && s.Variable.Shape != ir.Flag || slices.ContainsFunc(s.Stop.Switches, token.DependsOnTime) {
			isKnown = false
		}
	}
	if isKnown {
		return "open"
	}
	return ""
}
