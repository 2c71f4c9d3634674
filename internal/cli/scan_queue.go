package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/batch/scanning"
)

// resultSource is a plan, or the stored results of one.
type resultSource interface {
	Len() int
	LeftOut() int
	Run(ctx context.Context, emit func(assay.Result) error) error
}

type scanQueueFlags struct {
	queueFlags
	dir string
}

func (q *scanQueueFlags) add(cmd *cobra.Command) {
	q.queueFlags.add(cmd, "scan as tasks that can be continued and shared, in this `queue`: a postgres:// URL or a SQLite file")
	cmd.Flags().StringVar(&q.dir, "queue-dir", ".assay-queue", "the `folder` for the tasks' results, which every worker must see at the same path")
}

// results returns the plan itself unless there is a queue. finish takes the command's outcome.
func (q *scanQueueFlags) results(cmd *cobra.Command, plan *assay.Plan, options assay.Options, quiet bool) (_ resultSource, finish func(error), err error) {
	if q.address == "" {
		return plan, func(error) {}, q.check()
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	console := &console{stderr: cmd.ErrOrStderr(), quiet: quiet}
	crew, err := q.open(ctx, "", options.Workers, console)
	if err != nil {
		return nil, nil, err
	}
	defer crew.Close()
	folder, err := batch.OpenFolder(q.dir)
	if err != nil {
		return nil, nil, fmt.Errorf("--queue-dir %s: %w", q.dir, err)
	}
	scan, err := scanning.New(ctx, plan, options, folder, version())
	if err == nil {
		options.Chain = crew.share(options.Chain)
		err = crew.run(ctx, folder, map[string]batch.Handler{scanning.Kind: scanning.Handler(options)}, plan.Len(), scan.Tasks())
	}
	if err != nil {
		folder.Close()
		return nil, nil, console.resumable(ctx, err)
	}
	return scan, func(outcome error) {
		if _, reported := errors.AsType[exitError](outcome); reported || outcome == nil {
			scan.Forget()
		}
		folder.Close()
	}, nil
}
