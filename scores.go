package assay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/parallel"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/sema"
)

// BuiltInModel names the model that scans use by default.
func BuiltInModel() string {
	source, _ := model.Find(context.Background(), "", nil) // a test loads it
	return source.Manifest.Title()
}

// Model names the model that gives the scanner's scores, or is empty if there is none.
func (s *Scanner) Model() string {
	if s.scorer == nil {
		return ""
	}
	return s.scorer.Manifest.Title()
}

func (s *Scanner) openModel(options Options) error {
	if options.NoModel {
		if options.Model != "" {
			return errors.New("a model is named, and yet none is wanted")
		}
		return nil
	}
	source, err := model.Find(context.Background(), options.Model, options.Downloading)
	if err != nil {
		return err
	}
	if s.scorer, err = model.NewScorer(source, options.CacheDir, s.input.Workers); err != nil || options.Model == "" {
		return err
	}
	if s.scorer.NeedsRules() && len(s.rules) < len(allRules()) {
		return fmt.Errorf("the model %s reads what every rule finds, so no rule can be left out", options.Model)
	}
	return s.scorer.Load()
}

// scoreEach scores the reported files of a program, whose results are in their order.
func (s *Scanner) scoreEach(ctx context.Context, files []*project.File, results []Result, workers int) {
	if s.scorer == nil {
		return
	}
	units := reportedUnits(files, results)
	parallel.Each(len(units), workers, func(index int) {
		// What a file inherits is reported with the file that declares it.
		owns := func(path string) bool { return path == results[index].File }
		s.score(ctx, passage.Subject{Units: units[index : index+1]}, &results[index], owns)
	})
}

// scoreWhole scores the reported files of a program as one, or only what is part of a contract, if that is named.
func (s *Scanner) scoreWhole(ctx context.Context, files []*project.File, contract string, result Result) Result {
	if s.scorer != nil {
		if units := reportedUnits(files, []Result{result}); units != nil {
			s.score(ctx, passage.Subject{Units: units, Contract: contract}, &result, func(string) bool { return true })
		}
	}
	return result
}

// reportedUnits returns nil if the declarations could not be analysed, which the results already say.
func reportedUnits(files []*project.File, results []Result) []*sema.Unit {
	if slices.ContainsFunc(results, func(result Result) bool { return result.Status == Failed }) {
		return nil
	}
	return slices.DeleteFunc(sema.Declare(files), func(unit *sema.Unit) bool { return !unit.File.Reported })
}

// score warns of a fault and goes on, since the rules' findings stand without the model.
func (s *Scanner) score(ctx context.Context, subject passage.Subject, result *Result, owns func(path string) bool) {
	var err error
	bug := fault.Contain(func() {
		if err = s.scorer.Score(ctx, subject, result); err == nil {
			s.scorer.Suspect(result, s.seeks, owns)
		}
	})
	if err = cmp.Or(bug, err); err != nil {
		result.Scores, result.Weighed = nil, nil
		result.Warnings = append(result.Warnings, Diagnostic{File: result.File, Message: "the model gave no scores: " + err.Error()})
	}
}

// seeks reports whether no rule of a category has been left out, so that their silence means something.
func (s *Scanner) seeks(category string) bool {
	return !slices.ContainsFunc(allRules(), func(rule *Rule) bool { return rule.Category == category && !slices.Contains(s.rules, rule) })
}

// mergeScores keeps, for each label, the opinion of the result that scores highest.
func mergeScores(merged *Result, result Result) {
	for label, score := range result.Scores {
		if merged.Scores == nil {
			merged.Scores, merged.Weighed = map[string]float64{}, map[string][]Weighed{}
		}
		if highest, known := merged.Scores[label]; !known || score > highest {
			if merged.Scores[label] = score; result.Weighed[label] != nil {
				merged.Weighed[label] = result.Weighed[label]
			}
		}
	}
}
