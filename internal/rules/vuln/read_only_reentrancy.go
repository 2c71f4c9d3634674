package vuln

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var readOnlyReentrancy = &rules.Rule{
	ID:       "read-only-reentrancy",
	Title:    "Views show half-updated totals during a call",
	Kind:     finding.Vulnerability,
	Category: rules.Reentrancy,
	Severity: finding.Medium,
	SWC:      []int{107},
	CWE:      []int{841},
	Why: "One total is updated before a call to an outsider and its counterpart after it. A lock on the functions that write " +
		"does not help: the callee can have another protocol read the views, which then give a wrong price for a share.",
	Fix: "Update all totals before the call, or make the views revert while the lock is held.",
	Bad: `pragma solidity ^0.8.0;

contract Pool {
    uint256 public assets;
    uint256 public shares;

    function join(address referrer) external payable {
        assets += msg.value;
        (bool told, ) = referrer.call("");
        require(told);
        shares += msg.value;
    }
}`,
	Good: `pragma solidity ^0.8.0;

contract Pool {
    uint256 public assets;
    uint256 public shares;

    function join(address referrer) external payable {
        assets += msg.value;
        shares += msg.value;
        (bool told, ) = referrer.call("");
        require(told);
    }
}`,
	Check: checkReadOnlyReentrancy,
}

func checkReadOnlyReentrancy(p *rules.Pass) {
	var found tally
	for _, call := range p.Callouts() {
		if call.Handover != facts.ToOutsider {
			continue
		}
		for _, late := range call.Pending {
			if facts.MovesOwnToken(call.Entry()) && (len(call.Call.Args) > 0 || !call.Call.Ether.IsZero()) && facts.Decrease(late) != nil && showsBalance(p, call, late.Place.Var) {
				found.add(call.Op, rules.Report{
					Message: fmt.Sprintf("%s hands control to an outsider before the tokens move, so any contract that takes them in can be re-entered with old balances",
						entryLabel(call.Op)),
					Related: []rules.Note{evidence(late, "%v is updated only here", late.Place.Var)},
				})
				break
			}
			if late.Place.Var.Depth > 0 || changeOf(late) == nil || changeOf(late).Op == ir.Const {
				continue
			}
			view := call.ViewOf(late.Place.Var)
			if view == nil {
				continue
			}
			if early := counterpart(p, call, late, view); early != "" {
				found.add(call.Op, rules.Report{
					Message: fmt.Sprintf("During %s in %s, %s is already updated and %v is not, so a contract that reads them gets a wrong ratio",
						callLabel(call.Call), entryLabel(call.Op), early, late.Place.Var),
					Related: []rules.Note{evidence(late, "%v is updated only here", late.Place.Var), {At: view.Site, Message: "this view shows the old value"}},
				})
				break
			}
		}
	}
	found.report(p)
}

func showsBalance(p *rules.Pass, call *facts.Callout, variable *ir.Variable) bool {
	view := p.Entry(facts.BalanceOf)
	return view != nil && len(view.Results) == 1 && p.Mentions(view.Results[0], variable) && call.ViewOf(variable) != nil
}

func changeOf(write *ir.Op) *ir.Value { return cmp.Or(facts.Increase(write), facts.Decrease(write)) }

// counterpart names a total that moves in step with a late write and has already moved when the call is made.
func counterpart(p *rules.Pass, call *facts.Callout, late *ir.Op, view *ir.Entry) string {
	isRatio := func(with func(*ir.Value) bool) bool {
		return slices.ContainsFunc(view.Results, func(result *ir.Value) bool {
			return p.FindData(result, ir.FromStorage, func(v *ir.Value) bool {
				return v.Op == ir.Div && p.Mentions(v, late.Place.Var) && with(v)
			}) != nil
		})
	}
	if !call.Call.Ether.IsZero() && isRatio(func(v *ir.Value) bool { return v.Data&ir.FromBalance != 0 }) {
		return "the ether balance"
	}
	for _, early := range call.Entry().Ops[:call.Index] {
		if early.Kind != ir.Write || early.Place.Var.Depth > 0 || early.Place == late.Place || changeOf(early) == nil ||
			changeOf(early).Op == ir.Const || !early.Dominates(call.Op) {
			continue
		}
		inStep := (facts.Increase(early) == nil) == (facts.Increase(late) == nil) &&
			(p.Flows(changeOf(early), changeOf(late)) || p.Flows(changeOf(late), changeOf(early)))
		if inStep && call.ViewOf(early.Place.Var) != nil || isRatio(func(v *ir.Value) bool { return p.Mentions(v, early.Place.Var) }) {
			return early.Place.Var.String()
		}
	}
	return ""
}
