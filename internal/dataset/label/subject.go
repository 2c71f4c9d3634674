package label

import (
	"cmp"
	"errors"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// subject is a contract with its sources parsed.
type subject struct {
	contract *record.Contract
	files    []*project.File
	// sourceErr says why the contract has no Solidity.
	sourceErr error
}

func newSubject(contract *record.Contract) *subject {
	s := &subject{contract: contract}
	program := project.InMemory(contract.Sources, contract.Remappings)
	for _, source := range program {
		source.Reported = true // what a contract inherits is its own
	}
	files, errs := program.Parse(1)
	if s.sourceErr = cmp.Or(errs...); s.sourceErr != nil {
		return s
	}
	switch s.files = files; len(files) {
	case 0:
		s.sourceErr = errors.New("the contract has no source")
	case 1:
		s.sourceErr = input.CheckSolidity(s.files[0].Tree, true)
	}
	return s
}

// analyse runs rules over the source, or over the code if there is no Solidity.
func (s *subject) analyse(selected []*rules.Rule) (results []finding.Result, err error) {
	bug := fault.Contain(func() { results, err = s.runRules(selected) })
	return results, cmp.Or(bug, err)
}

func (s *subject) runRules(selected []*rules.Rule) ([]finding.Result, error) {
	deployment := analysis.Deployment{Name: s.contract.Name, Path: s.contract.File}
	if s.sourceErr == nil {
		return analysis.RunDeployed(s.files, selected, deployment), nil
	}
	code := runtimeCode(s.contract)
	if len(code) == 0 {
		return nil, s.sourceErr
	}
	return []finding.Result{analysis.Bytecode(s.contract.ID, code, selected, deployment)}, nil
}

func runtimeCode(contract *record.Contract) []byte {
	if len(contract.RuntimeCode) > 0 {
		return contract.RuntimeCode
	}
	code, _ := evm.Runtime(contract.CreationCode)
	return code
}
