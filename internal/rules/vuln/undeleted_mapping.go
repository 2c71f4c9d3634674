package vuln

import (
	"fmt"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

var undeletedMapping = &rules.Rule{
	ID: "undeleted-mapping", Title: "delete leaves a mapping inside a struct as it was",
	Kind: finding.Vulnerability, Category: rules.Other, Severity: finding.Low, CWE: []int{459},
	Why: "`delete` cannot clear a mapping. Its entries survive, and come back when the same key or index is used again.",
	Fix: "Clear the entries one by one, or never reuse the key.",
	Bad: `contract Polls {
    struct Poll { uint votes; mapping(address => bool) voted; }
    mapping(uint => Poll) polls;
    function restart(uint id) external { delete polls[id]; }
}`,
	Good: `contract Polls {
    struct Poll { uint votes; mapping(address => bool) voted; }
    mapping(uint => mapping(uint => Poll)) polls;
    mapping(uint => uint) round;
    function restart(uint id) external { round[id]++; }
}`,
	CheckSource: func(p *rules.SourcePass) {
		eachStatement(p, "", func(_ *sema.Function, s *syntax.Stmt) {
			e := s.X
			if e == nil || e.Kind != syntax.UnaryExpr || e.Op != syntax.Delete {
				return
			}
			if field := mappingIn(p.Info(e.X).Type, map[*sema.Type]bool{}); field != nil {
				p.Report(rules.Report{At: p.Site(e.Span), Message: fmt.Sprintf("This leaves every entry of the mapping %s in place", field.Name.Text)})
			}
		})
	},
}

func mappingIn(t *sema.Type, seen map[*sema.Type]bool) *sema.Variable {
	for t.Kind == sema.Array {
		t = t.Elem
	}
	if t.Kind != sema.Struct || seen[t] {
		return nil
	}
	seen[t] = true
	for _, field := range t.Fields {
		if field.Type.Kind == sema.Mapping {
			return field
		}
		if inner := mappingIn(field.Type, seen); inner != nil {
			return inner
		}
	}
	return nil
}
