package analysis

import (
	"slices"

	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// subject is what is lowered and judged as one: a contract, a library, or a file's free functions.
type subject struct {
	unit       *sema.Unit
	contract   *sema.Contract // nil for free functions
	deployment *Deployment
}

func (s subject) name() string {
	if s.contract == nil {
		return "the file's functions"
	}
	return s.contract.Name.Text
}

// subjectsOf chooses what to judge. A base is judged through its heirs, where its overrides and checks are known,
// and by itself too only if it can be deployed and has a file of its own. Libraries are judged
// through their callers, and by themselves only in a file that has no contract.
func subjectsOf(units []*sema.Unit, deployment *Deployment) (subjects []subject) {
	if deployed := find(units, deployment); deployed != nil {
		return []subject{{deployed.Unit, deployed, deployment}}
	}
	covered := map[*sema.Contract]bool{}
	for _, unit := range units {
		for _, contract := range unit.Contracts {
			for _, base := range contract.Linearization[1:] {
				covered[base] = covered[base] || base.Unit == unit || base.Kind == syntax.AbstractContract
			}
		}
	}
	for _, unit := range units {
		hasContract := slices.ContainsFunc(unit.Contracts, func(c *sema.Contract) bool { return c.Kind <= syntax.AbstractContract })
		for _, contract := range unit.Contracts {
			if contract.Kind <= syntax.AbstractContract && !covered[contract] || contract.Kind == syntax.Library && !hasContract {
				subjects = append(subjects, subject{unit: unit, contract: contract})
			}
		}
		if !hasContract && slices.ContainsFunc(unit.Functions, func(f *sema.Function) bool { return f.Body != nil }) {
			subjects = append(subjects, subject{unit: unit})
		}
	}
	return subjects
}

// find returns the last contract that can be the deployed one, or nil.
func find(units []*sema.Unit, deployment *Deployment) (found *sema.Contract) {
	if deployment == nil {
		return nil
	}
	for _, unit := range units {
		for _, contract := range unit.Contracts {
			deployable := contract.Kind == syntax.PlainContract || contract.Kind == syntax.Library
			if deployable && contract.Name.Text == deployment.Name && (found == nil || found.Unit.Source.Path != deployment.Path || found.Unit == unit) {
				found = contract
			}
		}
	}
	return found
}
