package assay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/labels"
	"github.com/assay-scan/assay/internal/metrics"
	"github.com/assay-scan/assay/internal/model"
)

type (
	// Metrics measures one judge on all labels.
	Metrics = metrics.Report
	// Figures are the measures of one label, or of many together. One that cannot be told is NaN.
	Figures = metrics.Figures
)

// EvalOptions says what [Scanner.Evaluate] measures.
type EvalOptions struct {
	// Labels is the path of the table. The default is the folder's labels.csv or DIVE_Labels.csv.
	Labels string
	// Split chooses rows by the table's "split" column, or is "all". The default is "test" if the table has splits.
	Split string
	// Judges are by default the rules, and if the scanner has a model, that and both.
	Judges []Judge
	// Scanned, if set, is told of each file's result, and how many there will be.
	Scanned func(result Result, total int)
}

// Evaluation is how well scans agree with a table of labels.
type Evaluation struct {
	Labels string `json:"labels"`
	Split  string `json:"split"`
	// Model is empty if the scanner has none.
	Model string `json:"model,omitempty"`
	Files int    `json:"files"`
	// Partial and Failed count the files that were not wholly analysed. They are scored by what was found.
	Partial int `json:"partial"`
	Failed  int `json:"failed"`
	// Unscored counts the files to which the model gave no scores, such as bytecode. It flags nothing in them.
	Unscored int `json:"unscored"`
	// Missing names the table's contracts that have no file. They are not scored.
	Missing  []string  `json:"missing"`
	Verdicts []Verdict `json:"verdicts"`
}

// Verdict is how one judge fared.
type Verdict struct {
	Judge   Judge   `json:"judge"`
	Metrics Metrics `json:"metrics"`
	// Unjudged are the table's labels of which it knows nothing. They count in none of its figures.
	Unjudged []string  `json:"unjudged"`
	Mistakes []Mistake `json:"mistakes,omitempty"`
}

// Mistake is a label that was missed, if it holds, or else a false alarm.
type Mistake struct {
	File  string `json:"file"`
	Label string `json:"label"`
	Holds bool   `json:"holds"`
}

// Evaluate scans each file of a labelled folder once, and measures the judges against its labels.
// A label is judged for the whole file.
func (s *Scanner) Evaluate(ctx context.Context, folder string, options EvalOptions) (*Evaluation, error) {
	judges, err := s.chooseJudges(options.Judges)
	if err != nil {
		return nil, err
	}
	set, err := labels.Read(folder, options.Labels)
	if err != nil {
		return nil, err
	}
	e := &Evaluation{Labels: set.Table, Model: s.Model(), Missing: append([]string{}, set.Missing...)}
	s.recallSplits(set)
	if e.Split, err = keepSplit(set, labels.SplitName(options.Split)); err != nil {
		return nil, fmt.Errorf("%s: %w", set.Table, err)
	}
	sheet := newScoreSheet(set.Names, judges, s.rules)
	err = s.scanRows(ctx, set.Rows, func(result Result) {
		e.count(&result)
		sheet.add(&result)
		if options.Scanned != nil {
			options.Scanned(result, len(set.Rows))
		}
	})
	if err != nil {
		return nil, err
	}
	for _, judge := range judges {
		e.Verdicts = append(e.Verdicts, verdictOn(judge, set, sheet))
	}
	return e, nil
}

func (s *Scanner) chooseJudges(wanted []Judge) ([]Judge, error) {
	for _, judge := range wanted {
		if !slices.Contains(Judges(), judge) {
			return nil, fmt.Errorf("unknown judge %q: use rules, model, both or suspicions", judge)
		}
		if judge != ByRules && s.scorer == nil {
			return nil, fmt.Errorf("the judge %q needs a model", judge)
		}
	}
	switch {
	case len(wanted) > 0:
		return wanted, nil
	case s.scorer == nil:
		return []Judge{ByRules}, nil
	}
	return []Judge{ByRules, ByModel, ByBoth}, nil
}

func (e *Evaluation) count(result *Result) {
	e.Files++
	if e.Model != "" && len(result.Scores) == 0 {
		e.Unscored++
	}
	switch result.Status {
	case Partial:
		e.Partial++
	case Failed:
		e.Failed++
	}
}

// recallSplits gives a table with no splits those that the model's training drew, so that it is not scored on what it learnt.
func (s *Scanner) recallSplits(set *labels.Set) {
	if s.scorer == nil || s.scorer.Manifest.Seen == nil || slices.ContainsFunc(set.Rows, func(row labels.Row) bool { return row.Split != "" }) {
		return
	}
	splits := make([]string, len(set.Rows))
	for index, row := range set.Rows {
		key, _ := model.FileKey(row.File) // the scan reports a file that cannot be read
		splits[index] = s.scorer.Manifest.Seen[key]
	}
	if cmp.Or(splits...) != "" {
		for index, split := range splits {
			set.Rows[index].Split = cmp.Or(split, "test")
		}
	}
}

// keepSplit drops the rows of the other splits, and returns the name of that which is left.
func keepSplit(set *labels.Set, wanted string) (string, error) {
	splits := map[string]bool{}
	for _, row := range set.Rows {
		if row.Split != "" {
			splits[row.Split] = true
		}
	}
	switch {
	case wanted == "all", wanted == "" && len(splits) == 0:
		return "all", nil
	case wanted == "":
		wanted = "test"
	}
	if !splits[wanted] {
		choices := append(slices.Sorted(maps.Keys(splits)), "all")
		return "", fmt.Errorf("no file is in the split %q: choose %s", wanted, strings.Join(choices, " or "))
	}
	set.Rows = slices.DeleteFunc(set.Rows, func(row labels.Row) bool { return row.Split != wanted })
	return wanted, nil
}

// scanRows hands over one result for each row, in order.
func (s *Scanner) scanRows(ctx context.Context, rows []labels.Row, emit func(Result)) error {
	inputs := make([]Input, len(rows))
	for index, row := range rows {
		inputs[index] = Path(row.File)
	}
	plan, err := s.Plan(ctx, inputs...)
	if err != nil {
		return err
	}
	planned := map[string]bool{}
	for _, unit := range plan.work.Units {
		for _, entry := range unit.Entries {
			planned[entry.Name] = true
		}
	}
	for _, row := range rows {
		if !planned[filepath.ToSlash(filepath.Clean(row.File))] {
			return fmt.Errorf("%s is no contract of its own: it lists addresses, or is another row's file by a second name", row.File)
		}
	}
	return plan.Run(ctx, func(result Result) error {
		emit(result)
		return nil
	})
}

func verdictOn(judge Judge, set *labels.Set, sheet *scoreSheet) Verdict {
	verdict := Verdict{Judge: judge, Unjudged: []string{}}
	var names []string
	truth, scores := make([][]float32, len(set.Rows)), make([][]float32, len(set.Rows))
	for label, name := range set.Names {
		if !sheet.knows(judge, name) {
			verdict.Unjudged = append(verdict.Unjudged, name)
			continue
		}
		names = append(names, name)
		for index, row := range set.Rows {
			value, score := row.Truth[label], sheet.scores[judge][index][label]
			truth[index], scores[index] = append(truth[index], value), append(scores[index], score)
			if !math.IsNaN(float64(value)) && (value == 1) != metrics.Flags(score) {
				verdict.Mistakes = append(verdict.Mistakes, Mistake{row.File, name, value == 1})
			}
		}
	}
	verdict.Metrics = metrics.Evaluate(names, truth, scores)
	return verdict
}
