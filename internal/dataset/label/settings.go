package label

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Settings says who votes and how. It survives JSON, and its zero value labels by assay's rules alone.
type Settings struct {
	// Tools are the voters, beside those that have Reports. With neither, assay alone votes.
	Tools []Tool `json:"tools,omitempty"`
	// Reports names a folder of reports, or one of SmartBugs' CSV files, to read in place of running a tool.
	Reports map[Tool]string `json:"reports,omitempty"`
	// Voting defaults to AtLeastOne, or to Power if there are Roles.
	Voting Method `json:"voting,omitempty"`
	// Roles defaults to [PublishedRoles].
	Roles *Roles `json:"roles,omitempty"`
	// SkipValidation leaves the labels as they were voted.
	SkipValidation bool `json:"skip_validation,omitempty"`
	// Timeout bounds one run of another tool. It defaults to DefaultTimeout.
	Timeout time.Duration `json:"timeout_ns,omitempty"`
	// Solc is a compiler, or a folder of releases. By default they are sought where solc-select and svm keep them, and on the PATH.
	Solc string `json:"solc,omitempty"`
	// SemgrepRules is the absolute path of the rules that Semgrep runs.
	SemgrepRules string `json:"semgrep_rules,omitempty"`
}

// DefaultTimeout is how long another tool may take over one contract.
const DefaultTimeout = 2 * time.Minute

func (s *Settings) timeout() time.Duration { return cmp.Or(s.Timeout, DefaultTimeout) }

// voters returns the tools in the order of [Tools].
func (s *Settings) voters() ([]Tool, error) {
	named := slices.AppendSeq(slices.Clone(s.Tools), maps.Keys(s.Reports))
	for _, tool := range named {
		if !slices.Contains(Tools(), tool) {
			return nil, fmt.Errorf("unknown tool %q", tool)
		}
	}
	if _, given := s.Reports[Assay]; given {
		return nil, errors.New("assay's votes come from its rules, not from reports")
	}
	if len(named) == 0 {
		return []Tool{Assay}, nil
	}
	return slices.DeleteFunc(Tools(), func(tool Tool) bool { return !slices.Contains(named, tool) }), nil
}

func (s *Settings) panels(voters []Tool) (panels, error) {
	switch {
	case s.Roles != nil && (s.Voting == "" || s.Voting == Power):
		return s.Roles.panelsFor(voters)
	case s.Roles != nil:
		return panels{}, fmt.Errorf("roles are for power-based voting, not for %s", s.Voting)
	case s.Voting == Power:
		return PublishedRoles().panelsFor(voters)
	case s.Voting == Majority:
		return samePanels(Panel{Majority: voters}), nil
	case s.Voting == AtLeastOne || s.Voting == "":
		return samePanels(Panel{AtLeastOne: voters}), nil
	}
	return panels{}, fmt.Errorf("unknown voting method %q: use %s, %s or %s", s.Voting, AtLeastOne, Majority, Power)
}
