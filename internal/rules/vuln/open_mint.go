package vuln

import (
	"cmp"
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var openMint = &rules.Rule{
	ID: "open-mint", Title: "Anyone can credit an account out of nothing",
	Kind: finding.Vulnerability, Category: rules.AccessControl, Severity: finding.High, SWC: []int{105}, CWE: []int{284, 862},
	Why: "The function raises a token balance, or a deposit that can be withdrawn, by an amount that the caller names or as often as " +
		"they like. Nothing is paid, proved or taken from anyone, so the caller can drain the pool or the market behind it.",
	Fix: "Let only a minter call it, or take the payment in the same call.",
	Bad: `contract Token {
    address owner = msg.sender;
    mapping(address => uint) public balanceOf;
    function mint(address to, uint amount) external { balanceOf[to] += amount; }
}`,
	Good: `contract Token {
    address owner = msg.sender;
    mapping(address => uint) public balanceOf;
    function mint(address to, uint amount) external { require(msg.sender == owner); balanceOf[to] += amount; }
}`,
	Check: func(p *rules.Pass) {
		if p.Entry(facts.OwnerOf) != nil {
			return // collectibles are often given away on purpose
		}
		var reported *ir.Entry
		for _, write := range p.Ops(ir.Write) {
			amount, selector := cmp.Or(facts.Increase(write), write.Value), write.Entry().Selector
			if write.Place.Var.Depth == 0 || write.Entry() == reported || amount.IsZero() || facts.IsTokenMove(selector) || !p.Open(write) {
				continue
			}
			worth := p.Redemption(write.Place.Var)
			if worth.Frame == nil || !write.Place.HasKey(func(key *ir.Value) bool { return key.Bits == 160 && namesAccount(p, write, key) }) ||
				!p.Unbacked(write) || !isUnrationed(p, write, amount) || p.Once(write) {
				continue
			}
			reported = write.Entry()
			reportOpen(p, write, rules.Report{
				Message: fmt.Sprintf("Anyone can call %s and raise an account's %s, with nothing of worth paid", entryLabel(write), write.Place.Var),
				Related: []rules.Note{{At: worth, Message: "it is honoured here"}},
			})
		}
	},
}

// isUnrationed reports whether the caller names the amount, or can have a fixed one again and again.
func isUnrationed(p *rules.Pass, write *ir.Op, amount *ir.Value) bool {
	if amount.Data&ir.FromInput != 0 {
		return p.Chooses(write, amount) && p.Unbounded(write, amount, 32)
	}
	if p.Settled(amount).Op != ir.Const || facts.Increase(write) == nil {
		return false
	}
	for guard := range facts.Conditions(write.Block) {
		if guard.Cond.Any&(ir.FromStorage|ir.FromCall) != 0 &&
			(guard.Cond.Op != ir.Less || guard.Cond.X.Op != ir.Add || guard.Cond.X.Other(guard.Cond.Y) == nil) {
			return false
		}
	}
	return true
}
