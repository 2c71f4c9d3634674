package assay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/similar"
)

type (
	// Relative is a file, or one function, that is like the target. Its JSON is a line of "assay similar".
	Relative = similar.Relative
	// Match pairs a function of the target with the one most like it.
	Match = similar.Match
)

// SimilarOptions says what [Plan.Similar] looks for.
type SimilarOptions struct {
	// Contract narrows the target to the functions that one contract declares.
	Contract string
	// Function, if set, ranks functions instead of files. It is a name, Contract.name, or the number of a line within it.
	Function string
	// Top is how many relatives are returned. The default is 10.
	Top int
	// Read, if set, is told of the target, and then of each file that has been searched or could not be.
	Read func(Embedded)
}

// Similar returns the target's nearest relatives among the plan's files, nearest first. Names, constants and layout
// play no part, and a rare function counts for more than one that most of the files have. The target's own file is left out.
func (p *Plan) Similar(ctx context.Context, e *Embedder, target Input, options SimilarOptions) ([]Relative, error) {
	if options.Read == nil {
		options.Read = func(Embedded) {}
	}
	wanted, err := p.scanner.targetFunctions(ctx, target, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", target.local.Name, err)
	}
	index := similar.NewIndex(func(ctx context.Context, code []string) ([][]float32, error) {
		return e.encoder.Texts(ctx, e.view.Spell(code))
	})
	own, _ := os.Stat(target.local.Name) // nil unless it is on disk
	for _, read := range p.functionReaders(passage.Functions) {
		file := read()
		info, _ := os.Stat(file.File)
		if file.Status != Failed && (target.local.Stream != nil || !os.SameFile(own, info)) {
			if err := index.Add(ctx, file.File, withBodies(file.Functions)); err != nil {
				return nil, err
			}
		}
		options.Read(file)
	}
	top := cmp.Or(max(options.Top, 0), 10)
	if options.Function != "" {
		return index.Functions(ctx, wanted[0], top)
	}
	return index.Files(ctx, wanted, top)
}

func withBodies(functions []Function) (all []similar.Function) {
	for _, f := range functions {
		if one := (similar.Function{Location: f.Location, Text: f.Text}); one.HasBody() {
			all = append(all, one)
		}
	}
	return all
}

// targetFunctions returns at least one function, and exactly one if the options name it.
func (s *Scanner) targetFunctions(ctx context.Context, target Input, options SimilarOptions) ([]similar.Function, error) {
	plan, err := s.Plan(ctx, target)
	if err != nil {
		return nil, err
	}
	if plan.Len() != 1 {
		return nil, fmt.Errorf("the target must be one file, and this has %d", plan.Len())
	}
	file := plan.functionReaders(passage.Functions)[0]()
	if file.Status == Failed {
		return nil, errors.New(file.Diagnostics[0].Message)
	}
	options.Read(file)
	functions := slices.DeleteFunc(withBodies(file.Functions), func(f similar.Function) bool {
		return options.Contract != "" && f.Contract != options.Contract || options.Function != "" && !answersTo(f, options.Function)
	})
	switch {
	case len(functions) == 0 && options.Contract+options.Function == "":
		return nil, errors.New("it has no function with a body")
	case len(functions) == 0:
		return nil, fmt.Errorf("no function with a body is found by %q", strings.Trim(options.Contract+"."+options.Function, "."))
	case len(functions) > 1 && options.Function != "":
		places := make([]string, len(functions))
		for index, f := range functions {
			places[index] = fmt.Sprintf("%s.%s at line %d", f.Contract, f.Function, f.Line)
		}
		return nil, fmt.Errorf("%q may be %s: give its contract or its line", options.Function, strings.Join(places, ", or "))
	}
	return functions, nil
}

func answersTo(f similar.Function, name string) bool {
	if line, err := strconv.Atoi(name); err == nil {
		return f.Line <= line && line <= f.EndLine
	}
	name = strings.TrimSuffix(name, "()")
	return name == f.Function || name == f.Contract+"."+f.Function
}
