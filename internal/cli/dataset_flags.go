package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay/internal/dataset"
	"github.com/assay-scan/assay/internal/dataset/encode"
	"github.com/assay-scan/assay/internal/dataset/features"
	"github.com/assay-scan/assay/internal/dataset/label"
	"github.com/assay-scan/assay/internal/dataset/split"
)

// datasetFlags are those of every stage. Each command has only its own stages'.
type datasetFlags struct {
	scannerFlags
	output string
	queue  queueFlags
	jobs   int
	quiet  bool

	given        dataset.Settings // of which only the flags that were given count
	splitBy      *choice
	label        *labelFlags
	encodingPath string
	encoding     *encode.Encoding
}

func (f *datasetFlags) addCommonFlags(cmd *cobra.Command, queued bool) {
	f.given = dataset.DefaultSettings()
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "the data set's `folder`")
	flags.StringSliceVarP(&f.given.Formats, "format", "f", f.given.Formats, "write tables in these `formats`")
	if queued {
		f.queue.add(cmd, "share the work through this `queue`, a postgres:// URL (default SQLite in the data set's folder)")
		flags.IntVarP(&f.jobs, "jobs", "j", 0, "do `n` tasks at once (default one for each core)")
	}
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "tell only of trouble")
}

func (f *datasetFlags) addCollectFlags(cmd *cobra.Command) {
	flags, given := cmd.Flags(), &f.given
	flags.BoolVar(&given.Collect.KeepIncomplete, "keep-incomplete", false, "keep addresses with no verified source or no known deployment")
	flags.Int64Var(&given.Collect.MaxTransactions, "max-transactions", given.Collect.MaxTransactions, "count at most `n` transactions of an address, at a call for each thousand")
	flags.BoolVar(&given.NoListings, "no-listings", false, "leave out Input.jsonl and the two listings of opcodes")
	f.addChainFlags(cmd)
	hideFlags(cmd, "bytecode", "no-cache") // a data set is its own cache
}

func (f *datasetFlags) addFeatureFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.given.Features, "features", nil, "compute only these `stages or groups`: all, pre, post, "+strings.Join(features.Groups(), ", "))
}

func (f *datasetFlags) addLabelFlags(cmd *cobra.Command) { f.label = addLabelFlags(cmd) }

func (f *datasetFlags) addEncodeFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.encodingPath, "encoding", "", "keep the columns and codes of this `file`, an earlier encoding.json")
	cmd.Flags().BoolVar(&f.given.Fill, "fill", false, "put numbers for missing values in the encoded tables, as DIVE does")
}

func (f *datasetFlags) addSplitFlags(cmd *cobra.Command) {
	flags, given := cmd.Flags(), &f.given.Split
	traits := []string{string(split.ByFamily), string(split.ByTemplate), string(split.ByTime), string(split.ByCompiler)}
	f.splitBy = addChoice(cmd, "split-by", "", string(given.By), traits, "the `trait` that a split keeps together")
	flags.Float64Var(&given.Validation, "validation", given.Validation, "the `share` of contracts for validation")
	flags.Float64Var(&given.Test, "test", given.Test, "the `share` of contracts for testing")
	flags.Uint64Var(&given.Seed, "seed", 0, "the `number` that decides a split by family or template")
}

// checkFlags finds what it can before a folder is made.
func (f *datasetFlags) checkFlags() error {
	if err := f.queue.check(); err != nil {
		return err
	}
	if f.encodingPath != "" {
		file, err := os.Open(f.encodingPath)
		if err != nil {
			return fmt.Errorf("--encoding: %w", err)
		}
		defer file.Close()
		if f.encoding, err = encode.Read(file); err != nil {
			return fmt.Errorf("--encoding %s: %w", f.encodingPath, err)
		}
	}
	if f.label != nil && f.label.changed() {
		settings, err := f.label.settings()
		if err != nil {
			return err
		}
		if _, err := label.New(settings); err != nil { // now, and not after hours of collecting
			return err
		}
		f.given.Label = settings
	}
	if f.splitBy != nil {
		f.given.Split.By = split.By(f.splitBy.value)
	}
	f.given.Formats = lowerSet(f.given.Formats)
	f.given.Features = slices.DeleteFunc(lowerSet(f.given.Features), func(name string) bool { return name == "all" })
	return nil
}

func lowerSet(words []string) (set []string) {
	for _, word := range words {
		set = append(set, strings.ToLower(strings.TrimSpace(word)))
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// applyFlags changes the settings that a flag was given for. Those of labelling go together.
func (f *datasetFlags) applyFlags(cmd *cobra.Command, settings *dataset.Settings) error {
	given := &f.given
	for name, apply := range map[string]func(){
		"format":           func() { settings.Formats = given.Formats },
		"keep-incomplete":  func() { settings.Collect.KeepIncomplete = given.Collect.KeepIncomplete },
		"max-transactions": func() { settings.Collect.MaxTransactions = given.Collect.MaxTransactions },
		"no-listings":      func() { settings.NoListings = given.NoListings },
		"features":         func() { settings.Features = append([]string(nil), given.Features...) },
		"fill":             func() { settings.Fill = given.Fill },
		"split-by":         func() { settings.Split.By = given.Split.By },
		"validation":       func() { settings.Split.Validation = given.Split.Validation },
		"test":             func() { settings.Split.Test = given.Split.Test },
		"seed":             func() { settings.Split.Seed = given.Split.Seed },
	} {
		if cmd.Flags().Changed(name) {
			apply()
		}
	}
	if f.label != nil && f.label.changed() {
		settings.Label = given.Label
	}
	return settings.Check()
}
