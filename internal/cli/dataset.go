package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/dataset"
)

const buildHelp = `Build a data set in DIVE's layout: collect, features, label, encode, split and profile.

An input is a list of addresses (CSV, or one on each line; "-" is standard input), an
address, or a folder of sources, artifacts or bytecode. Keys are read from
ETHERSCAN_API_KEY and BLOCKSCOUT_API_KEY, and a node's URL from ASSAY_RPC_URL.

Running again continues where it stopped, and new inputs extend the data set.
Settings are kept in its manifest, and hold until a flag changes them.`

const buildExamples = `  assay dataset build addresses.csv --output data
  assay dataset build contracts/ --output data --tools assay,slither,solhint
  assay dataset build addresses.csv --output /shared/data --queue postgres://db/assay`

// datasetStage is a command of its own, and a step of build.
type datasetStage struct {
	name, short string
	// queued says that it runs as tasks.
	queued   bool
	addFlags func(*datasetCommand, *cobra.Command)
	run      func(*datasetCommand, context.Context) error
}

func datasetStages() []datasetStage {
	return []datasetStage{
		{"collect", "Fetch or read the contracts", true, (*datasetCommand).addCollectFlags, (*datasetCommand).collect},
		{"features", "Compute the features", true, (*datasetCommand).addFeatureFlags,
			func(d *datasetCommand, ctx context.Context) error { return d.set.Features(ctx) }},
		{"label", "Label the contracts by the votes of tools", true, (*datasetCommand).addLabelFlags,
			func(d *datasetCommand, ctx context.Context) error { return d.set.Label(ctx) }},
		{"encode", "Clean the features and number their categories", false, (*datasetCommand).addEncodeFlags,
			func(d *datasetCommand, ctx context.Context) error { return d.set.Encode(ctx, d.encoding) }},
		{"split", "Split into training, validation and test parts", false, (*datasetCommand).addSplitFlags,
			func(d *datasetCommand, ctx context.Context) error { return d.set.Split(ctx) }},
		{"profile", "Describe the data set on one HTML page", false, func(*datasetCommand, *cobra.Command) {},
			func(d *datasetCommand, ctx context.Context) error { return d.set.Profile(ctx) }},
	}
}

type datasetCommand struct {
	datasetFlags
	stages []datasetStage

	cmd     *cobra.Command
	inputs  []string
	console *console
	set     *dataset.Dataset
	crew    *crew
	client  *chain.Client
}

func newDatasetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "dataset", Short: "Build data sets of features and labels", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	build := newStagesCommand("build", "Run every stage", datasetStages())
	build.Long, build.Example = buildHelp, buildExamples
	cmd.AddCommand(build, newCalibrateCommand())
	for _, stage := range datasetStages() {
		cmd.AddCommand(newStagesCommand(stage.name, stage.short, []datasetStage{stage}))
	}
	return cmd
}

func newStagesCommand(name, short string, stages []datasetStage) *cobra.Command {
	d := &datasetCommand{stages: stages}
	cmd := &cobra.Command{Use: name + " DIR", Short: short, Args: cobra.MaximumNArgs(1), RunE: d.run}
	if d.collects() {
		cmd.Use, cmd.Args = name+" [INPUT]... --output DIR", cobra.ArbitraryArgs
	}
	d.addCommonFlags(cmd, d.queued())
	for _, stage := range stages {
		stage.addFlags(d, cmd)
	}
	return cmd
}

func (d *datasetCommand) collects() bool { return d.stages[0].name == "collect" }

func (d *datasetCommand) queued() bool {
	return slices.ContainsFunc(d.stages, func(stage datasetStage) bool { return stage.queued })
}

func (d *datasetCommand) run(cmd *cobra.Command, args []string) (err error) {
	d.cmd, d.console = cmd, &console{stderr: cmd.ErrOrStderr(), quiet: d.quiet}
	switch {
	case d.collects():
		d.inputs = args
	case len(args) > 0 && d.output != "":
		return errors.New(`name only the data set's folder: inputs are for "assay dataset build" and "collect"`)
	case len(args) > 0:
		d.output = args[0]
	}
	if d.output == "" {
		return errors.New("name the data set's folder with --output")
	}
	if err := d.checkFlags(); err != nil {
		return err
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	if d.set, err = dataset.Open(d.output, len(d.inputs) > 0, dataset.Options{Version: version(), Run: d.runTasks, Log: d.console.say}); err != nil {
		return err
	}
	defer d.set.Close()
	if err := d.applyFlags(cmd, d.set.Settings); err != nil {
		return err
	}
	if d.queued() {
		if d.crew, err = d.queue.open(ctx, d.set.QueuePath(), d.jobs, d.console); err != nil {
			return err
		}
		defer d.crew.Close()
	}
	for _, stage := range d.stages {
		if err := stage.run(d, ctx); err != nil {
			return d.console.resumable(ctx, err)
		}
	}
	return d.conclude()
}

func (d *datasetCommand) collect(ctx context.Context) (err error) {
	d.readEnvironment()
	if d.client, err = chain.NewClient(d.crew.share(d.options.Chain)); err != nil {
		return err
	}
	return d.set.Collect(ctx, d.client, d.inputs, d.cmd.InOrStdin())
}

func (d *datasetCommand) runTasks(ctx context.Context, folder *batch.Folder, stage string, total int, tasks iter.Seq2[batch.Task, error]) error {
	d.console.tell("%s: %d inputs", stage, total)
	return d.crew.run(ctx, folder, dataset.Handlers(d.client), total, tasks)
}

func (d *datasetCommand) conclude() error {
	contracts, dropped, passing := d.set.Counts()
	summary := fmt.Sprintf("%s has %d contracts", d.output, contracts)
	if dropped > 0 {
		summary += fmt.Sprintf("; the table Dropped says why %d more were left out", dropped)
	}
	d.console.tell("%s", summary)
	if passing > 0 && d.collects() {
		return fmt.Errorf("%d addresses could not be fetched this time: the same command tries them again", passing)
	}
	return nil
}
