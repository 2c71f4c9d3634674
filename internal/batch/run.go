package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

const (
	// window is the most tasks of one run that are in the queue at once, so that its size does not follow the input's.
	window       = 512
	pollInterval = 100 * time.Millisecond
	// visibleWithin allows for a network file system, which may show another machine's file late.
	visibleWithin = 2 * time.Minute
)

// Task is one piece of work, which yields one file.
type Task struct {
	// Kind chooses the Handler.
	Kind string
	// Output is the file's path within the folder. It must differ whenever the content could.
	Output string
	// Args reaches the Handler as JSON. Everyone who can read the queue can read it.
	Args any
	// Size is what the task counts for in progress.
	Size int
}

// jobArgs is a task as the queue holds it.
type jobArgs struct {
	Version string `json:"version"`
	Folder  string `json:"folder"`
	Token   string `json:"token"`
	Task    string `json:"task"`
	Output  string `json:"output"`
	Args    []byte `json:"args"` // not nested JSON, in which PostgreSQL refuses \u0000
}

func (jobArgs) Kind() string { return "assay" }

// Run queues the tasks whose files are missing, and waits until workers have written them all.
// It stops at the first task that keeps failing. progress is told the Size of each task that is done.
func (q *Queue) Run(ctx context.Context, folder *Folder, tasks iter.Seq2[Task, error], progress func(size int)) error {
	next, stop := iter.Pull2(tasks)
	defer stop()
	r := &run{Queue: q, folder: folder, progress: progress, open: map[string]*openTask{}}
	if err := r.clear(ctx); err != nil { // the jobs of a run that was killed
		return err
	}
	defer func() {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = r.clear(cleanup) // or else the next run does
	}()
	trouble := outage{queue: q}
	for {
		if err := r.fill(next); err != nil || len(r.open) == 0 {
			return err
		}
		err := r.reconcile(ctx, time.Since(trouble.ended) > lease)
		if errors.Is(err, ErrTaskFailed) {
			return err
		}
		if err := trouble.bear(ctx, err); err != nil {
			return err
		}
		if len(r.open) > 0 {
			sleep(ctx, pollInterval)
		}
	}
}

type run struct {
	*Queue
	folder   *Folder
	progress func(size int)
	open     map[string]*openTask // by output
	order    []string
}

type openTask struct {
	args      jobArgs
	size      int
	completed time.Time // when its job was first seen so
}

// ErrTaskFailed matches a task's own failure, as against the queue's.
var ErrTaskFailed = errors.New("a task failed")

type taskError struct{ error }

func (taskError) Is(target error) bool { return target == ErrTaskFailed }

func (r *run) clear(ctx context.Context) error {
	return r.exec(ctx, `DELETE FROM {schema}river_job WHERE args ->> 'folder' = $1`, r.folder.Path)
}

func (r *run) fill(next func() (Task, error, bool)) error {
	for len(r.open) < window {
		task, err, more := next()
		if err != nil || !more {
			return err
		}
		if r.open[task.Output] != nil || r.folder.Has(task.Output) {
			r.progress(task.Size)
			continue
		}
		args, err := json.Marshal(task.Args)
		if err != nil {
			return err
		}
		r.open[task.Output] = &openTask{args: jobArgs{r.options.Version, r.folder.Path, r.folder.token, task.Kind, task.Output, args}, size: task.Size}
		r.order = append(r.order, task.Output)
	}
	return nil
}

// reconcile makes the queue hold a live job for each open task, whatever has happened to it since the last time.
func (r *run) reconcile(ctx context.Context, mayRescue bool) error {
	jobs, err := r.jobs(ctx)
	if err != nil {
		return err
	}
	var missing []river.InsertManyParams
	var order []string
	for _, output := range r.order {
		task := r.open[output]
		if task == nil {
			continue
		}
		if job, queued := jobs[output]; !queued {
			missing = append(missing, river.InsertManyParams{Args: task.args})
		} else if err := r.follow(ctx, task, job, mayRescue); err != nil {
			return err
		}
		order = append(order, output)
	}
	if r.order = order; missing != nil {
		_, err = r.inserts.InsertMany(ctx, missing)
	}
	return err
}

type jobState struct {
	id              int64
	state           rivertype.JobState
	lapsed, lastTry bool
}

func (r *run) jobs(ctx context.Context) (map[string]jobState, error) {
	rows, err := r.db.QueryContext(ctx, r.sql(`
		SELECT args ->> 'output', id, state, coalesce(attempted_at < {lease_start}, false), attempt >= max_attempts
		FROM {schema}river_job WHERE args ->> 'folder' = $1`), r.folder.Path)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	jobs := map[string]jobState{}
	for rows.Next() {
		var output string
		var job jobState
		if err := rows.Scan(&output, &job.id, &job.state, &job.lapsed, &job.lastTry); err != nil {
			return nil, err
		}
		jobs[output] = job
	}
	return jobs, rows.Err()
}

func (r *run) follow(ctx context.Context, task *openTask, job jobState, mayRescue bool) error {
	output := task.args.Output
	abandoned := job.state == rivertype.JobStateRunning && job.lapsed && mayRescue
	failed := job.state == rivertype.JobStateDiscarded || job.state == rivertype.JobStateCancelled
	switch {
	case !abandoned && !failed && job.state != rivertype.JobStateCompleted:
		return nil
	case r.folder.Has(output):
		if err := r.exec(ctx, `DELETE FROM {schema}river_job WHERE id = $1`, job.id); err != nil {
			return err
		}
		delete(r.open, output)
		r.progress(task.size)
	case failed:
		return r.failure(ctx, job.id)
	case abandoned && job.lastTry:
		return taskError{fmt.Errorf("the workers that took %s all died, perhaps for want of memory", output)}
	case abandoned: // River's own rescue cannot tell a dead worker from a slow job
		r.options.Log("a worker has gone silent, so its task goes to another")
		return r.exec(ctx, `UPDATE {schema}river_job SET state = 'available' WHERE id = $1 AND state = 'running'`, job.id)
	case task.completed.IsZero():
		task.completed = time.Now()
	case time.Since(task.completed) > visibleWithin:
		return taskError{fmt.Errorf("a worker wrote %s, but it has not appeared in %s", output, r.folder.Path)}
	}
	return nil
}

func (r *run) failure(ctx context.Context, id int64) error {
	job, err := r.inserts.JobGet(ctx, id)
	if err != nil {
		return err
	}
	if len(job.Errors) == 0 {
		return taskError{errors.New("a job was cancelled in the queue")}
	}
	return taskError{errors.New(job.Errors[len(job.Errors)-1].Error)}
}
