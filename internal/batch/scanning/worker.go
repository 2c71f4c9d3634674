package scanning

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/chain"
)

// Handler returns what a worker needs for a scan's tasks. local has its own chains and caches.
func Handler(local assay.Options) batch.Handler {
	local.Workers = 1 // the worker's other cores have tasks of their own
	w := &worker{local: local}
	w.idle = sync.NewCond(&w.mutex)
	return batch.Handle(w.do)
}

// worker does the tasks of one scan at a time, as a process has one working directory and a model is large.
type worker struct {
	local assay.Options

	mutex   sync.Mutex
	idle    *sync.Cond
	busy    int
	digest  string // of the options that scanner has
	dir     string
	scanner *assay.Scanner
}

func (w *worker) do(ctx context.Context, _ string, args task, out io.Writer) error {
	if args.Job.Services != "" {
		client, err := chain.NewClient(w.local.Chain)
		if err == nil {
			err = client.CheckServices(args.Job.Services)
		}
		if err != nil {
			return err
		}
	}
	scanner, err := w.enter(args.Job)
	if err != nil {
		return err
	}
	defer w.leave()
	results, err := scanner.ScanShare(ctx, args.Share)
	if err != nil {
		return err
	}
	items := make([]stored, len(results))
	for index, result := range results {
		items[index] = store(args.Share.Entries[index].Place, result)
	}
	return batch.WritePart(out, items)
}

func (w *worker) enter(j job) (_ *assay.Scanner, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	digest := batch.Digest(j.Options)
	elsewhere := func() bool { return j.WorkingDir != "" && j.WorkingDir != w.dir }
	for w.busy > 0 && (elsewhere() || digest != w.digest) {
		w.idle.Wait()
	}
	if elsewhere() { // results name files by their paths from there
		if err := os.Chdir(j.WorkingDir); err != nil {
			return nil, fmt.Errorf("a worker does not see the files to scan, which it needs at the same path: %w", err)
		}
		w.dir = j.WorkingDir
	}
	if digest != w.digest || w.scanner == nil {
		w.digest = digest
		if w.scanner, err = assay.New(withLocal(j.Options, w.local)); err != nil {
			return nil, err
		}
	}
	w.busy++
	return w.scanner, nil
}

func (w *worker) leave() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.busy--
	w.idle.Broadcast()
}
