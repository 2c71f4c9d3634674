package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var packedHashCollision = &rules.Rule{
	ID: "packed-hash-collision", Title: "Different arguments give the same packed hash",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.Medium, SWC: []int{133}, CWE: []int{436},
	Why: "`abi.encodePacked` writes no lengths, so `(\"ab\", \"c\")` and `(\"a\", \"bc\")` are the same bytes. A signature or an identifier " +
		"that is made from such a hash is valid for arguments that nobody meant.",
	Fix: "Use `abi.encode`.",
	Bad: `contract Names {
    mapping(bytes32 => address) holder;
    function claim(string calldata first, string calldata last) external {
        holder[keccak256(abi.encodePacked(first, last))] = msg.sender;
    }
}`,
	Good: `contract Names {
    mapping(bytes32 => address) holder;
    function claim(string calldata first, string calldata last) external {
        holder[keccak256(abi.encode(first, last))] = msg.sender;
    }
}`,
	CheckSource: func(p *rules.SourcePass) {
		isFree := func(e *syntax.Expr) bool { // a variable of no fixed length that is not the contract's own
			t := p.Info(e).Type
			variable, ok := p.Info(e).Ref.(*sema.Variable)
			return ok && (variable.Local || e.Kind == syntax.MemberExpr) && t.IsReference() && t.Length == sema.Dynamic
		}
		eachExpression(p, "Packed", func(_ *sema.Function, e *syntax.Expr) {
			if e.Kind != syntax.CallExpr || len(e.Args) != 1 || !isBuiltin(p.Info(e.X), "keccak256") {
				return
			}
			packed := e.Args[0]
			if packed.Kind != syntax.CallExpr || !isBuiltin(p.Info(packed.X), "abi.encodePacked") {
				return
			}
			for i := 1; i < len(packed.Args); i++ {
				if first, second := packed.Args[i-1], packed.Args[i]; isFree(first) && isFree(second) {
					report := rules.Report{
						At: p.Site(packed.Span), Severity: finding.Low,
						Message: fmt.Sprintf("Moving data from the end of %s to the start of %s leaves this hash the same", first.Text, second.Text),
					}
					if p.Info(first).Type.Kind == sema.Array && p.Info(first).Type.Elem.Kind == p.Info(second).Type.Elem.Kind {
						report.Severity = finding.Medium
					}
					p.Report(report)
				}
			}
		})
	},
}
