package cli

import (
	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
)

// scannerFlags are those that scan and serve share.
type scannerFlags struct {
	options assay.Options
	noCache bool
}

func (s *scannerFlags) addModelFlags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&s.options.Model, "model", "m", "", "score with this model: a folder, or its `name` on the hub (default the built-in one)")
	cmd.Flags().BoolVar(&s.options.NoModel, "no-model", false, "run the rules alone, which is faster")
	cmd.MarkFlagsMutuallyExclusive("model", "no-model")
}

// newScanner shows the download of a model, if one is needed.
func (s *scannerFlags) newScanner(cmd *cobra.Command, quiet bool) (*assay.Scanner, error) {
	s.options.NoModel = s.options.NoModel && s.options.Model == "" // only assay.toml can have said both, and flags come first
	downloads, options := downloadBars{screen: cmd.ErrOrStderr(), quiet: quiet}, s.options
	defer downloads.stop()
	options.Downloading = downloads.show
	return assay.New(options)
}
