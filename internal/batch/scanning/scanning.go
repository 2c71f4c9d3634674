// Package scanning runs a scan as tasks of a queue, and gives the results that one process would.
package scanning

import (
	"context"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/chain"
)

// Kind is that of a scan's tasks.
const Kind = "scan"

const (
	partsFolder = "results"
	// A small scan is cut finer, so that every worker has a share of it.
	largestShare, fewestShares = 50, 32
)

// job is what all the tasks of a scan have in common.
type job struct {
	// Options has nothing of the chains or the caches: those are each worker's own, and keys stay out of the queue.
	Options assay.Options `json:"options"`
	// Services is empty for a share with no address, and WorkingDir for one with no file.
	Services   string `json:"services,omitempty"`
	WorkingDir string `json:"working_dir,omitempty"`
}

type task struct {
	Job   job         `json:"job"`
	Share assay.Share `json:"share"`
}

// Scan is a plan that has been cut into tasks.
type Scan struct {
	*assay.Plan
	folder *batch.Folder
	tasks  []batch.Task
}

// New cuts a plan that was made with these options. version is assay's.
func New(ctx context.Context, plan *assay.Plan, options assay.Options, folder *batch.Folder, version string) (*Scan, error) {
	shares, err := plan.Shares(ctx, min(max(plan.Len()/fewestShares, 1), largestShare))
	if err != nil {
		return nil, err
	}
	client, err := chain.NewClient(options.Chain)
	if err != nil {
		return nil, err
	}
	workingDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(options.Model); err == nil && !filepath.IsAbs(options.Model) { // a folder, and not a name on the hub
		options.Model = filepath.Join(workingDir, options.Model)
	}
	s := &Scan{Plan: plan, folder: folder}
	for _, share := range shares {
		args := task{job{Options: withLocal(options, assay.Options{})}, share}
		if slices.ContainsFunc(share.Entries, func(entry assay.ShareEntry) bool { return entry.IsAddress }) {
			args.Job.Services = client.Services()
		}
		if share.Stamps != nil {
			args.Job.WorkingDir = workingDir
		}
		s.tasks = append(s.tasks, batch.Task{Kind: Kind, Output: path.Join(partsFolder, batch.Digest(version, args)+".zst"), Args: args, Size: len(share.Entries)})
	}
	return s, nil
}

// withLocal returns options with the parts that belong to one machine taken from local.
func withLocal(options, local assay.Options) assay.Options {
	options.Chain, options.Workers, options.CacheDir, options.Downloading = local.Chain, local.Workers, local.CacheDir, local.Downloading
	return options
}

// Tasks yields the scan's tasks.
func (s *Scan) Tasks() iter.Seq2[batch.Task, error] {
	return func(yield func(batch.Task, error) bool) {
		for _, task := range s.tasks {
			if !yield(task, nil) {
				return
			}
		}
	}
}

// Run is [assay.Plan.Run] for when the tasks are done: it reads their results.
func (s *Scan) Run(ctx context.Context, emit func(assay.Result) error) error {
	waiting, next := map[int]assay.Result{}, 0
	for _, task := range s.tasks {
		for item, err := range batch.ReadPart[stored](filepath.Join(s.folder.Path, task.Output)) {
			if err != nil {
				return err
			}
			waiting[item.Place] = item.restore()
			for result, ready := waiting[next]; ready; result, ready = waiting[next] {
				delete(waiting, next)
				next++
				if err := emit(result); err != nil {
					return err
				}
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Forget removes the results. Chains change, so only a scan that was cut short may be continued.
func (s *Scan) Forget() {
	for _, task := range s.tasks {
		_ = os.Remove(filepath.Join(s.folder.Path, task.Output)) // only its own: the folder may be the user's
	}
}
