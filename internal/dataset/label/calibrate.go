package label

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/assay-scan/assay/internal/labels"
	"github.com/assay-scan/assay/internal/parallel"
	"github.com/assay-scan/assay/internal/rules"
)

// Trial is the votes of the tools on labelled sets.
type Trial struct {
	tools []Tool
	// sets has a case for each contract of each set.
	sets [][]trialCase
}

type trialCase struct {
	truth Verdicts
	Result
}

// Try labels the contracts of sets whose labels are known, on up to workers goroutines, and calls progress after each.
func (l *Labeller) Try(ctx context.Context, sets []*labels.Set, workers int, progress func()) (*Trial, error) {
	trial := &Trial{tools: l.tools}
	for _, set := range sets {
		if !slices.ContainsFunc(set.Names, func(name string) bool { return rules.DASP(name) > 0 }) {
			return nil, fmt.Errorf("%s has no label that is one of DASP's categories", set.Table)
		}
		type outcome struct {
			trialCase
			err error
		}
		var cases []trialCase
		err := parallel.Ordered(ctx, len(set.Rows), workers, func(index int) (out outcome) {
			out.truth = truthOf(set.Names, set.Rows[index].Truth)
			contract, err := load(ctx, set.Rows[index].File)
			if err != nil { // one file that is no contract does not cost hours of other runs
				for _, tool := range l.tools {
					out.Ballots = append(out.Ballots, Ballot{Tool: tool, Failure: summary(err.Error())})
				}
				return out
			}
			out.Result, out.err = l.Label(ctx, contract)
			return out
		}, func(out outcome) error {
			cases = append(cases, out.trialCase)
			progress()
			return out.err
		})
		if err != nil {
			return nil, err
		}
		trial.sets = append(trial.sets, cases)
	}
	return trial, nil
}

func truthOf(names []string, values []float32) (truth Verdicts) {
	for index, name := range names {
		if rank := rules.DASP(name); rank > 0 && !math.IsNaN(float64(values[index])) {
			truth[rank-1] = verdictOf(values[index] > 0)
		}
	}
	return truth
}

// Failures returns on how many contracts a tool failed, and why it first did.
func (t *Trial) Failures(tool Tool) (count int, first string) {
	for _, c := range slices.Concat(t.sets...) {
		for _, ballot := range c.Ballots {
			if ballot.Tool == tool && ballot.Failure != "" {
				if count++; count == 1 {
					first = ballot.Failure
				}
			}
		}
	}
	return count, first
}

// Measures compares each tool's votes with the truth, in each category where it voted.
func (t *Trial) Measures() (measures []Measure) {
	for category := range categoryCount {
		for _, tool := range t.tools {
			measure := Measure{Category: category, Tool: tool, Overlap: t.overlaps(category, tool)}
			for _, cases := range t.sets {
				measure.Counts = append(measure.Counts, count(cases, category, func(c *trialCase) Verdicts { return votesOf(c.Ballots, tool) }))
			}
			if slices.ContainsFunc(measure.Counts, func(counts Counts) bool { return counts != Counts{} }) {
				measures = append(measures, measure)
			}
		}
	}
	return measures
}

func count(cases []trialCase, category Category, verdicts func(*trialCase) Verdicts) Counts {
	var tally [Yes + 1][Yes + 1]int
	for index := range cases {
		tally[cases[index].truth[category]][verdicts(&cases[index])[category]]++
	}
	return Counts{TP: tally[Yes][Yes], FP: tally[No][Yes], FN: tally[Yes][No], TN: tally[No][No]}
}

// overlaps counts only contracts on which both tools voted.
func (t *Trial) overlaps(category Category, tool Tool) map[Tool]float64 {
	overlaps := map[Tool]float64{}
	for _, peer := range t.tools {
		var tally [Yes + 1]float64
		for _, cases := range t.sets {
			for _, c := range cases {
				if peer != tool && votesOf(c.Ballots, tool)[category] == Yes {
					tally[votesOf(c.Ballots, peer)[category]]++
				}
			}
		}
		if tally[Yes] > 0 {
			overlaps[peer] = 100 * tally[Yes] / (tally[Yes] + tally[No])
		}
	}
	return overlaps
}
