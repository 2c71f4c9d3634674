package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay-scan/assay/internal/dataset/label"
)

// labelFlags are the options of a data set's label stage.
type labelFlags struct {
	set                 *pflag.FlagSet
	tools, reports      []string
	voting              choice
	roles               string
	noValidation        bool
	timeout             time.Duration
	solc, semgrepConfig string
}

// newVoterFlags has the flags that say who votes.
func newVoterFlags() *labelFlags {
	f := &labelFlags{set: pflag.NewFlagSet("label", pflag.ContinueOnError)}
	f.set.SortFlags = false
	f.set.StringSliceVar(&f.tools, "tools", nil,
		"let these `tools` vote: assay, slither, mythril, semgrep, solhint, verismart, maian, aderyn, or installed (default assay)")
	f.set.StringArrayVar(&f.reports, "reports", nil, "let a tool vote by its saved reports, as `TOOL=PATH` to a folder or to SmartBugs' CSV")
	f.set.DurationVar(&f.timeout, "tool-timeout", label.DefaultTimeout, "the `time` after which a tool is stopped and abstains")
	f.set.StringVar(&f.solc, "solc", "", "the `path` of solc, or of a folder of its releases (default those of solc-select and svm, and the PATH's)")
	f.set.StringVar(&f.semgrepConfig, "semgrep-rules", "", "the `path` of Semgrep's rules for Solidity")
	return f
}

func addLabelFlags(cmd *cobra.Command) *labelFlags {
	f := newVoterFlags()
	f.voting.allowed = []string{string(label.AtLeastOne), string(label.Majority), string(label.Power)}
	f.set.Var(&f.voting, "voting", "the `method` of voting: at-least-one, majority or power (default at-least-one, or power with --roles)")
	f.set.StringVar(&f.roles, "roles", "", "the `file` from \"assay dataset calibrate\" for power-based voting (default the published roles)")
	f.set.BoolVar(&f.noValidation, "no-validation", false, "keep positive labels that the contract's code refutes")
	cmd.Flags().AddFlagSet(f.set)
	return f
}

// changed reports whether any of the flags was given.
func (f *labelFlags) changed() (given bool) {
	f.set.VisitAll(func(flag *pflag.Flag) { given = given || flag.Changed })
	return given
}

// settings has absolute paths, for workers that start elsewhere.
func (f *labelFlags) settings() (settings label.Settings, err error) {
	settings = label.Settings{Voting: label.Method(f.voting.value), SkipValidation: f.noValidation}
	if f.timeout <= 0 {
		return settings, fmt.Errorf("--tool-timeout cannot be %s", f.timeout)
	} else if f.timeout != label.DefaultTimeout {
		settings.Timeout = f.timeout
	}
	if settings.Tools, err = f.voters(); err != nil {
		return settings, fmt.Errorf("--tools: %w", err)
	}
	if settings.Reports, err = f.savedReports(); err != nil {
		return settings, fmt.Errorf("--reports: %w", err)
	}
	if f.roles != "" {
		if settings.Roles, err = label.ReadRoles(f.roles); err != nil {
			return settings, err
		}
	}
	var solcErr, rulesErr error
	settings.Solc, solcErr = absoluteIfSet(f.solc)
	settings.SemgrepRules, rulesErr = absoluteIfSet(f.semgrepConfig)
	return settings, errors.Join(solcErr, rulesErr)
}

func absoluteIfSet(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	return filepath.Abs(path)
}

func (f *labelFlags) voters() (tools []label.Tool, err error) {
	for _, name := range f.tools {
		if !strings.EqualFold(strings.TrimSpace(name), "installed") {
			var tool label.Tool
			if err := tool.UnmarshalText([]byte(name)); err != nil {
				return nil, err
			}
			tools = append(tools, tool)
			continue
		}
		for _, tool := range label.Installed() {
			if tool != label.Semgrep || f.semgrepConfig != "" { // it is often there for other languages
				tools = append(tools, tool)
			}
		}
	}
	return tools, nil
}

func (f *labelFlags) savedReports() (reports map[label.Tool]string, err error) {
	for _, given := range f.reports {
		name, path, _ := strings.Cut(given, "=")
		if path == "" {
			return nil, fmt.Errorf("%q is not TOOL=PATH, such as slither=reports/slither", given)
		}
		var tool label.Tool
		if err := tool.UnmarshalText([]byte(name)); err != nil {
			return nil, err
		}
		if reports == nil {
			reports = map[label.Tool]string{}
		} else if reports[tool] != "" {
			return nil, fmt.Errorf("%s is named twice: put its reports in one folder", tool)
		}
		if reports[tool], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	return reports, nil
}
