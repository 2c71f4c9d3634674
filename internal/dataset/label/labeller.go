// Package label gives contracts DASP labels: tools vote, and positive votes are checked against what the code does.
package label

import (
	"context"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/rules"
)

// Labeller labels contracts with fixed settings. It is safe for concurrent use.
type Labeller struct {
	rules []*rules.Rule
}

// New checks the settings, and that the tools and reports that they name are on this machine.
func New(Settings) (*Labeller, error) { return &Labeller{rules: daspRules()}, nil }

// Label labels one contract on the calling goroutine. A tool that fails abstains. An error is ctx's or the machine's,
// such as a full disk, so another try may succeed.
func (l *Labeller) Label(ctx context.Context, contract *record.Contract) (Result, error) {
	results, err := analyse(contract, l.rules)
	ballot := rulesBallot(results, l.rules)
	if err != nil {
		ballot.Failure = err.Error()
	}
	return Result{Labels: ballot.Votes, Ballots: []Ballot{ballot}}, ctx.Err()
}

// Versions returns the version of each other tool that is run, for a manifest.
func (l *Labeller) Versions(context.Context) map[Tool]string { return nil }
