package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/batch/scanning"
	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/dataset"
)

const workerHelp = `Do the tasks that "assay dataset" and "assay scan" put in a queue, until stopped.

A worker must be the same version of assay, and see the data set's folder and any
local inputs at the same paths. Keys and URLs never pass through the queue, so give
each worker its own: ETHERSCAN_API_KEY, BLOCKSCOUT_API_KEY, ASSAY_RPC_URL or the flags.
All the workers of a queue share each explorer's quota.`

type workerCommand struct {
	scannerFlags
	queue queueFlags
	jobs  int
	quiet bool
}

func newWorkerCommand() *cobra.Command {
	w := &workerCommand{}
	cmd := &cobra.Command{
		Use: "worker --queue URL", Short: "Help with the data sets and scans of a queue", Long: workerHelp, Args: cobra.NoArgs, RunE: w.run,
		Example: "  assay worker --queue postgres://assay@db.example.org/assay",
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&w.queue.address, "queue", "", "the `queue`: a postgres:// URL, or a SQLite file on this machine")
	flags.IntVarP(&w.jobs, "jobs", "j", 0, "do `n` tasks at once (default one for each core)")
	flags.BoolVarP(&w.quiet, "quiet", "q", false, "tell only of trouble")
	w.addChainFlags(cmd)
	hideFlags(cmd, "chain", "bytecode") // those are the task's to say
	return cmd
}

func hideFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		_ = cmd.Flags().MarkHidden(name) // fails only for an unknown flag
	}
}

func (w *workerCommand) run(cmd *cobra.Command, _ []string) error {
	if w.queue.address == "" {
		return errors.New("name the queue to work on, as --queue postgres://…")
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	console := &console{stderr: cmd.ErrOrStderr(), quiet: w.quiet}
	crew, err := w.queue.open(ctx, "", w.jobs, console)
	if err != nil {
		return err
	}
	defer crew.Close()
	w.readEnvironment()
	if w.options.CacheDir, err = absoluteIfSet(w.options.CacheDir); err != nil { // a scan's task changes the working directory
		return err
	}
	w.options.Chain.CacheDir = w.options.CacheDir
	w.options.Chain = crew.share(w.options.Chain)
	client, err := chain.NewClient(w.options.Chain)
	if err != nil {
		return err
	}
	handlers := dataset.Handlers(client)
	handlers[scanning.Kind] = scanning.Handler(w.options)
	handBack, err := crew.Start(ctx, batch.Worker{Handlers: handlers, Jobs: crew.jobs, Done: func(output string, err error) {
		if err != nil {
			console.say(output + " failed: " + err.Error())
		} else {
			console.tell("wrote %s", output)
		}
	}})
	if err != nil {
		return err
	}
	defer handBack()
	console.tell("waiting for tasks, %d at a time", crew.jobs)
	if err := crew.Watch(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}
