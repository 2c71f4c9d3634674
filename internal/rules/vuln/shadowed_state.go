package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var shadowedState = &rules.Rule{
	ID: "shadowed-state", Title: "A state variable hides one of the same name in a base",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.Medium, SWC: []int{119}, CWE: []int{710},
	Why: "Before Solidity 0.6 both variables exist. The base's functions use one and the heir's the other, so setting it in one place " +
		"changes nothing in the other.",
	Fix: "Remove the second declaration, and set the inherited variable.",
	Bad: `pragma solidity ^0.5.0;
contract Owned {
    address owner;
    modifier onlyOwner() { require(msg.sender == owner); _; }
}
contract Shop is Owned {
    address owner;
    constructor() public { owner = msg.sender; }
}`,
	Good: `pragma solidity ^0.5.0;
contract Owned {
    address owner;
    modifier onlyOwner() { require(msg.sender == owner); _; }
}
contract Shop is Owned {
    constructor() public { owner = msg.sender; }
}`,
	CheckSource: func(p *rules.SourcePass) {
		if p.Version >= syntax.V(6, 0) {
			return // the compiler refuses it
		}
		for _, heir := range p.Contracts {
			if len(heir.Variables) == 0 || len(heir.Linearization) == 1 {
				continue
			}
			own := map[string]*sema.Variable{}
			for _, variable := range heir.Variables {
				own[variable.Name.Text] = variable
			}
			for i, base := range heir.Linearization[1:] {
				for _, hidden := range base.Variables {
					variable := own[hidden.Name.Text]
					if variable == nil || hidden.Visibility == syntax.Private || hidden.Mutability == syntax.Constant {
						continue
					}
					if user := userOf(heir, heir.Linearization[1:i+2], hidden); user != nil {
						p.Report(rules.Report{
							At: p.Site(variable.Span),
							Message: fmt.Sprintf("%s is a second variable: %s in %s still uses the one that %s declares",
								variable.Name.Text, user.Name.Text, user.Contract.Name.Text, base.Name.Text),
							Related: []rules.Note{{At: declarationSite(base.Unit, base, "", hidden.Span), Message: "this one is hidden"}},
						})
					}
				}
			}
		}
	},
}

// userOf returns a function of some bases that uses a variable and that the heir does not replace, or nil.
func userOf(heir *sema.Contract, bases []*sema.Contract, variable *sema.Variable) (user *sema.Function) {
	for _, base := range bases {
		for _, function := range base.Functions {
			if function.Body == nil || function.Kind == syntax.Constructor || heir.Override(function) != function {
				continue
			}
			function.Resolve()
			function.Body.Walk(func(s *syntax.Stmt) {
				s.X.Walk(func(e *syntax.Expr) {
					if user == nil && function.Unit.Info(e).Ref == variable {
						user = function
					}
				})
			})
		}
	}
	return user
}
