package cli

import (
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

const scanHelp = `Scan Solidity files, folders, solc's standard JSON input, an explorer's saved reply,
or a deployed contract: its address, a link to its page, or a file of those.
With no argument it scans the working directory; "-" is standard input.

The exit status is 1 if a finding is at or above --fail-on; otherwise 2 if
anything could not be scanned, or only in part; otherwise 0.

Options may also be set in assay.toml in the working directory; flags come first.

For addresses, keys are read from ETHERSCAN_API_KEY and BLOCKSCOUT_API_KEY, and
a node's URL from ASSAY_RPC_URL. The main chains need none of them.`

const scanExamples = `  assay scan
  assay scan src/Token.sol --rule intent
  assay scan 0x… --chain bsc
  assay scan . --exclude mocks --format sarif --output assay.sarif`

type scanCommand struct {
	scannerFlags
	with                               []string
	output                             string
	config                             configFlags
	baseline                           baselineFlags
	queue                              scanQueueFlags
	allowPartial, quiet                bool
	format, failOn, minSeverity, color *choice
}

func newScanCommand() *cobra.Command {
	s := &scanCommand{}
	cmd := &cobra.Command{Use: "scan [PATH|ADDRESS|-]...", Short: "Scan contracts", Long: scanHelp, Example: scanExamples, RunE: s.run}
	flags := cmd.Flags()
	flags.SortFlags = false
	s.format = addChoice(cmd, "format", "f", "text", report.Formats(), "the report's `format`")
	flags.StringVarP(&s.output, "output", "o", "", "write the report to this `file`, whole or not at all")
	s.failOn = addChoice(cmd, "fail-on", "", "high", append(slices.Clone(levelNames), "never"), "exit with 1 from this `severity` up")
	flags.BoolVar(&s.allowPartial, "allow-partial", false, "do not exit with 2 for code that was only partly analysed")
	s.minSeverity = addChoice(cmd, "min-severity", "", "low", levelNames, "the least `severity` that text shows")
	flags.StringSliceVar(&s.options.Rules, "rule", nil, "run only these `rules`, categories or kinds")
	flags.StringSliceVar(&s.options.ExcludeRules, "exclude-rule", nil, "do not run these `rules`, categories or kinds")
	flags.StringArrayVar(&s.options.Include, "include", nil, "in folders, report only the files that match this `glob`")
	flags.StringArrayVar(&s.options.Exclude, "exclude", nil, "in folders, leave out the files that match this `glob`")
	flags.StringSliceVar(&s.with, "with", nil, "also report these `kinds` of code: dependencies, tests, scripts, all")
	flags.StringArrayVar(&s.options.Remappings, "remap", nil, "resolve imports by this `[context:]prefix=target`")
	s.addModelFlags(cmd)
	flags.IntVarP(&s.options.Workers, "jobs", "j", 0, "use at most `n` cores (default all)")
	s.color = addColorFlag(cmd)
	flags.BoolVarP(&s.quiet, "quiet", "q", false, "show no progress bar")
	s.config.add(cmd)
	s.baseline.add(cmd)
	flags.BoolVar(&s.options.IgnoreComments, "ignore-comments", false, "also report what suppression comments accept")
	s.addChainFlags(cmd)
	s.queue.add(cmd)
	_ = cmd.RegisterFlagCompletionFunc("with", cobra.FixedCompletions([]string{"dependencies", "tests", "scripts", "all"}, cobra.ShellCompDirectiveNoFileComp))
	for _, name := range []string{"rule", "exclude-rule"} {
		_ = cmd.RegisterFlagCompletionFunc(name, completeRules) // fails only for an unknown flag
	}
	return cmd
}

func (s *scanCommand) run(cmd *cobra.Command, args []string) (err error) {
	if err := s.config.apply(cmd); err != nil {
		return err
	}
	if err := s.baseline.load(); err != nil {
		return err
	}
	if s.options.With, err = parseRoles(s.with); err != nil {
		return err
	}
	if jobs := s.options.Workers; jobs < 0 {
		return fmt.Errorf("--jobs cannot be %d", jobs)
	} else if jobs > 0 && jobs < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(jobs)
	}
	inputs := s.inputs(args, cmd.InOrStdin())
	s.readEnvironment()
	scanner, err := s.newScanner(cmd, s.quiet)
	if err != nil {
		return err
	}
	out, err := openOutput(s.output, append(slices.Clone(args), s.baseline.path, s.config.path), cmd.OutOrStdout())
	if err != nil {
		return err
	}
	defer out.discard()
	plan, err := scanner.Plan(cmd.Context(), inputs...)
	if err != nil {
		return err
	}
	results, finish, err := s.queue.results(cmd, plan, s.options, s.quiet)
	if err != nil {
		return err
	}
	defer func() { finish(err) }()
	summary, err := s.report(cmd, scanner, results, out.writer)
	if err != nil {
		return err
	}
	if err := out.commit(); err != nil {
		return err
	}
	if err := s.baseline.save(cmd.ErrOrStderr()); err != nil {
		return err
	}
	return s.verdict(summary)
}

func (s *scanCommand) inputs(args []string, stdin io.Reader) []assay.Input {
	if len(args) == 0 {
		args = []string{"."}
	}
	var inputs []assay.Input
	for index, arg := range args {
		switch {
		case s.isAddress(arg):
			inputs = append(inputs, assay.Address(arg))
		case arg != "-":
			inputs = append(inputs, assay.Path(arg))
		case slices.Index(args, "-") == index:
			inputs = append(inputs, assay.Stream("<stdin>", stdin))
		}
	}
	return inputs
}

// report runs the plan and writes its results.
func (s *scanCommand) report(cmd *cobra.Command, scanner *assay.Scanner, plan resultSource, out io.Writer) (*report.Summary, error) {
	options := report.Options{
		Version: version(), Rules: scanner.Rules(), Skipped: scanner.Skipped(), LeftOut: plan.LeftOut(),
		Style: styleFor(out, s.color), MinSeverity: min(s.minSeverity.level(), s.failOn.level()), // what fails a build is shown
	}
	// A text report on the screen already gives each reason.
	repeatReasons := s.format.value != "text" || terminalWidth(out) == 0
	bar := newProgress(cmd.ErrOrStderr(), plan.Len(), s.quiet)
	defer bar.stop()
	writer, err := report.NewWriter(bar.above(out), s.format.value, options)
	if err != nil {
		return nil, err
	}
	stderr := bar.above(cmd.ErrOrStderr())
	err = plan.Run(cmd.Context(), func(result assay.Result) error {
		if result.Status == assay.Failed && repeatReasons {
			for _, diagnostic := range result.Diagnostics {
				complain(stderr, result.File+": "+diagnostic.Message)
			}
		}
		s.baseline.apply(&result, scanner.Skipped())
		bar.advance()
		return writer.Add(result)
	})
	bar.stop()
	if err != nil {
		return nil, err
	}
	summary := &writer.Summary
	if summary.Partial > 0 && !s.allowPartial && (s.format.value != "text" || s.output != "") {
		complain(stderr, fmt.Sprintf("%d of %d inputs only partly analysed: see the report's diagnostics", summary.Partial, summary.Inputs))
	}
	return summary, writer.Close()
}

func (s *scanCommand) verdict(summary *report.Summary) error {
	for level, count := range summary.Findings {
		if count > 0 && level >= s.failOn.level() {
			return exitError(exitFindings)
		}
	}
	if summary.Failed > 0 || summary.Partial > 0 && !s.allowPartial {
		return exitError(exitIncomplete)
	}
	return nil
}
