package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroom is the least that may be allocated between two collections. With Go's default of 4 MiB,
	// a stream of small files spends much of its time collecting.
	headroom    = 64 << 20
	defaultHeap = 4 << 20
)

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets the collector's percentage anew after each collection: a fixed high one would multiply
// the heap of a large program.
func pace(liveBytes uint64) {
	debug.SetGCPercent(max(100, int(100*headroom/max(liveBytes, defaultHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		pace(live[0].Value.Uint64())
	}, struct{}{})
}
