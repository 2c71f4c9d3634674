package main

import (
	"os"
)

// ballast counts as live heap, so the collector first runs after some 64 MiB of real allocation instead of
// 4, and a project of ordinary size is scanned without it. It is never touched, so it takes no memory itself.
// Unlike a high GOGC, it does not multiply the heap of a large program.
var ballast []byte

func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 64<<20)
	}
}
