package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

const evalHelp = `Scan a labelled folder, and measure the rules, a model or both against its labels:
accuracy, precision, recall, F1 and PR-AUC for each label, micro and macro, subset accuracy
and Hamming score.

The table has a column "file" and a 0/1 column for each label, or the columns "file",
"label" and "holds". DIVE's tables and folders from "assay dataset build" are read as they are.

The exit status is 2 if a labelled file is missing or could not be scanned; otherwise 0.`

const evalExamples = `  assay eval my-set
  assay eval my-set --by model --model ./my-model --split validation
  assay eval contracts --labels audits.csv --by rules --mistakes`

type evalCommand struct {
	scanner         scannerFlags
	options         assay.EvalOptions
	by              []string
	output          string
	mistakes, quiet bool
	format, color   *choice
}

func newEvalCommand() *cobra.Command {
	e := &evalCommand{}
	cmd := &cobra.Command{Use: "eval FOLDER", Short: "Measure the rules or a model on labelled contracts", Long: evalHelp, Example: evalExamples, RunE: e.run}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&e.by, "by", nil, "measure these `judges`: rules, model, both, suspicions (default the first three)")
	e.scanner.addModelFlags(cmd)
	flags.StringVar(&e.options.Labels, "labels", "", "the `table` of labels (default the folder's labels.csv or DIVE_Labels.csv)")
	flags.StringVar(&e.options.Split, "split", "", "take the rows of this `split`, or all (default test, if the table has splits)")
	flags.BoolVar(&e.mistakes, "mistakes", false, "list each miss and each false alarm")
	flags.StringSliceVar(&e.scanner.options.Rules, "rule", nil, "run only these `rules`, categories or kinds")
	flags.StringSliceVar(&e.scanner.options.ExcludeRules, "exclude-rule", nil, "do not run these `rules`, categories or kinds")
	e.format = addChoice(cmd, "format", "f", "text", []string{"text", "markdown", "json"}, "the output's `format`")
	flags.StringVarP(&e.output, "output", "o", "", "write to this `file`, whole or not at all")
	flags.IntVarP(&e.scanner.options.Workers, "jobs", "j", 0, "use at most `n` cores (default all)")
	e.color = addColorFlag(cmd)
	flags.BoolVarP(&e.quiet, "quiet", "q", false, "show no progress bar")
	return cmd
}

func (e *evalCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name one labelled folder, as in: assay eval my-set")
	}
	if e.scanner.options.Workers < 0 {
		return fmt.Errorf("--jobs cannot be %d", e.scanner.options.Workers)
	}
	// The output is tried before the long work, and opened when the table that it must not replace is known.
	trial, err := openOutput(e.output, nil, io.Discard)
	if err != nil {
		return err
	}
	defer trial.discard()
	evaluation, err := e.evaluate(cmd, args[0])
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(evaluation.Verdicts, func(v assay.Verdict) bool { return v.Metrics.Rows > 0 }) {
		return fmt.Errorf("nothing to measure: %s has no 0 or 1 for a category of the rules or of the model; its other labels are %q",
			evaluation.Labels, evaluation.Verdicts[0].Unjudged)
	}
	out, err := openOutput(e.output, []string{evaluation.Labels}, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	defer out.discard()
	if err := e.write(out.writer, evaluation); err != nil {
		return err
	}
	if err := out.commit(); err != nil {
		return err
	}
	if missing := evaluation.Missing; len(missing) > 0 {
		return fmt.Errorf("%s names contracts that have no file: %d, such as %s", evaluation.Labels, len(missing), missing[0])
	}
	if evaluation.Failed > 0 {
		return exitError(exitIncomplete)
	}
	return nil
}

func (e *evalCommand) evaluate(cmd *cobra.Command, folder string) (*assay.Evaluation, error) {
	for _, name := range e.by {
		e.options.Judges = append(e.options.Judges, assay.Judge(strings.ToLower(strings.TrimSpace(name))))
	}
	e.scanner.options.IgnoreComments = true // they would hide what the labels speak of
	if slices.Equal(e.options.Judges, []assay.Judge{assay.ByRules}) {
		e.scanner.options.Model, e.scanner.options.NoModel = "", true
	}
	scanner, err := e.scanner.newScanner(cmd, e.quiet)
	if err != nil {
		return nil, err
	}
	var bar *progress
	e.options.Scanned = func(result assay.Result, total int) {
		if bar == nil {
			bar = newProgress(cmd.ErrOrStderr(), total, e.quiet)
		}
		if result.Status == assay.Failed {
			complain(bar.above(cmd.ErrOrStderr()), result.File+": "+result.Diagnostics[0].Message)
		}
		bar.advance()
	}
	evaluation, err := scanner.Evaluate(cmd.Context(), folder, e.options)
	if bar != nil {
		bar.stop()
	}
	return evaluation, err
}

func (e *evalCommand) write(out io.Writer, evaluation *assay.Evaluation) (err error) {
	if !e.mistakes {
		for index := range evaluation.Verdicts {
			evaluation.Verdicts[index].Mistakes = nil
		}
	}
	switch e.format.value {
	case "text":
		_, err = io.WriteString(out, report.EvaluationText(evaluation, styleFor(out, e.color)))
	case "markdown":
		_, err = io.WriteString(out, report.EvaluationMarkdown(evaluation))
	default:
		lines := bufio.NewWriter(out)
		if err = report.WriteJSONLine(lines, evaluation); err == nil {
			err = lines.Flush()
		}
	}
	return err
}
