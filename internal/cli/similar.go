package cli

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

const similarHelp = `List the files that are most like a target, or with --function the functions that are
most like one of its own. Names, constants, strings and layout play no part, so a renamed
copy scores 1. A rare function counts for more than one that most of the files have.

The exit status is 2 if anything could not be read, or only in part; otherwise 0.`

const similarExamples = `  assay similar Scam.sol tokens/
  assay similar Scam.sol tokens/ --function _transfer --top 50 --format jsonl`

type similarCommand struct {
	files         embedCommand
	options       assay.SimilarOptions
	format, color *choice
}

func newSimilarCommand() *cobra.Command {
	s := &similarCommand{}
	cmd := &cobra.Command{
		Use: "similar TARGET FOLDER...", Short: "Find a contract's or a function's nearest relatives",
		Long: similarHelp, Example: similarExamples, RunE: s.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&s.options.Function, "function", "", "rank functions against this `one`: name, Contract.name or a line's number")
	flags.StringVar(&s.options.Contract, "contract", "", "compare only the functions that this `contract` of the target declares")
	flags.IntVarP(&s.options.Top, "top", "n", 10, "list at most `n` relatives")
	flags.StringVarP(&s.files.model, "model", "m", "", "use this encoder, not the built-in one: a folder, or its `name` on the hub")
	s.format = addChoice(cmd, "format", "f", "text", []string{"text", "jsonl"}, "the output's `format`")
	s.files.addFileFlags(cmd)
	s.color = addColorFlag(cmd)
	return cmd
}

func (s *similarCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) < 2 {
		return errors.New("name a target and where to look, as in: assay similar Scam.sol tokens/")
	}
	if s.options.Top < 1 {
		return fmt.Errorf("--top cannot be %d", s.options.Top)
	}
	out, err := openOutput(s.files.output, args, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	defer out.discard()
	relatives, complete, err := s.search(cmd, args[0], args[1:])
	if err != nil {
		return err
	}
	lines, style := bufio.NewWriter(out.writer), styleFor(out.writer, s.color)
	switch {
	case s.format.value == "jsonl":
		for _, relative := range relatives {
			err = errors.Join(err, report.WriteJSONLine(lines, relative))
		}
	case s.options.Function != "":
		_, err = lines.WriteString(report.RelatedFunctions(relatives, style))
	default:
		_, err = lines.WriteString(report.RelatedFiles(relatives, style))
	}
	if err == nil {
		err = lines.Flush()
	}
	if err == nil {
		err = out.commit()
	}
	if err == nil && !complete {
		return exitError(exitIncomplete)
	}
	return err
}

func (s *similarCommand) search(cmd *cobra.Command, target string, places []string) (relatives []assay.Relative, complete bool, err error) {
	plan, err := s.files.plan(cmd, places)
	if err != nil {
		return nil, false, err
	}
	downloads := downloadBars{screen: cmd.ErrOrStderr(), quiet: s.files.quiet}
	embedder, err := assay.NewEmbedder(cmd.Context(), assay.EmbedOptions{Model: s.files.model, Workers: s.files.files.Workers, Downloading: downloads.show})
	downloads.stop()
	if err != nil {
		return nil, false, err
	}
	bar := newProgress(cmd.ErrOrStderr(), 1+plan.Len(), s.files.quiet)
	defer bar.stop()
	stderr := bar.above(cmd.ErrOrStderr())
	complete = true
	s.options.Read = func(file assay.Embedded) {
		complete = s.files.accepts(stderr, file) && complete
		bar.advance()
	}
	relatives, err = plan.Similar(cmd.Context(), embedder, new(scanCommand).inputs([]string{target}, cmd.InOrStdin())[0], s.options)
	if err == nil && len(relatives) == 0 && complete {
		err = errors.New("nothing to compare with: no other file there has a function with a body")
	}
	return relatives, complete, err
}
