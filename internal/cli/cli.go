// Package cli is the assay command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

// The exit statuses, beside 0.
const (
	exitFindings   = 1
	exitIncomplete = 2
)

// exitError ends the command with a status, when all has already been said.
type exitError int

func (e exitError) Error() string { return fmt.Sprint("exit status ", int(e)) }

// Run runs the command with these arguments, and returns its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "assay",
		Short:         "Find what can go wrong in a smart contract, and what a token's owner can do to its holders",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.AddTemplateFunc("model", assay.BuiltInModel)
	root.SetVersionTemplate("assay {{.Version}}, model {{model}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %q)", err, cmd.CommandPath()+" --help")
	})
	root.AddCommand(newScanCommand(), newRulesCommand(), newServeCommand())
	root.AddCommand(newDatasetCommand(), newWorkerCommand())
	root.AddCommand(newEvalCommand(), newSimilarCommand())
	root.AddCommand(newEmbedCommand(), newTrainCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitError](err); ok {
		return int(status)
	}
	complain(stderr, err.Error())
	return exitIncomplete
}

// complain prints a message that may quote a file's name or content, on one line.
func complain(stderr io.Writer, message string) {
	fmt.Fprintln(stderr, "assay:", report.Escape(strings.Join(strings.Fields(message), " ")))
}

// version is the module's, which the go command stamps from the tag or the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
