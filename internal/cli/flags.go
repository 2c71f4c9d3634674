package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

// choice is a flag that takes one of a few words, in any letter case.
type choice struct {
	value   string
	allowed []string
}

func addChoice(cmd *cobra.Command, name, shorthand, value string, allowed []string, usage string) *choice {
	c := &choice{value: value, allowed: allowed}
	cmd.Flags().VarP(c, name, shorthand, usage+": "+strings.Join(allowed, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
	return c
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return "string" }

func (c *choice) Set(text string) error {
	if c.value = strings.ToLower(text); !slices.Contains(c.allowed, c.value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	return nil
}

var levelNames = []string{"high", "medium", "low", "info"}

// level returns the level chosen. Any other word lies above them all.
func (c *choice) level() assay.Level {
	var level assay.Level
	if level.UnmarshalText([]byte(c.value)) != nil {
		return assay.High + 1
	}
	return level
}

func addColorFlag(cmd *cobra.Command) *choice {
	return addChoice(cmd, "color", "", "auto", []string{"auto", "always", "never"}, "`when` to use colour")
}

// styleFor honours https://no-color.org.
func styleFor(out io.Writer, color *choice) report.Style {
	width := terminalWidth(out)
	auto := width > 0 && os.Getenv("NO_COLOR") == ""
	return report.Style{Width: width, Color: color.value == "always" || color.value == "auto" && auto}
}

// terminalWidth returns 0 unless out is a terminal that understands escape sequences.
func terminalWidth(out io.Writer) int {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return cmp.Or(width, 80) // a pseudo-terminal may have no size
}

func parseRoles(names []string) (assay.Role, error) {
	roles := map[string]assay.Role{
		"dependencies": assay.Dependencies, "tests": assay.Tests, "scripts": assay.Scripts,
		"all": assay.Dependencies | assay.Tests | assay.Scripts,
	}
	var with assay.Role
	for _, name := range names {
		role, known := roles[strings.ToLower(strings.TrimSpace(name))]
		if !known {
			return 0, fmt.Errorf("--with takes dependencies, tests, scripts or all, not %q", name)
		}
		with |= role
	}
	return with, nil
}
