package assay

import (
	"errors"
	"slices"

	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/solidity/bundle"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// functionReaders has, for each entry in its place, a call that reads its functions. Imports play no part.
func (p *Plan) functionReaders(view passage.View) []func() Embedded {
	readers := make([]func() Embedded, p.Len())
	for _, unit := range p.work.Units {
		for index, entry := range unit.Entries {
			readers[entry.Place] = func() Embedded {
				file := Embedded{File: entry.Name, Status: OK}
				program, err := p.sourcesOf(unit, index)
				if err == nil {
					err = file.read(program, entry.Named, view)
				}
				if err != nil {
					return Embedded{File: entry.Name, Status: Failed, Diagnostics: failed(entry.Name, err).Diagnostics}
				}
				return file
			}
		}
	}
	return readers
}

func (p *Plan) sourcesOf(unit input.Unit, index int) (project.Program, error) {
	if unit.Err != nil {
		return nil, unit.Err
	}
	if unit.Address != nil {
		return nil, errors.New("only files can be embedded, not an address")
	}
	if unit.Program != nil {
		return unit.Program[index : index+1], nil
	}
	text, err := unit.Document()
	if err != nil {
		return nil, err
	}
	if !bundle.LooksLikeJSON(text) {
		return project.InMemory(map[string]string{unit.Entries[index].Name: text}, nil), nil
	}
	sources, err := bundle.Decode(text)
	if err != nil {
		return nil, err
	}
	program := slices.DeleteFunc(project.InMemory(sources.Sources, nil), func(source *project.Source) bool {
		return !p.scanner.input.Filter.Takes(source.Path)
	})
	if len(program) == 0 {
		return nil, errors.New("nothing to embed: the patterns leave out every source")
	}
	return program, nil
}

func (e *Embedded) read(program project.Program, named bool, view passage.View) error {
	files, errs := program.Parse(1)
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if len(files) == 1 {
		if err := input.CheckSolidity(files[0].Tree, named); err != nil {
			return err
		}
	}
	for _, file := range files {
		e.Functions = append(e.Functions, model.Functions(file.Tree, view)...)
		for _, problem := range file.Tree.Errors {
			gap := Diagnostic{File: file.Tree.Source.Path, Message: problem.Message}
			gap.Line, gap.Column = file.Tree.Source.Position(problem.Offset)
			e.Status, e.Diagnostics = Partial, append(e.Diagnostics, gap)
		}
	}
	return nil
}
