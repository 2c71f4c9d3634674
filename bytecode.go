package assay

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/evm"
)

// scanCompiled returns one result for all the contracts of a file of bytecode.
func (s *Scanner) scanCompiled(name string, contracts []evm.Compiled) Result {
	results := make([]Result, len(contracts))
	for i, contract := range contracts {
		code, _ := evm.Runtime(contract.Code)
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		results[i] = analysis.Bytecode(name, code, s.rules, analysis.Deployment{Name: cmp.Or(contract.Name, stem)})
		target, isProxy := evm.CloneTarget(code)
		if !isProxy {
			target, isProxy = evm.DelegateOf(code)
		}
		if isProxy {
			markPartial(&results[i], Diagnostic{File: name, Message: fmt.Sprintf("this is a proxy: the code that runs is at %#x, and is not in this file", target)})
		}
	}
	if len(results) == 1 {
		return results[0]
	}
	return merge(name, results)
}
