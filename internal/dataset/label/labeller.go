// Package label gives contracts DASP labels: tools vote, and positive votes are checked against what the code does.
package label

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/rules"
)

// Labeller labels contracts with fixed settings. It is safe for concurrent use.
type Labeller struct {
	settings Settings
	tools    []Tool
	others   []voter
	panels   panels
	rules    []*rules.Rule
}

// voter is a tool other than assay. Its own failure is in the ballot; an error is ctx's or the machine's.
type voter interface {
	vote(context.Context, *subject) (Ballot, error)
}

// New checks the settings, and that the tools and reports that they name are on this machine.
func New(settings Settings) (_ *Labeller, err error) {
	l := &Labeller{settings: settings, rules: daspRules()}
	if settings.Timeout < 0 {
		return nil, errors.New("a tool's time limit cannot be negative")
	}
	if l.tools, err = settings.voters(); err != nil {
		return nil, err
	}
	if l.panels, err = settings.panels(l.tools); err != nil {
		return nil, err
	}
	for _, tool := range l.tools {
		if tool == Assay {
			continue
		}
		other, err := l.newVoter(tool)
		if err != nil {
			return nil, err
		}
		l.others = append(l.others, other)
	}
	return l, nil
}

func (l *Labeller) newVoter(tool Tool) (_ voter, err error) {
	if reports, given := l.settings.Reports[tool]; given {
		return findSaved(tool, reports)
	}
	r := &runner{tool: tool, settings: &l.settings}
	if r.path, err = tool.locate(); err != nil {
		return nil, err
	}
	switch tool {
	case Semgrep: // anything but a path would make it fetch rules from its registry
		if _, err := os.Stat(l.settings.SemgrepRules); err != nil || !filepath.IsAbs(l.settings.SemgrepRules) {
			return nil, fmt.Errorf("%s needs its rules for Solidity: name their file or folder with --semgrep-rules", tool)
		}
	case Slither:
		if err := checkOutsideFoundry(os.TempDir()); err != nil {
			return nil, err
		}
		fallthrough
	case VeriSmart:
		if r.compilers, err = findCompilers(l.settings.Solc); err != nil {
			return nil, err
		} else if r.compilers.fallback == "" && len(r.compilers.releases) == 0 {
			return nil, fmt.Errorf("%s needs solc, and none was found: install one, or name it with --solc", tool)
		}
	}
	return r, nil
}

// Tools returns the voters.
func (l *Labeller) Tools() []Tool { return l.tools }

// Label labels one contract on the calling goroutine. A tool that fails abstains. An error is ctx's or the machine's,
// such as a full disk, so another try may succeed.
func (l *Labeller) Label(ctx context.Context, contract *record.Contract) (result Result, err error) {
	subject := newSubject(contract)
	for _, other := range l.others {
		ballot, err := other.vote(ctx, subject)
		if err != nil {
			return Result{}, err
		}
		result.Ballots = append(result.Ballots, ballot)
	}
	// Validation never overturns the rules, so with no other voter it has nothing to do.
	votes, validates := slices.Contains(l.tools, Assay), !l.settings.SkipValidation && len(l.others) > 0
	var checks validation
	var byRules Ballot
	if validates {
		byRules = l.judge(subject, checks.rules())
	} else if votes {
		byRules = l.judge(subject, nil)
	}
	if votes {
		result.Ballots = append(result.Ballots, byRules)
	}
	result.Labels = l.panels.decide(result.Ballots)
	checks.correct(&result, byRules)
	return result, ctx.Err()
}

// judge returns the rules' ballot, and runs the probes in the same analysis.
func (l *Labeller) judge(subject *subject, probes []*rules.Rule) Ballot {
	results, err := subject.analyse(slices.Concat(l.rules, probes))
	if err != nil {
		return ballotOf(Assay, report{}, err)
	}
	return rulesBallot(results, l.rules)
}

// Versions returns the version of each other tool that is run and tells it, for a manifest.
func (l *Labeller) Versions(ctx context.Context) map[Tool]string {
	versions := map[Tool]string{}
	for _, other := range l.others {
		if r, runs := other.(*runner); runs {
			if version := r.version(ctx); version != "" {
				versions[r.tool] = version
			}
		}
	}
	return versions
}
