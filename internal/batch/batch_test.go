package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path, version string) *Queue {
	t.Helper()
	q := must(Open(t.Context(), Options{Address: path, Version: version}))
	t.Cleanup(q.Close)
	return q
}

// setUp returns a queue with a worker that does tasks by do, and a folder.
func setUp(t *testing.T, do func(ctx context.Context, n int, out io.Writer) error) (*Queue, *Folder) {
	t.Helper()
	t.Parallel()
	folder := must(OpenFolder(filepath.Join(t.TempDir(), "a folder?#")))
	t.Cleanup(folder.Close)
	q := open(t, filepath.Join(folder.Path, "queue.db"), "v1")
	if do != nil {
		t.Cleanup(start(t, q, do))
	}
	return q, folder
}

func start(t *testing.T, q *Queue, do func(ctx context.Context, n int, out io.Writer) error) (stop func()) {
	t.Helper()
	handler := Handle(func(ctx context.Context, _ string, n int, out io.Writer) error { return do(ctx, n, out) })
	return must(q.Start(t.Context(), Worker{Jobs: 3, Handlers: map[string]Handler{"square": handler}}))
}

func square(_ context.Context, n int, out io.Writer) error { return WritePart(out, []int{n * n}) }

func tasks(count int) iter.Seq2[Task, error] {
	return func(yield func(Task, error) bool) {
		for n := range count {
			if !yield(Task{Kind: "square", Output: fmt.Sprint("parts/", n), Args: n, Size: 1}, nil) {
				return
			}
		}
	}
}

func checkSquares(t *testing.T, folder *Folder, count int) {
	t.Helper()
	if files := must(os.ReadDir(filepath.Join(folder.Path, "parts"))); len(files) != count {
		t.Fatalf("%d files, want %d", len(files), count)
	}
	for n := range count {
		for value, err := range ReadPart[int](filepath.Join(folder.Path, fmt.Sprint("parts/", n))) {
			if value != n*n || err != nil {
				t.Errorf("part %d has %d, %v", n, value, err)
			}
		}
	}
}

func TestRunningAgainDoesOnlyWhatIsMissing(t *testing.T) {
	var calls atomic.Int64
	q, folder := setUp(t, func(ctx context.Context, n int, out io.Writer) error {
		calls.Add(1)
		return square(ctx, n, out)
	})
	for _, count := range []int{5, 12} {
		done := 0
		if err := q.Run(t.Context(), folder, tasks(count), func(size int) { done += size }); err != nil || done != count || calls.Load() != int64(count) {
			t.Fatalf("of %d, %d done in %d calls: %v", count, done, calls.Load(), err)
		}
		checkSquares(t, folder, count)
	}
}

func TestAFailureIsRetriedAndThenReported(t *testing.T) {
	var calls [2]atomic.Int64
	q, folder := setUp(t, func(ctx context.Context, n int, out io.Writer) error {
		if calls[n].Add(1) > 1 && n == 0 {
			return square(ctx, n, out)
		}
		_, _ = io.WriteString(out, "half")
		return errors.New("the explorer is down")
	})
	if err := q.Run(t.Context(), folder, tasks(2), func(int) {}); err == nil || err.Error() != "the explorer is down" || calls[1].Load() != attempts {
		t.Errorf("after %d calls: %v", calls[1].Load(), err)
	}
	checkSquares(t, folder, 1)
}

func TestAStoppedWorkerHandsItsTaskBack(t *testing.T) {
	q, folder := setUp(t, nil)
	taken := make(chan struct{})
	stop := start(t, q, func(ctx context.Context, _ int, _ io.Writer) error {
		close(taken)
		<-ctx.Done()
		return ctx.Err()
	})
	result := make(chan error)
	go func() { result <- q.Run(t.Context(), folder, tasks(1), func(int) {}) }()
	<-taken
	stop()
	defer start(t, q, square)()
	if err := <-result; err != nil {
		t.Fatal(err)
	}
	checkSquares(t, folder, 1)
}

func TestJobsThatAreAbandonedOrLostComeBack(t *testing.T) {
	q, folder := setUp(t, nil)
	result := make(chan error)
	go func() { result <- q.Run(t.Context(), folder, tasks(2), func(int) {}) }()
	for abandoned := int64(0); abandoned == 0; time.Sleep(10 * time.Millisecond) {
		abandoned = must(must(q.db.Exec(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = datetime('now', '-1 minute')`)).RowsAffected())
	}
	must(q.db.Exec(`DELETE FROM river_job WHERE args ->> 'output' = 'parts/1'`))
	defer start(t, q, square)()
	if err := <-result; err != nil {
		t.Fatal(err)
	}
	checkSquares(t, folder, 2)
}

func TestAWorkerRefusesWhatItCannotDoAlike(t *testing.T) {
	q, folder := setUp(t, nil)
	w := &worker{queue: q, settings: Worker{Handlers: map[string]Handler{"square": func(context.Context, string, []byte, io.Writer) error { return nil }}}}
	for want, args := range map[string]jobArgs{
		"use one version":         {"v2", folder.Path, folder.token, "square", "out", nil},
		"does not see the folder": {"v1", t.TempDir(), folder.token, "square", "out", nil},
		"does not understand":     {"v1", folder.Path, folder.token, "square", "../out", nil},
	} {
		if err := w.do(t.Context(), args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWorkersShareAQuota(t *testing.T) {
	q, _ := setUp(t, nil)
	const calls, interval = 5, 20 * time.Millisecond
	began := time.Now()
	var workers sync.WaitGroup
	for _, each := range []*Queue{q, open(t, q.options.Address, "v1")} {
		workers.Go(func() {
			for range calls {
				if err := each.Pace(t.Context(), "Etherscan", interval); err != nil {
					t.Error(err)
				}
			}
		})
	}
	workers.Wait()
	if took := time.Since(began); took < (2*calls-2)*interval {
		t.Errorf("%d calls took only %v", 2*calls, took)
	}
}

func TestOpenRefusals(t *testing.T) {
	q, folder := setUp(t, nil)
	must(q.db.Exec(`UPDATE format SET version = 2`))
	for address, want := range map[string]string{
		q.options.Address:                      "format is version 2",
		"mysql://user:hunter2@host/db":         "give a postgres:// URL",
		"postgres:/user:hunter2@host/db":       "give a postgres:// URL",
		"postgres://user:hunter2@host:port/db": "not a valid one",
	} {
		if _, err := Open(t.Context(), Options{Address: address}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", address, err)
		}
	}
	if _, err := OpenFolder(folder.Path); !errors.Is(err, ErrBusy) {
		t.Errorf("a folder that is held: %v", err)
	}
}
