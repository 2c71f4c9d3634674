package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/riverqueue/river"

	"github.com/assay-scan/assay/internal/atomicfile"
)

const (
	attempts  = 4
	retryWait = 500 * time.Millisecond
	// lease is how long a job stays with a worker that gives no sign of life.
	lease     = 15 * time.Second
	heartbeat = lease / 5
)

// Handler does a task in a folder, and writes its file to out.
type Handler func(ctx context.Context, folder string, args []byte, out io.Writer) error

// Handle makes a Handler of a function that takes a task's Args.
func Handle[Args any](do func(ctx context.Context, folder string, args Args, out io.Writer) error) Handler {
	return func(ctx context.Context, folder string, encoded []byte, out io.Writer) error {
		var args Args
		if err := json.Unmarshal(encoded, &args); err != nil {
			return err
		}
		return do(ctx, folder, args, out)
	}
}

// Worker says what a process takes from the queue.
type Worker struct {
	// Handlers are by the Kind of task.
	Handlers map[string]Handler
	// Jobs is how many tasks it does at once.
	Jobs int
	// Only, if set, is the one folder whose tasks it does. Others may need keys or tools that this process lacks.
	Only *Folder
	// Done, if set, hears of each try at a task.
	Done func(output string, err error)
}

// Start does tasks until stop is called, which hands back those in progress.
func (q *Queue) Start(ctx context.Context, w Worker) (stop func(), err error) {
	config := q.config()
	config.Workers = river.NewWorkers()
	river.AddWorker(config.Workers, &worker{queue: q, settings: w})
	config.Queues = map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: w.Jobs}}
	config.FetchCooldown, config.FetchPollInterval, config.PollOnly = time.Millisecond, pollInterval, true
	config.JobTimeout = -1 // a shard may wait long on an explorer's quota
	client, err := river.NewClient(q.driver, config)
	if err == nil {
		err = client.Start(context.WithoutCancel(ctx))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot work on the queue: %w", err)
	}
	return func() {
		limit, cancel := context.WithTimeout(context.WithoutCancel(ctx), lease)
		defer cancel()
		_ = client.StopAndCancel(limit) // what is not handed back lapses
	}, nil
}

// Watch tells the log when the database goes and comes, until ctx ends or it has been gone too long.
func (q *Queue) Watch(ctx context.Context) error {
	for trouble := (outage{queue: q}); ; sleep(ctx, heartbeat) {
		if err := trouble.bear(ctx, q.db.PingContext(ctx)); err != nil {
			return err
		}
	}
}

type worker struct {
	river.WorkerDefaults[jobArgs]
	queue    *Queue
	settings Worker
}

func (*worker) NextRetry(job *river.Job[jobArgs]) time.Time {
	return time.Now().Add(retryWait * time.Duration(job.Attempt))
}

func (w *worker) Work(ctx context.Context, job *river.Job[jobArgs]) error {
	if only := w.settings.Only; only != nil && only.Path != job.Args.Folder {
		return river.JobSnooze(time.Second)
	}
	working, finish := context.WithCancel(ctx)
	defer finish()
	go func() {
		for sleep(working, heartbeat); working.Err() == nil; sleep(working, heartbeat) {
			// A missed beat at worst has the task done twice.
			_ = w.queue.exec(context.WithoutCancel(ctx), `UPDATE {schema}river_job SET attempted_at = {now} WHERE id = $1 AND state = 'running'`, job.ID)
		}
	}()
	err := w.do(working, job.Args)
	if err != nil && ctx.Err() != nil {
		return river.JobSnooze(0) // which does not count as a try
	}
	if w.settings.Done != nil {
		w.settings.Done(filepath.Join(job.Args.Folder, job.Args.Output), err)
	}
	return err
}

var errDoneElsewhere = errors.New("another worker was first")

func (w *worker) do(ctx context.Context, args jobArgs) error {
	if err := w.check(args); err != nil {
		host, _ := os.Hostname()
		return fmt.Errorf("a worker on %s cannot help, as %w", host, err)
	}
	path := filepath.Join(args.Folder, args.Output)
	if exists(path) {
		return nil
	}
	err := atomicfile.Write(path, func(out io.Writer) error {
		if err := w.settings.Handlers[args.Task](ctx, args.Folder, args.Args, out); err != nil {
			return err
		}
		if exists(path) { // and later work may already rest on it
			return errDoneElsewhere
		}
		return ctx.Err()
	})
	if errors.Is(err, errDoneElsewhere) {
		return nil
	}
	return err
}

func (w *worker) check(args jobArgs) error {
	switch {
	case args.Version != w.queue.options.Version:
		return fmt.Errorf("it is assay %s and the task is from %s: use one version throughout", w.queue.options.Version, args.Version)
	case w.settings.Handlers[args.Task] == nil || !filepath.IsLocal(args.Output):
		return fmt.Errorf("it does not understand the task %q", args.Task)
	}
	return checkFolder(args.Folder, args.Token)
}
