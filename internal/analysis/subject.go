package analysis

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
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

// The limits of one file. Each heir is judged with all that it inherits, so the work can be the square of the text.
const (
	mostSubjects = 10_000
	mostMembers  = 500_000
)

// withinLimits drops the subjects past a file's limits, and returns an outcome that says so for each such file.
func withinLimits(subjects []subject) (kept []subject, refusals []outcome) {
	var unit *sema.Unit
	var count, members int
	for _, s := range subjects {
		if s.unit != unit {
			unit, count, members = s.unit, 0, 0
		}
		if count > mostSubjects || members > mostMembers {
			continue
		}
		if count++; s.contract != nil {
			for _, base := range s.contract.Linearization {
				members += len(base.Functions) + len(base.Variables)
			}
		}
		if count <= mostSubjects && members <= mostMembers {
			kept = append(kept, s)
			continue
		}
		refusals = append(refusals, outcome{home: unit.Source, diagnostics: []finding.Diagnostic{{File: unit.Source.Path, Message: fmt.Sprintf(
			"more than %d contracts, or %d members counted in each heir: %s and all after it are left out", mostSubjects, mostMembers, s.name())}}})
	}
	return kept, refusals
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
