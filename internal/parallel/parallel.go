// Package parallel spreads independent work over goroutines, and keeps the order of its results.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// Each calls do for each index below count, on up to workers goroutines, and waits for them all.
// A panic in any of them is raised on the calling goroutine, where it can be recovered.
func Each(count, workers int, do func(index int)) {
	var next atomic.Int64
	var raised atomic.Pointer[any]
	work := func() {
		defer func() {
			if value := recover(); value != nil {
				raised.CompareAndSwap(nil, new(value))
			}
		}()
		for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
			do(index)
		}
	}
	var others sync.WaitGroup
	for range min(workers, count) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	if value := raised.Load(); value != nil {
		panic(*value)
	}
}

// lookahead is how many results each worker may finish while an earlier one is still awaited.
// It hides one slow item, and keeps memory in proportion to the workers.
const lookahead = 64

// Ordered computes produce(0) to produce(count-1) on up to workers goroutines, and hands the values
// to consume in that order, on the calling goroutine. It stops at the first error of consume or ctx,
// and returns once the calls in progress have ended.
func Ordered[T any](ctx context.Context, count, workers int, produce func(index int) T, consume func(T) error) error {
	window := min(count, workers*lookahead)
	slots := make([]chan T, window)
	todo := make(chan int, window)
	for index := range slots {
		slots[index] = make(chan T, 1)
		todo <- index
	}

	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer close(todo)
	defer cancel()
	for range min(workers, count) {
		running.Go(func() {
			for index := range todo {
				if ctx.Err() == nil {
					slots[index%window] <- produce(index)
				}
			}
		})
	}

	for index := range count {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case value := <-slots[index%window]:
			if err := ctx.Err(); err != nil {
				return err // the value may have been cut short
			}
			if index+window < count {
				todo <- index + window
			}
			if err := consume(value); err != nil {
				return err
			}
		}
	}
	return nil
}
