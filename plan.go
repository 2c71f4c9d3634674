package assay

import (
	"context"
	"slices"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/parallel"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/suppress"
)

// Plan is a scan whose files have been found and grouped, but not yet analysed.
type Plan struct {
	scanner *Scanner
	work    *input.Plan
}

// Plan finds the files of the inputs and follows their imports. The only error is ctx's.
func (s *Scanner) Plan(ctx context.Context, inputs ...Input) (*Plan, error) {
	local := make([]input.Input, len(inputs))
	for index, in := range inputs {
		local[index] = in.local
	}
	work, err := input.Prepare(ctx, local, s.input)
	if err != nil {
		return nil, err
	}
	return &Plan{scanner: s, work: work}, nil
}

// Len returns the number of results that Run gives.
func (p *Plan) Len() int { return p.work.Entries }

// LeftOut returns the number of tests and scripts that are not reported; see [Options].With.
func (p *Plan) LeftOut() int { return p.work.LeftOut }

// Run scans, and hands each result to emit on the calling goroutine, in the same order on every run.
// Only files linked by imports are in memory together. It stops at the first error of emit or ctx.
func (p *Plan) Run(ctx context.Context, emit func(Result) error) error {
	units := p.work.Units
	// The files of one program need not be neighbours in the output, so some results wait for their turn.
	waiting, done, next := map[int]Result{}, 0, 0
	scan := func(index int) []Result { return p.scanUnit(ctx, units[index]) }
	workers := p.scanner.input.Workers
	if slices.ContainsFunc(units, func(unit input.Unit) bool { return unit.Address != nil }) {
		workers = max(workers, addressWorkers)
	}
	return parallel.Ordered(ctx, len(units), workers, scan, func(results []Result) error {
		for index, entry := range units[done].Entries {
			waiting[entry.Place] = results[index]
		}
		done++
		for result, ready := waiting[next]; ready; result, ready = waiting[next] {
			delete(waiting, next)
			next++
			if err := emit(result); err != nil {
				return err
			}
		}
		return nil
	})
}

// scanUnit returns a result for each of the unit's entries.
func (p *Plan) scanUnit(ctx context.Context, unit input.Unit) (results []Result) {
	// This is a goroutine of the plan's, where no caller could recover.
	if err := fault.Contain(func() { results = p.judgeUnit(ctx, unit) }); err != nil {
		for _, entry := range unit.Entries {
			results = append(results, failed(entry.Name, err))
		}
	}
	return results
}

func (p *Plan) judgeUnit(ctx context.Context, unit input.Unit) []Result {
	workers := p.scanner.input.Workers
	if len(unit.Program) <= 1 && len(p.work.Units) >= workers {
		workers = 1 // the other cores have units of their own
	}
	if unit.Program != nil {
		return p.scanner.judgeProgram(ctx, unit.Program, unit.Entries, workers, p.scanner.comments)
	}
	if unit.Address != nil {
		return []Result{p.scanner.scanAddress(ctx, *unit.Address)}
	}
	entry, err := unit.Entries[0], unit.Err
	var text string
	if err == nil {
		text, err = unit.Document()
	}
	if err != nil {
		return []Result{failed(entry.Name, err)}
	}
	return []Result{p.scanner.scanDocument(ctx, entry, text, workers)}
}

// scanProgram is judgeProgram for someone else's text, whose comments suppress nothing.
func (s *Scanner) scanProgram(ctx context.Context, program project.Program, entries []input.Entry, workers int) []Result {
	return s.judgeProgram(ctx, program, entries, workers, false)
}

// judgeProgram returns a result for each entry. The program starts with their sources.
func (s *Scanner) judgeProgram(ctx context.Context, program project.Program, entries []input.Entry, workers int, heedComments bool) []Result {
	files, errs := program.Parse(workers)
	for index, entry := range entries {
		if file := files[index]; file != nil {
			errs[index] = input.CheckSolidity(file.Tree, entry.Named)
			file.Reported = errs[index] == nil
		}
	}
	parsed := slices.DeleteFunc(slices.Clone(files), func(file *project.File) bool { return file == nil })
	analysed := analysis.Run(parsed, s.rules, workers)
	s.scoreEach(ctx, parsed, analysed, workers)
	results := make([]Result, len(entries))
	for index, entry := range entries {
		if errs[index] != nil {
			results[index] = failed(entry.Name, errs[index])
			continue
		}
		results[index], analysed = analysed[0], analysed[1:]
		if heedComments {
			suppress.Apply(&results[index], files[index].Tree, allRules(), s.rules)
		}
	}
	return results
}
