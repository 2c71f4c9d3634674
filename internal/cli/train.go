package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay/internal/report"
	"github.com/assay-scan/assay/internal/train"
)

const trainHelp = `Train a model on folders of contracts. RECIPE is a TOML file, or one of these:

  smartbert        pre-train an encoder by masked language modelling
  belt             BELT: vulnerabilities, with the encoder fine-tuned
  smartintent      SmartIntent V2: intents, by a BiLSTM over function vectors
  smartintent-v1   its first version, with a sentence encoder and highlighting
  classifier       any table's labels, from function vectors and the rules' findings
  encoder, default the encoder and the heads that are built in

Labels come from each folder's table, or from assay's rules where there is none.
Clone families stay on one side of the split. If a run stops, the same command resumes it.`

const trainExamples = `  assay train classifier my-data --output my-model
  assay train belt my-data --encoder distilbert/distilbert-base-uncased --set tune=false -o belt
  assay train smartintent --print > mine.toml`

type trainCommand struct {
	options         train.Options
	settings        []string
	encoder, labels string
	sample          int
	print, quiet    bool
}

func newTrainCommand() *cobra.Command {
	t := &trainCommand{}
	cmd := &cobra.Command{
		Use: "train RECIPE FOLDER... --output DIR", Short: "Train a model", Long: trainHelp, Example: trainExamples,
		Args: cobra.MinimumNArgs(1), RunE: t.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&t.options.Output, "output", "o", "", "write the model and its card to this `folder`")
	flags.BoolVar(&t.options.Replace, "replace", false, "replace the model that is in that folder")
	flags.StringVar(&t.encoder, "encoder", "", "the encoder: a folder, a `name` on the hub, or \"new\"")
	flags.StringVar(&t.labels, "labels", "", "the `table` of labels, or \"rules\"")
	flags.IntVar(&t.sample, "sample", 0, "use only `n` files of each folder")
	flags.StringArrayVar(&t.settings, "set", nil, "change the recipe by this `key=value`")
	flags.BoolVar(&t.print, "print", false, "print the whole recipe, and train nothing")
	flags.IntVarP(&t.options.Workers, "jobs", "j", 0, "use at most `n` cores (default all)")
	flags.BoolVarP(&t.quiet, "quiet", "q", false, "show no progress")
	return cmd
}

func (t *trainCommand) run(cmd *cobra.Command, args []string) error {
	recipe, err := t.recipe(cmd, args[0])
	switch t.options.Folders = args[1:]; {
	case err != nil:
		return err
	case t.print:
		_, err := fmt.Fprint(cmd.OutOrStdout(), recipe)
		return err
	case len(t.options.Folders) == 0 || t.options.Output == "":
		return errors.New("name a folder of contracts, and with --output one for the model")
	case t.options.Workers < 0:
		return fmt.Errorf("--jobs cannot be %d", t.options.Workers)
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	downloads, stages := downloadBars{screen: cmd.ErrOrStderr(), quiet: t.quiet}, stageLines{screen: cmd.ErrOrStderr()}
	t.options.Downloading = downloads.show
	if !t.quiet {
		t.options.Progress = func(step train.Step) {
			downloads.stop()
			stages.show(step)
		}
	}
	card, err := train.Run(ctx, recipe, t.options)
	downloads.stop()
	stages.end()
	if errors.Is(err, context.Canceled) {
		return errors.New("training was stopped: the same command resumes it")
	} else if err != nil {
		return err
	}
	t.summarise(cmd, card)
	return nil
}

func (t *trainCommand) recipe(cmd *cobra.Command, name string) (*train.Recipe, error) {
	if cmd.Flags().Changed("sample") {
		t.settings = append(t.settings, "sample="+strconv.Itoa(t.sample))
	}
	recipe, err := train.LoadRecipe(name, t.settings...)
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("encoder") {
		recipe.Encoder = t.encoder
	}
	if cmd.Flags().Changed("labels") {
		recipe.Labels = t.labels
	}
	return recipe, nil
}

func (t *trainCommand) summarise(cmd *cobra.Command, card *train.Card) {
	const mostNamed = 10
	for _, skipped := range card.Skipped[:min(len(card.Skipped), mostNamed)] {
		complain(cmd.ErrOrStderr(), "left out "+skipped)
	}
	if len(card.Skipped) > mostNamed {
		complain(cmd.ErrOrStderr(), fmt.Sprintf("left out %d more files", len(card.Skipped)-mostNamed))
	}
	lines := []string{fmt.Sprintf("Wrote %s to %s", card.Model, t.options.Output)}
	if len(card.Trials) > 0 {
		for _, head := range card.Trials[card.Best].Heads {
			split, figures := head.Shown()
			lines = append(lines, fmt.Sprintf("%s, on the %s split: macro F1 %.3f, micro F1 %.3f, subset accuracy %.3f, Hamming score %.3f",
				head.Head, split, figures.Macro.F1, figures.Micro.F1, figures.SubsetAccuracy, figures.HammingScore))
		}
	}
	for _, line := range lines {
		fmt.Fprintln(cmd.OutOrStdout(), report.Escape(strings.ReplaceAll(line, " NaN", " -")))
	}
}

// stageLines keeps a line for each stage up to date on a terminal. A log gets a line now and then.
type stageLines struct {
	screen io.Writer

	stage        string
	first        int // a resumed stage does not start at 0
	start, shown time.Time
	drawn        bool
}

func (s *stageLines) show(step train.Step) {
	if step.Stage != s.stage {
		s.end()
		s.stage, s.first, s.start, s.shown = step.Stage, step.Done, time.Now(), time.Now()
	}
	width, pause := terminalWidth(s.screen), 30*time.Second
	if width > 0 {
		pause = progressRefresh
	}
	if time.Since(s.shown) < pause && step.Done < step.Total {
		return
	}
	s.shown = time.Now()
	parts := []string{fmt.Sprintf("%s: %d%%", step.Stage, 100*step.Done/step.Total)}
	if step.Done > s.first && step.Done < step.Total {
		left := time.Since(s.start).Seconds() / float64(step.Done-s.first) * float64(step.Total-step.Done)
		parts = append(parts, fmt.Sprint(time.Duration(left)*time.Second, " left"))
	}
	if step.Note != "" {
		parts = append(parts, step.Note)
	}
	line := []rune(report.Escape(strings.Join(parts, ", ")))
	if s.drawn = width > 0; s.drawn {
		fmt.Fprint(s.screen, eraseLine, string(line[:min(len(line), width-1)]))
	} else {
		fmt.Fprintln(s.screen, string(line))
	}
}

func (s *stageLines) end() {
	if s.drawn {
		s.drawn = false
		fmt.Fprintln(s.screen)
	}
}
