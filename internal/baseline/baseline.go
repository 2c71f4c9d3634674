// Package baseline keeps the findings that a project has accepted, so that only new ones fail its build.
package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/rules"
	"github.com/assay-scan/assay/internal/solidity/project"
)

const formatVersion = 1

// entry has no line, so that the file changes only when the findings do. Its message is for reviewers.
type entry struct {
	Input       string        `json:"input"`
	Rule        string        `json:"rule"`
	Fingerprint string        `json:"fingerprint"`
	Severity    finding.Level `json:"severity"`
	Message     string        `json:"message"`
}

type document struct {
	FormatVersion int     `json:"format_version"`
	Accepted      []entry `json:"accepted"`
}

// Baseline is a set of accepted findings. Paths in it start from its own folder.
type Baseline struct {
	dir     string
	entries map[string][]entry // by input
}

// New returns an empty baseline that is to be kept at path.
func New(path string) (*Baseline, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	return &Baseline{dir: dir, entries: map[string][]entry{}}, err
}

// Load reads the baseline at path.
func Load(path string) (*Baseline, error) {
	text, err := project.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var stored document
	err = json.Unmarshal([]byte(text), &stored)
	switch {
	case stored.FormatVersion > formatVersion:
		return nil, fmt.Errorf("its format_version is %d, and this assay reads only %d", stored.FormatVersion, formatVersion)
	case err != nil:
		return nil, fmt.Errorf("it is not a baseline: %w", err)
	case stored.FormatVersion != formatVersion || stored.Accepted == nil:
		return nil, errors.New(`it is not a baseline: it lacks "format_version" or "accepted"`)
	}
	b, err := New(path)
	for _, e := range stored.Accepted {
		b.entries[e.Input] = append(b.entries[e.Input], e)
	}
	return b, err
}

// input names a result alike from any working directory.
func (b *Baseline) input(result *finding.Result) string {
	if result.Deployment == nil {
		if absolute, err := filepath.Abs(result.File); err == nil {
			if relative, err := filepath.Rel(b.dir, absolute); err == nil {
				return filepath.ToSlash(relative)
			}
		}
	}
	return result.File
}

// Apply accepts the result's findings that the baseline has, unless they have grown graver since.
func (b *Baseline) Apply(result *finding.Result) {
	accepted := map[string]finding.Level{}
	for _, e := range b.entries[b.input(result)] {
		accepted[e.Fingerprint] = max(accepted[e.Fingerprint], e.Severity)
	}
	result.Accept("baseline", func(f *finding.Finding) bool { return f.Severity <= accepted[f.Fingerprint] })
}

// Record makes the result's findings the accepted ones of its input. Entries that this scan
// could not have found again stay: those of skipped rules, and all if some code was not analysed.
func (b *Baseline) Record(result *finding.Result, skipped []*rules.Rule) {
	input, found := b.input(result), map[string]bool{}
	var entries []entry
	for _, f := range result.Findings {
		entries, found[f.Fingerprint] = append(entries, entry{input, f.Rule, f.Fingerprint, f.Severity, f.Message}), true
	}
	for _, e := range b.entries[input] {
		unseen := result.Status != finding.OK || slices.Contains(result.NeedSource, e.Rule) ||
			slices.ContainsFunc(skipped, func(rule *rules.Rule) bool { return rule.ID == e.Rule })
		if unseen && !found[e.Fingerprint] {
			entries = append(entries, e)
		}
	}
	b.entries[input] = entries
}

// Prune forgets the Solidity files that no longer exist.
func (b *Baseline) Prune() {
	for input := range b.entries {
		if _, err := os.Stat(filepath.Join(b.dir, input)); project.IsSource(input) && errors.Is(err, fs.ErrNotExist) {
			delete(b.entries, input)
		}
	}
}

// Write writes the baseline in a stable order, and returns how many findings it holds.
func (b *Baseline) Write(out io.Writer) (int, error) {
	stored := document{FormatVersion: formatVersion, Accepted: []entry{}}
	for _, entries := range b.entries {
		stored.Accepted = append(stored.Accepted, entries...)
	}
	slices.SortStableFunc(stored.Accepted, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Input, b.Input), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return len(stored.Accepted), encoder.Encode(stored)
}
