package cli

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressStepsAsideForTheReport(t *testing.T) { synctest.Test(t, stepAside) }

func stepAside(t *testing.T) {
	var screen strings.Builder
	bar := &progress{screen: &screen, width: 20, total: 4, done: 1, start: time.Now().Add(-time.Second), timer: time.NewTimer(time.Hour)}
	report := aboveBar{bar, &screen}
	bar.refresh()
	_, _ = io.WriteString(report, "half a ")
	bar.refresh()
	_, _ = io.WriteString(report, "line\n")
	bar.stop()
	bar.refresh()
	if want := eraseLine + "█░░░░░ 1/4, 3s left" + eraseLine + "half a line\n"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
