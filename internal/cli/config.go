package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/assay-scan/assay/internal/solidity/project"
)

const (
	configName    = "assay.toml"
	configVersion = 1
)

// configKeys are the flags that a file may set. It may have come with someone else's code,
// so none of them names a file to write or a URL to send a key to.
var configKeys = []string{
	"fail-on", "allow-partial", "min-severity", "rule", "exclude-rule", "include", "exclude", "with", "remap",
	"baseline", "ignore-comments", "format", "jobs", "chain", "no-model",
}

type configFlags struct {
	path string
	off  bool
}

func (c *configFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.path, "config", "", "read options from this `file` (default "+configName+")")
	cmd.Flags().BoolVar(&c.off, "no-config", false, "read no "+configName)
	cmd.MarkFlagsMutuallyExclusive("config", "no-config")
}

// apply gives each flag that the command line left alone its value from the file.
func (c *configFlags) apply(cmd *cobra.Command) error {
	if c.off {
		return nil
	}
	named := c.path != ""
	c.path = cmp.Or(c.path, configName)
	text, err := project.ReadFile(c.path)
	if !named && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = configure(cmd.Flags(), text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.path, err)
	}
	return nil
}

func configure(flags *pflag.FlagSet, text string) error {
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := fault.Position()
			return fmt.Errorf("line %d: %w", line, err)
		}
		return err
	}
	if version, given := values["version"]; given && version != int64(configVersion) {
		return fmt.Errorf("its version is %#v, and this assay reads only %d", version, configVersion)
	}
	delete(values, "version")
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := strings.ToLower(strings.ReplaceAll(key, "_", "-"))
		if !slices.Contains(configKeys, name) {
			return fmt.Errorf("unknown key %q: the keys are version, %s", key, strings.Join(configKeys, ", "))
		}
		if seen[name] {
			return fmt.Errorf("%s is set twice", name)
		}
		seen[name] = true
		if flag := flags.Lookup(name); !flag.Changed {
			if err := setFlag(flag, values[key]); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return nil
}

func setFlag(flag *pflag.Flag, value any) error {
	items, isList := value.([]any)
	if _, takesList := flag.Value.(pflag.SliceValue); isList && !takesList {
		return errors.New("give one value, not a list")
	} else if !isList {
		items = []any{value}
	}
	for _, item := range items {
		_, fits := item.(string)
		wanted := "text in quotes"
		switch flag.Value.Type() {
		case "bool":
			_, fits = item.(bool)
			wanted = "true or false"
		case "int":
			_, fits = item.(int64)
			wanted = "a whole number"
		}
		if !fits {
			return errors.New("give " + wanted)
		}
		if err := flag.Value.Set(fmt.Sprint(item)); err != nil {
			return err
		}
	}
	return nil
}
