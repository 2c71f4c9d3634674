package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/baseline"
)

type baselineFlags struct {
	path     string
	update   bool
	accepted *baseline.Baseline
}

func (b *baselineFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&b.path, "baseline", "", "accept the findings that this `file` lists")
	cmd.Flags().BoolVar(&b.update, "update-baseline", false, "write this scan's findings to the baseline")
}

func (b *baselineFlags) load() (err error) {
	if b.path == "" {
		if b.update {
			return errors.New("--update-baseline needs a file: give --baseline, or set baseline in assay.toml")
		}
		return nil
	}
	b.accepted, err = baseline.Load(b.path)
	if errors.Is(err, fs.ErrNotExist) {
		if !b.update {
			return fmt.Errorf("there is no baseline at %s: --update-baseline writes one", b.path)
		}
		b.accepted, err = baseline.New(b.path)
	}
	if err != nil {
		return fmt.Errorf("cannot use the baseline %s: %w", b.path, err)
	}
	return nil
}

func (b *baselineFlags) apply(result *assay.Result, skipped []*assay.Rule) {
	if b.update {
		b.accepted.Record(result, skipped)
	}
	if b.accepted != nil {
		b.accepted.Apply(result)
	}
}

func (b *baselineFlags) save(stderr io.Writer) error {
	if !b.update {
		return nil
	}
	out, err := createOutput(b.path, nil)
	if err != nil {
		return fmt.Errorf("cannot write the baseline %s: %w", b.path, err)
	}
	defer out.discard()
	b.accepted.Prune()
	count, err := b.accepted.Write(out.writer)
	if err == nil {
		err = out.commit()
	}
	if err == nil {
		complain(stderr, fmt.Sprintf("wrote %s; findings accepted: %d", b.path, count))
	}
	return err
}
