package facts

import (
	"slices"

	"github.com/assay-scan/assay/internal/ir"
)

// Redemption returns what makes a record of accounts worth having: the function that reports it as a token's balance,
// or a payment by a function that takes from the caller's entry in it. Its Frame is nil if there is neither.
func (c *Contract) Redemption(record *ir.Variable) ir.Site {
	type key struct{}
	return Keep(c, key{}, func() map[*ir.Variable]ir.Site {
		sites := map[*ir.Variable]ir.Site{}
		if getter := c.Entry(BalanceOf); getter != nil && len(getter.Results) == 1 {
			for _, load := range c.DataLoads(getter.Results[0]) {
				if load.HasKey(Supplied) {
					sites[load.Var] = getter.Site
				}
			}
		}
		for _, entry := range c.Entries {
			paid := slices.IndexFunc(entry.Ops, paysCaller)
			for _, op := range entry.Ops {
				isAmount := op.Kind == ir.Write && op.Place.Var.Shape != ir.SignedNumber // not a correction
				if paid >= 0 && isAmount && op.Place.HasKey(isActor) && (Decrease(op) != nil || op.Value.IsZero() && op.Place.Var.Shape == ir.Number) {
					sites[op.Place.Var] = entry.Ops[paid].Site.OutsideLibraries()
				}
			}
		}
		if getter := c.Entry(Allowance); getter != nil && len(getter.Results) == 1 {
			delete(sites, getter.Results[0].Var)
		}
		return sites
	})[record]
}

func paysCaller(op *ir.Op) bool {
	if op.Kind != ir.Invoke {
		return false
	}
	out, ok := OutflowOf(op)
	return ok && isActor(out.To)
}

// Unbacked reports whether nothing in a function stands against what it credits: no payment, no proof,
// no record that shrinks, and no word of the amount to a contract that the caller did not choose.
func (c *Contract) Unbacked(credit *ir.Op) bool {
	entry := credit.Entry()
	if stake := c.Stake(entry); stake.Pays && !c.takesAnyToken(entry) || stake.Spends || stake.Proves {
		return false
	}
	isCredited := func(arg *ir.Value) bool { return arg.Bits > 160 && arg.Op != ir.Const && arg == Increase(credit) }
	return !slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
		switch op.Kind {
		case ir.Write:
			return Decrease(op) != nil && op.Place.Var.Depth > 0 || op.Place.Var == credit.Place.Var && op.Value.Op == ir.Sub
		case ir.Invoke:
			call := op.Call
			return Pulls(call) && !c.takesAnyToken(entry) || call.Kind == ir.Delegate ||
				op.Index < credit.Index && call.Kind == ir.Plain && call.Target.Data&(ir.FromInput|identities) == 0 &&
					slices.ContainsFunc(call.Args, isCredited)
		}
		return op.Kind == ir.Opaque && op.Unimplemented
	})
}

// takesAnyToken reports whether a function's only call takes payment in a token that the caller names, and it notes nowhere which that was.
func (c *Contract) takesAnyToken(entry *ir.Entry) bool {
	type key struct{ *ir.Entry }
	return Keep(c, key{entry}, func() bool {
		var token *ir.Value
		for _, op := range entry.Ops {
			if op.Kind == ir.Invoke && Gravity(op) > 0 {
				if token != nil || entry.Payable || !takesFromCaller(op.Call) || !Supplied(op.Call.Target) || !c.Chooses(op, op.Call.Target) {
					return false
				}
				token = op.Call.Target.Bare()
			}
		}
		return token != nil && !slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
			return op.Kind == ir.Write && (c.Contains(op.Place, token) || c.Contains(op.Value, token))
		})
	})
}
