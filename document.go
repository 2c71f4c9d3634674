package assay

import (
	"cmp"
	"errors"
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
func (s *Scanner) scanDocument(entry input.Entry, text string, workers int) Result {
	if !bundle.LooksLikeJSON(text) {
		program := project.InMemory(map[string]string{entry.Name: text}, nil)
		return s.scanProgram(program, []input.Entry{entry}, workers)[0]
	}
	sources, err := bundle.Decode(text)
	if err != nil {
		return failed(entry.Name, err)
	}
	result, err := s.scanBundle(entry.Name, sources, workers)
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
func (s *Scanner) scanBundle(name string, sources *bundle.Bundle, workers int) (Result, error) {
	program := project.InMemory(sources.Sources, sources.Remappings)
	for _, src := range program {
		src.Path = confine(src.Path)
	}
	files, _ := program.Parse(workers) // nothing is read, so nothing fails
	if len(files) == 1 {
		if err := input.CheckSolidity(files[0].Tree, true); err != nil {
			return Result{}, err
		}
	}
	deployed := func(file *project.File) bool { return declaresDeployed(file, sources) }
	taken := func(file *project.File) bool { return s.input.Filter.Takes(file.Tree.Source.Path) }
	own := func(file *project.File) bool {
		return taken(file) && project.UnitRole(file.Tree.Source.Path)&^s.input.With == 0
	}
	// In an explorer's reply a path such as @openzeppelin/… proves nothing, so none is left out by it.
	choices := []func(*project.File) bool{deployed, taken}
	if sources.Contract == "" {
		choices[0] = own
	}
	for _, reported := range choices {
		if slices.ContainsFunc(files, reported) {
			for _, file := range files {
				file.Reported = reported(file)
			}
			return merge(name, analysis.Run(files, s.rules, workers)), nil
		}
	}
	return Result{}, errors.New("nothing to scan: the patterns leave out every source")
}

// confine makes the name of a source, which its submitter chose, a path that cannot lead out of a folder.
func confine(name string) string {
	inside := path.Clean("/" + strings.NewReplacer(`\`, "/", ":", "").Replace(name))
	return cmp.Or(inside[1:], "Contract.sol")
}

func declaresDeployed(file *project.File, sources *bundle.Bundle) bool {
	if _, listed := sources.Sources[sources.ContractFile]; listed && file.Tree.Source.Path != confine(sources.ContractFile) {
		return false
	}
	return slices.ContainsFunc(file.Tree.Contracts, func(contract *syntax.Contract) bool {
		return contract.Name.Text == sources.Contract
	})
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
		merged.Tokens = append(merged.Tokens, result.Tokens...)
	}
	return merged
}
