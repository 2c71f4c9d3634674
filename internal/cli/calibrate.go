package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay/internal/dataset/label"
	"github.com/assay-scan/assay/internal/labels"
)

const calibrateHelp = `Measure each tool on contracts whose labels are known, and give it a part in power-based
voting: a voter, an inverter of another tool's false alarms, or none. Pass the file that
this writes to "assay dataset build --roles".

Each folder has a table of labels, as for "assay eval". With several, recall and precision are averaged.`

const calibrateExamples = `  assay dataset calibrate my-set --tools assay,slither,solhint -o roles.json
  assay dataset calibrate my-set --tools assay --reports mythril=reports/mythril -o roles.json
  assay dataset calibrate --measures counts.csv -o roles.json`

type calibrateCommand struct {
	voters                  *labelFlags
	table, measures, output string
	jobs                    int
	quiet                   bool
}

func newCalibrateCommand() *cobra.Command {
	c := &calibrateCommand{voters: newVoterFlags()}
	cmd := &cobra.Command{
		Use: "calibrate FOLDER...", Short: "Find the tools' roles for power-based voting", Long: calibrateHelp, Example: calibrateExamples, RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&c.output, "output", "o", "", "write the roles to this `file`; without it they are only shown")
	flags.StringVar(&c.table, "labels", "", "the `table` of labels (default the folder's labels.csv or DIVE_Labels.csv)")
	flags.StringVar(&c.measures, "measures", "", "take each tool's counts and overlaps from this `table`, and run nothing")
	flags.AddFlagSet(c.voters.set)
	flags.IntVarP(&c.jobs, "jobs", "j", 0, "label at most `n` contracts at once (default one for each core)")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "show no progress bar")
	return cmd
}

func (c *calibrateCommand) run(cmd *cobra.Command, folders []string) error {
	switch {
	case c.measures != "" && (len(folders) > 0 || c.table != "" || c.voters.changed()):
		return errors.New("--measures takes the place of folders, labels and tools: give one or the other")
	case c.measures == "" && len(folders) == 0:
		return errors.New("name a labelled folder, as in: assay dataset calibrate my-set --tools assay,slither -o roles.json")
	case c.table != "" && len(folders) > 1:
		return errors.New("--labels is for one folder")
	case c.jobs < 0:
		return fmt.Errorf("--jobs cannot be %d", c.jobs)
	}
	sets, inputs := make([]*labels.Set, len(folders)), []string{c.measures}
	for index, folder := range folders {
		set, err := labels.Read(folder, c.table)
		if err != nil {
			return err
		}
		if len(set.Missing) > 0 {
			complain(cmd.ErrOrStderr(), fmt.Sprintf("%s names contracts that have no file: %d, such as %s", set.Table, len(set.Missing), set.Missing[0]))
		}
		sets[index], inputs = set, append(inputs, set.Table)
	}
	out, err := openOutput(c.output, inputs, cmd.OutOrStdout()) // before the work, which can take hours
	if err != nil {
		return err
	}
	defer out.discard()
	measures, err := c.measure(cmd, sets)
	if err != nil {
		return err
	}
	roles := label.AssignRoles(measures)
	if c.output != "" {
		if err := roles.Write(out.writer); err != nil {
			return err
		}
	}
	if err := out.commit(); err != nil || c.output == "-" {
		return err
	}
	return showRoles(cmd.OutOrStdout(), roles)
}

func (c *calibrateCommand) measure(cmd *cobra.Command, sets []*labels.Set) ([]label.Measure, error) {
	if c.measures != "" {
		return readMeasures(c.measures)
	}
	settings, err := c.voters.settings()
	if err != nil {
		return nil, err
	}
	settings.SkipValidation = true // only the votes are measured
	labeller, err := label.New(settings)
	if err != nil {
		return nil, err
	}
	total := 0
	for _, set := range sets {
		total += len(set.Rows)
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	bar := newProgress(cmd.ErrOrStderr(), total, c.quiet)
	trial, err := labeller.Try(ctx, sets, cmp.Or(c.jobs, runtime.GOMAXPROCS(0)), bar.advance)
	if bar.stop(); ctx.Err() != nil {
		return nil, errors.New("interrupted: no roles were written")
	} else if err != nil {
		return nil, err
	}
	measures := trial.Measures()
	for _, tool := range labeller.Tools() {
		failures, first := trial.Failures(tool)
		if failures > 0 {
			complain(cmd.ErrOrStderr(), fmt.Sprintf("%s abstained on %d of %d contracts, first because: %s", tool, failures, total, first))
		}
		if !slices.ContainsFunc(measures, func(m label.Measure) bool { return m.Tool == tool }) {
			return nil, fmt.Errorf("%s voted on no known label, so it cannot be given a role", tool)
		}
	}
	return measures, nil
}

func readMeasures(path string) ([]label.Measure, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	measures, err := label.ReadMeasures(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return measures, nil
}

func showRoles(out io.Writer, roles *label.Roles) error {
	share := func(value float64, defined bool) string {
		if !defined {
			return "-"
		}
		return fmt.Sprintf("%.2f", value)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "category\ttool\trecall\tprecision\trole")
	for _, category := range label.Categories() {
		panel := roles.Panels[category]
		if !roles.Calibrated(category) {
			fmt.Fprintf(table, "%s\t-\t-\t-\tno known positive, so every tool votes\n", category)
			continue
		}
		for _, measure := range roles.MeasuresOf(category) {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", category, measure.Tool, share(measure.Recall()), share(measure.Precision()), panel.Role(measure.Tool))
		}
		if len(panel.AtLeastOne)+len(panel.Majority) == 0 {
			fmt.Fprintf(table, "%s\t-\t-\t-\tno voter, so this label will be missing\n", category)
		}
	}
	return table.Flush()
}
