package label

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// daspRules returns the rules that can give a label. No model takes part, so models can be trained on the labels.
func daspRules() []*rules.Rule {
	return slices.DeleteFunc(analysis.Rules(), func(rule *rules.Rule) bool { return rule.DASP() == 0 })
}

// analyse runs rules over a contract's source, or over its code if it has no Solidity.
func analyse(contract *record.Contract, selected []*rules.Rule) (results []finding.Result, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			results, err = nil, fmt.Errorf("assay failed, which is a bug in assay: %v", fault)
		}
	}()
	deployment := analysis.Deployment{Name: contract.Name, Path: contract.File}
	files, err := parse(contract)
	if err == nil {
		return analysis.RunDeployed(files, selected, deployment), nil
	}
	code := []byte(contract.RuntimeCode)
	if len(code) == 0 {
		code, _ = evm.Runtime(contract.CreationCode)
	}
	if len(code) == 0 {
		return nil, err
	}
	return []finding.Result{analysis.Bytecode(contract.ID, code, selected, deployment)}, nil
}

var errNoSource = errors.New("the contract has no source")

func parse(contract *record.Contract) ([]*project.File, error) {
	if len(contract.Sources) == 0 {
		return nil, errNoSource
	}
	program := project.InMemory(contract.Sources, contract.Remappings)
	for _, source := range program {
		source.Reported = true // what a contract inherits is its own
	}
	files, _ := program.Parse(1) // nothing is read, so nothing fails
	if len(files) == 1 {
		return files, input.CheckSolidity(files[0].Tree, true)
	}
	return files, nil
}

// rulesBallot turns results into votes. What was found stands, but code that was not all understood is never called clean.
func rulesBallot(results []finding.Result, selected []*rules.Rule) Ballot {
	ballot := Ballot{Tool: Assay, Failure: firstGap(results)}
	for _, result := range results {
		for _, rule := range selected {
			category := Category(rule.DASP() - 1)
			if slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == rule.ID && f.Severity > finding.Info }) {
				ballot.Votes[category], ballot.Findings = Yes, append(ballot.Findings, rule.ID)
			} else if ballot.Failure == "" && !slices.Contains(result.NeedSource, rule.ID) {
				ballot.Votes[category] = max(ballot.Votes[category], No)
			}
		}
	}
	slices.Sort(ballot.Findings)
	ballot.Findings = slices.Compact(ballot.Findings)
	return ballot
}

// firstGap describes the first thing that was not understood, or returns "".
func firstGap(results []finding.Result) string {
	for _, result := range results {
		if len(result.Diagnostics) > 0 {
			return result.Diagnostics[0].Message
		}
	}
	return ""
}
