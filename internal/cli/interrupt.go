package cli

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/assay-scan/assay/internal/atomicfile"
)

// windDown, if set, is called on the next interrupt in place of ending the process.
var windDown atomic.Pointer[context.CancelFunc]

// HandleInterrupts makes Ctrl-C and SIGTERM end the process with no draft of a file left behind.
func HandleInterrupts() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		for received := range signals {
			if cancel := windDown.Swap(nil); cancel != nil {
				(*cancel)()
			} else {
				atomicfile.Exit(128 + int(received.(syscall.Signal))) // as a shell reports death by that signal
			}
		}
	}()
}

// interruptible is for a command that winds down by itself: the first interrupt cancels the context,
// and a second ends the process.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	windDown.Store(&cancel)
	return ctx, func() {
		windDown.CompareAndSwap(&cancel, nil)
		cancel()
	}
}
