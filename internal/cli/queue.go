package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"sync"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/batch"
)

// exitInterrupted is what a shell reports after Ctrl-C.
const exitInterrupted = 130

// queueFlags are those of a command that gives out tasks.
type queueFlags struct {
	address     string
	workersOnly bool
}

func (q *queueFlags) add(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&q.address, "queue", "", usage)
	cmd.Flags().BoolVar(&q.workersOnly, "workers-only", false, `leave all the tasks of --queue to "assay worker"`)
}

func (q *queueFlags) check() error {
	if q.workersOnly && q.address == "" {
		return errors.New("--workers-only needs a --queue that the workers share")
	}
	return nil
}

// crew is an open queue, and how this process works on it.
type crew struct {
	*batch.Queue
	console *console
	// jobs is how many tasks this process does at once, which may be none.
	jobs int
}

func (q *queueFlags) open(ctx context.Context, fallback string, jobs int, console *console) (*crew, error) {
	if jobs < 0 {
		return nil, fmt.Errorf("--jobs cannot be %d", jobs)
	}
	queue, err := batch.Open(ctx, batch.Options{Address: cmp.Or(q.address, fallback), Version: version(), Log: console.say})
	if jobs = cmp.Or(jobs, runtime.GOMAXPROCS(0)); q.workersOnly {
		jobs = 0
	}
	return &crew{queue, console, jobs}, err
}

// share makes a client wait its turn with the queue's other workers, and bear with one address that an explorer chokes on.
func (c *crew) share(options assay.ChainOptions) assay.ChainOptions {
	options.Pace, options.Patience = c.Pace, 3
	return options
}

// run has tasks done, by this process too, under a progress bar.
func (c *crew) run(ctx context.Context, folder *batch.Folder, handlers map[string]batch.Handler, total int, tasks iter.Seq2[batch.Task, error]) error {
	if c.jobs > 0 {
		stop, err := c.Start(ctx, batch.Worker{Handlers: handlers, Jobs: c.jobs, Only: folder})
		if err != nil {
			return err
		}
		defer stop()
	}
	advance, stop := c.console.showProgress(total)
	defer stop()
	return c.Run(ctx, folder, tasks, advance)
}

// console is standard error, for messages from any goroutine that keep clear of a progress bar.
type console struct {
	stderr io.Writer
	quiet  bool

	mutex sync.Mutex
	above io.Writer // nil without a bar
}

func (c *console) say(message string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	complain(cmp.Or(c.above, c.stderr), message)
}

// tell is say for what --quiet leaves out.
func (c *console) tell(format string, args ...any) {
	if !c.quiet {
		c.say(fmt.Sprintf(format, args...))
	}
}

func (c *console) showProgress(total int) (advance func(int), stop func()) {
	bar := newProgress(c.stderr, total, c.quiet)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.above = bar.above(c.stderr)
	return bar.advanceBy, bar.stop
}

// resumable words the end of work that is kept.
func (c *console) resumable(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		c.say("interrupted: the same command continues from here")
		return exitError(exitInterrupted)
	case errors.Is(err, batch.ErrTaskFailed):
		return fmt.Errorf("%w (what is done is kept, and the same command continues from here)", err)
	}
	return err
}
