package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
)

var tokenInterface = &rules.Rule{
	ID: "token-interface", Title: "A token function does not return what its standard says",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.Medium, CWE: []int{573},
	Why: "Callers that were compiled against ERC-20 or ERC-721 revert when the expected result is missing, so tokens that reach such a " +
		"contract are stuck there.",
	Fix: "Return the value that the standard declares.",
	Bad: `contract Token {
    uint public totalSupply;
    mapping(address => uint) public balanceOf;
    function transfer(address to, uint amount) external {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
    }
}`,
	Good: `contract Token {
    uint public totalSupply;
    mapping(address => uint) public balanceOf;
    function transfer(address to, uint amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        return true;
    }
}`,
	NeedsSource: true,
	Check: func(p *rules.Pass) {
		const getApproved, isApprovedForAll = 0x081812fc, 0xe985e9c5
		standard, selectors := "ERC-20", []uint32{facts.Transfer, facts.TransferFrom, facts.Approve, facts.BalanceOf, facts.Allowance, facts.TotalSupply}
		switch {
		case p.Entry(facts.BalanceOf) == nil:
			return
		case p.Entry(facts.OwnerOf) != nil:
			standard, selectors = "ERC-721", []uint32{facts.BalanceOf, facts.OwnerOf, getApproved, isApprovedForAll}
		case p.Entry(facts.Transfer) == nil:
			return
		}
		var report rules.Report
		for _, selector := range selectors {
			switch entry := p.Entry(selector); {
			case entry == nil || len(entry.Results) > 0 || entry.Exit == nil:
			case report.Message == "":
				report.At, report.Message = entry.Site, fmt.Sprintf("%s returns nothing, so contracts that call it as %s revert", entry.Signature, standard)
			default:
				report.Related = append(report.Related, rules.Note{At: entry.Site, Message: "this returns nothing either"})
			}
		}
		if report.Message != "" {
			p.Report(report)
		}
	},
}
