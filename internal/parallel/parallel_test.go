package parallel

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachVisitsEveryIndexOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		visits := make([]atomic.Int32, count)
		Each(count, 4, func(index int) { visits[index].Add(1) })
		for index := range visits {
			if got := visits[index].Load(); got != 1 {
				t.Fatalf("index %d of %d visited %d times", index, count, got)
			}
		}
	}
}

func TestOrderedKeepsOrderAndBoundsItsLead(t *testing.T) {
	const count, workers = 2000, 3
	var consumed atomic.Int64
	produce := func(index int) int {
		if lead := index - int(consumed.Load()); lead > workers*lookahead {
			t.Errorf("item %d began %d ahead of the consumer", index, lead)
		}
		for range index % 7 {
			runtime.Gosched()
		}
		return index
	}
	err := Ordered(t.Context(), count, workers, produce, func(value int) error {
		if want := consumed.Add(1) - 1; int64(value) != want {
			t.Fatalf("got %d, want %d", value, want)
		}
		return nil
	})
	if err != nil || consumed.Load() != count {
		t.Fatalf("consumed %d, error %v", consumed.Load(), err)
	}
}

func TestOrderedStops(t *testing.T) {
	var produced atomic.Int64
	produce := func(int) int64 { return produced.Add(1) }
	full := errors.New("disk full")
	if err := Ordered(t.Context(), 1e6, 2, produce, func(int64) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v, want the consumer's error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := Ordered(ctx, 1e6, 2, produce, func(int64) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	if produced.Load() > 1000 {
		t.Errorf("%d items were produced, most of them after the stop", produced.Load())
	}
}

func TestEachRaisesAPanicOnTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "broken" {
			t.Errorf("recovered %v", got)
		}
	}()
	var started sync.WaitGroup
	started.Add(3)
	Each(3, 3, func(int) {
		started.Done()
		started.Wait() // so that each goroutine has one
		panic("broken")
	})
}
