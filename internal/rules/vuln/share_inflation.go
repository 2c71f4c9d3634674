package vuln

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/rules"
)

var shareInflation = &rules.Rule{
	ID:       "share-inflation",
	Title:    "The first depositor can inflate the price of a share",
	Kind:     finding.Vulnerability,
	Category: rules.FrontRunning,
	Severity: finding.Medium,
	SWC:      []int{114},
	CWE:      []int{682},
	Why: "Shares are issued in proportion to the vault's balance, rounded down, and the first deposit sets the scale. The first " +
		"depositor can buy one share and then send the vault a large gift. Later deposits round down to few shares or none, and " +
		"the one share takes the rest.",
	Fix: "Add virtual shares and assets to both sides of the ratio, lock some shares from the first deposit, or count deposits " +
		"in a variable.",
	Bad: `pragma solidity ^0.8.0;

interface IERC20 {
    function balanceOf(address account) external view returns (uint256);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Vault {
    IERC20 asset;
    uint256 supply;
    mapping(address => uint256) shares;

    function deposit(uint256 amount) external {
        uint256 held = asset.balanceOf(address(this));
        uint256 minted = supply == 0 ? amount : amount * supply / held;
        supply += minted;
        shares[msg.sender] += minted;
        require(asset.transferFrom(msg.sender, address(this), amount));
    }
}`,
	Good: `pragma solidity ^0.8.0;

interface IERC20 {
    function balanceOf(address account) external view returns (uint256);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Vault {
    IERC20 asset;
    uint256 supply;
    mapping(address => uint256) shares;

    function deposit(uint256 amount) external {
        uint256 held = asset.balanceOf(address(this));
        uint256 minted = amount * (supply + 1000) / (held + 1);
        supply += minted;
        shares[msg.sender] += minted;
        require(asset.transferFrom(msg.sender, address(this), amount));
    }
}`,
	Check: checkShareInflation,
}

func checkShareInflation(p *rules.Pass) {
	for _, write := range p.Ops(ir.Write) {
		minted := facts.Increase(write)
		if minted == nil || write.Place.Var.Depth > 0 || minted.Data&(ir.FromBalance|ir.FromCall) == 0 {
			continue
		}
		supply := p.Load(write.Place)
		ratio := p.FindData(minted, ir.FromStorage, func(v *ir.Value) bool {
			return v.Op == ir.Div && v.X.Op == ir.Mul && v.X.Other(supply) != nil && p.HoldingIn(v.Y) != nil && (v.Y.Op != ir.Add || v.Y.Y.Op != ir.Const)
		})
		if ratio == nil || !isCredited(write.Entry(), minted) || !p.Exposed(write) || isSeeded(p, write) || refusesDust(p, write, ratio) {
			continue
		}
		at := write
		for _, op := range write.Entry().Ops[:write.Index] {
			if op.Kind == ir.Compute && op.Value == ratio {
				at = op
			}
		}
		p.Report(rules.Report{
			At: at.Site.OutsideLibraries(),
			Message: fmt.Sprintf("%s issues shares against the contract's balance, rounded down: the first depositor can buy one share, "+
				"send a gift, and keep the deposits that follow", entryLabel(write)),
			Related: []rules.Note{evidence(write, "the shares are issued here")},
		})
	}
}

// isCredited reports whether an amount is also added to some account.
func isCredited(entry *ir.Entry, amount *ir.Value) bool {
	return slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
		return op.Kind == ir.Write && op.Place.Var.Depth > 0 && facts.Increase(op) == amount
	})
}

// isSeeded reports whether some shares exist from the start, or are set aside by the first deposit.
func isSeeded(p *rules.Pass, mint *ir.Op) bool {
	if deployed := p.Deployed(mint.Place); deployed != nil && !deployed.IsZero() {
		return true
	}
	type key struct{ *ir.Variable }
	return facts.Keep(p.Contract, key{mint.Place.Var}, func() bool {
		return slices.ContainsFunc(p.Writes(mint.Place.Var), func(write *ir.Op) bool {
			added := facts.Increase(write)
			return added != nil && p.Settled(added).IsTrue()
		})
	})
}

// refusesDust reports whether the depositor can name the least number of shares that they accept.
func refusesDust(p *rules.Pass, mint *ir.Op, ratio *ir.Value) bool {
	for guard := range facts.Conditions(mint.Block) {
		if test := guard.Cond; test.Op == ir.Less && !guard.Holds && test.Y.Op == ir.Param && p.Flows(ratio, test.X) {
			return true
		}
	}
	return false
}
