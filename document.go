package assay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/solidity/bundle"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// scanDocument scans a text that may not reach the disk.
func (s *Scanner) scanDocument(ctx context.Context, entry input.Entry, text string, workers int) Result {
	if contracts, isBytecode, err := input.Bytecode(entry.Name, text); err != nil {
		return failed(entry.Name, err)
	} else if isBytecode {
		return s.scanCompiled(entry.Name, contracts)
	}
	if !bundle.LooksLikeJSON(text) {
		program := project.InMemory(map[string]string{entry.Name: text}, nil)
		return s.scanProgram(ctx, program, []input.Entry{entry}, workers)[0]
	}
	sources, err := bundle.Decode(text)
	if err != nil {
		return failed(entry.Name, err)
	}
	result, err := s.scanBundle(ctx, entry.Name, sources, nil, workers)
	if err != nil {
		return failed(entry.Name, err)
	}
	if sources.Proxy {
		where := cmp.Or(sources.Implementation, "another address")
		markPartial(&result, Diagnostic{File: entry.Name, Message: "this is a proxy: the code that runs is at " + where + ", and is not in this reply"})
	}
	return result
}

// scanBundle returns one result for all the sources, whose locations carry their own names.
// storage reads the contract where it is deployed, and may be nil.
func (s *Scanner) scanBundle(ctx context.Context, name string, sources *bundle.Bundle, storage storageReader, workers int) (Result, error) {
	program := project.InMemory(sources.Sources, sources.Remappings)
	for _, src := range program {
		src.Path, src.Reported = confine(src.Path), true
	}
	files, errs := program.Parse(workers)
	if err := cmp.Or(errs...); err != nil {
		return Result{}, err
	}
	if len(files) == 1 {
		if err := input.CheckSolidity(files[0].Tree, true); err != nil {
			return Result{}, err
		}
	}
	if sources.Contract == "" {
		if err := s.chooseReported(files); err != nil {
			return Result{}, err
		}
		return s.scoreWhole(ctx, files, "", merge(name, analysis.Run(files, s.rules, workers))), nil
	}
	// All the code of a deployed contract is its own: a path such as @openzeppelin/… proves nothing here.
	deployment := analysis.Deployment{Name: sources.Contract, Path: confine(sources.ContractFile), Storage: storage}
	result := merge(name, analysis.RunDeployed(files, s.rules, deployment))
	if !slices.ContainsFunc(files, func(file *project.File) bool { return declares(file, sources.Contract) }) {
		markPartial(&result, Diagnostic{File: name, Message: fmt.Sprintf(
			"the sources lack the deployed contract %q, so all those that they have were judged", sources.Contract)})
	}
	return s.scoreWhole(ctx, files, sources.Contract, result), nil
}

// chooseReported leaves out the dependencies and tests of a compiler's input, unless it has nothing else.
func (s *Scanner) chooseReported(files []*project.File) error {
	for _, with := range []Role{s.input.With, Dependencies | Tests | Scripts} {
		for _, file := range files {
			name := file.Tree.Source.Path
			file.Reported = s.input.Filter.Takes(name) && project.UnitRole(name)&^with == 0
		}
		if slices.ContainsFunc(files, func(file *project.File) bool { return file.Reported }) {
			return nil
		}
	}
	return errors.New("nothing to scan: the patterns leave out every source")
}

// confine makes the name of a source, which its submitter chose, a path that cannot lead out of a folder.
func confine(name string) string {
	inside := path.Clean("/" + strings.NewReplacer(`\`, "/", ":", "").Replace(name))
	return cmp.Or(inside[1:], "Contract.sol")
}

func declares(file *project.File, name string) bool {
	return slices.ContainsFunc(file.Tree.Contracts, func(contract *syntax.Contract) bool { return contract.Name.Text == name })
}

// merge joins the results of several files under one name, and keeps what they share once.
func merge(name string, results []Result) Result {
	type identity struct {
		fingerprint, file string
		line, column      int
	}
	merged := Result{File: name, Status: OK, Findings: []Finding{}, Diagnostics: []Diagnostic{}}
	found, noted := map[identity]bool{}, map[Diagnostic]bool{}
	for _, result := range results {
		if result.Status != OK {
			merged.Status = Partial
		}
		for _, f := range result.Findings {
			if id := (identity{f.Fingerprint, f.Location.File, f.Location.Line, f.Location.Column}); !found[id] {
				found[id] = true
				merged.Findings = append(merged.Findings, f)
			}
		}
		for _, diagnostic := range result.Diagnostics {
			if !noted[diagnostic] {
				noted[diagnostic] = true
				merged.Diagnostics = append(merged.Diagnostics, diagnostic)
			}
		}
		merged.Warnings = append(merged.Warnings, result.Warnings...)
		mergeScores(&merged, result)
		merged.Tokens = append(merged.Tokens, result.Tokens...)
		if result.NeedSource != nil {
			merged.NeedSource = result.NeedSource
		}
	}
	for index := range merged.Tokens {
		merged.Tokens[index].Incomplete = merged.Tokens[index].Incomplete || merged.Status != OK
	}
	return merged
}
