package cli

import (
	"bufio"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

const embedHelp = `Print a line of JSON for each function, constructor, modifier and event: its place,
the text that was encoded, and its vector. Inputs are found as by "assay scan".

The encoder is the built-in one, or any BERT, DistilBERT or RoBERTa: a folder, or a name on
the Hugging Face hub, which is downloaded once into the standard cache.

The exit status is 2 if anything could not be read, or only in part; otherwise 0.`

const embedExamples = `  assay embed src
  assay embed src --model sentence-transformers/all-MiniLM-L6-v2
  assay embed Token.sol --model ./my-encoder --pool cls --precision fp32 --output vectors.jsonl`

type embedCommand struct {
	files               assay.Options
	with                []string
	model, output       string
	allowPartial, quiet bool
	pool, precision     *choice
}

func newEmbedCommand() *cobra.Command {
	e := &embedCommand{}
	cmd := &cobra.Command{
		Use: "embed [PATH|-]...", Short: "Print a vector for each function",
		Long: embedHelp, Example: embedExamples, RunE: e.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&e.model, "model", "m", "", "the encoder's folder, or its `name` on the hub (default the built-in one)")
	e.pool = addChoice(cmd, "pool", "", "mean", []string{"mean", "cls", "max"}, "`how` to make one vector of a function's tokens")
	e.precision = addChoice(cmd, "precision", "", "int8", []string{"int8", "int16", "bf16", "fp32"}, "the `numbers` to multiply in")
	addChoice(cmd, "format", "f", "jsonl", []string{"jsonl"}, "the output's `format`")
	e.addFileFlags(cmd)
	return cmd
}

// addFileFlags adds those that "assay similar" has too.
func (e *embedCommand) addFileFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&e.output, "output", "o", "", "write to this `file`, whole or not at all")
	flags.BoolVar(&e.allowPartial, "allow-partial", false, "do not exit with 2 for code that was only partly understood")
	flags.StringArrayVar(&e.files.Include, "include", nil, "in folders, take only the files that match this `glob`")
	flags.StringArrayVar(&e.files.Exclude, "exclude", nil, "in folders, leave out the files that match this `glob`")
	flags.StringSliceVar(&e.with, "with", nil, "also take these `kinds` of code: dependencies, tests, scripts, all")
	flags.IntVarP(&e.files.Workers, "jobs", "j", 0, "use at most `n` cores (default all)")
	flags.BoolVarP(&e.quiet, "quiet", "q", false, "show no progress")
}

func (e *embedCommand) run(cmd *cobra.Command, args []string) error {
	out, err := openOutput(e.output, args, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	defer out.discard()
	plan, err := e.plan(cmd, args)
	if err != nil {
		return err
	}
	downloads := downloadBars{screen: cmd.ErrOrStderr(), quiet: e.quiet}
	embedder, err := assay.NewEmbedder(cmd.Context(), assay.EmbedOptions{
		Model: e.model, Pool: e.pool.value, Precision: e.precision.value, Workers: e.files.Workers, Downloading: downloads.show,
	})
	downloads.stop()
	if err != nil {
		return err
	}
	complete, err := e.write(cmd, plan, embedder, out.writer)
	if err == nil {
		err = out.commit()
	}
	if err == nil && !complete {
		return exitError(exitIncomplete)
	}
	return err
}

func (e *embedCommand) plan(cmd *cobra.Command, args []string) (plan *assay.Plan, err error) {
	if e.files.Workers < 0 {
		return nil, fmt.Errorf("--jobs cannot be %d", e.files.Workers)
	}
	if e.files.With, err = parseRoles(e.with); err != nil {
		return nil, err
	}
	e.files.NoModel = true // the scanner only finds the files
	scanner, err := assay.New(e.files)
	if err != nil {
		return nil, err
	}
	return scanner.Plan(cmd.Context(), new(scanCommand).inputs(args, cmd.InOrStdin())...)
}

func (e *embedCommand) write(cmd *cobra.Command, plan *assay.Plan, embedder *assay.Embedder, out io.Writer) (complete bool, err error) {
	bar := newProgress(cmd.ErrOrStderr(), plan.Len(), e.quiet)
	defer bar.stop()
	lines, stderr := bufio.NewWriterSize(bar.above(out), 1<<16), bar.above(cmd.ErrOrStderr())
	complete = true
	err = plan.Embed(cmd.Context(), embedder, func(file assay.Embedded) error {
		complete = e.accepts(stderr, file) && complete
		for _, function := range file.Functions {
			if err := report.WriteJSONLine(lines, function); err != nil {
				return err
			}
		}
		bar.advance()
		return lines.Flush()
	})
	return complete, err
}

// accepts says why a file was not wholly read, and reports whether the exit status may still be 0.
func (e *embedCommand) accepts(stderr io.Writer, file assay.Embedded) bool {
	if file.Status != assay.OK {
		complain(stderr, whyIncomplete(file))
	}
	return file.Status == assay.OK || file.Status == assay.Partial && e.allowPartial
}

func whyIncomplete(file assay.Embedded) string {
	first := file.Diagnostics[0]
	if file.Status == assay.Failed {
		return file.File + ": " + first.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s; some functions may be missing", first.File, first.Line, first.Column, first.Message)
}

// downloadBars names each large download, and shows its megabytes on a terminal.
type downloadBars struct {
	screen io.Writer
	quiet  bool

	file    string
	bar     *progress
	reached int64
}

func (d *downloadBars) show(file string, done, total int64) {
	const megabyte = 1e6
	if d.quiet || total < megabyte {
		return
	}
	if file != d.file {
		d.stop()
		// A resumed download counts only what is left, so that the time left is true.
		d.file, d.reached = file, done/megabyte
		left := total/megabyte - d.reached
		fmt.Fprintf(d.screen, "Downloading %s (%d MB to go)\n", file, left)
		d.bar = newProgress(d.screen, int(left), false)
	}
	for ; d.reached < min(done, total)/megabyte; d.reached++ {
		d.bar.advance()
	}
}

func (d *downloadBars) stop() {
	if d.bar != nil {
		d.bar.stop()
	}
}
