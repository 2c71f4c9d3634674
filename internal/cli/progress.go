package cli

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	progressDelay   = 500 * time.Millisecond // a short run never shows the bar
	progressRefresh = 100 * time.Millisecond
	eraseLine       = "\r\x1b[K"
)

// progress is a bar on the last line of a terminal. It steps aside for the report, which may share the screen.
type progress struct {
	screen io.Writer
	width  int // 0 where no bar is shown
	total  int
	start  time.Time

	mutex   sync.Mutex
	done    int
	drawn   bool
	midLine bool // the report has left the cursor within a line
	timer   *time.Timer
}

func newProgress(screen io.Writer, total int, quiet bool) *progress {
	p := &progress{screen: screen, total: total, start: time.Now()}
	if !quiet {
		p.width = terminalWidth(screen)
	}
	if p.width > 0 {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.timer = time.AfterFunc(progressDelay, p.refresh)
	}
	return p
}

func (p *progress) advance() { p.advanceBy(1) }

func (p *progress) advanceBy(count int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += count
}

func (p *progress) refresh() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(progressRefresh)
	if !p.midLine {
		p.drawn = true
		fmt.Fprint(p.screen, eraseLine, progressLine(p.done, p.total, time.Since(p.start), p.width))
	}
}

func progressLine(done, total int, elapsed time.Duration, width int) string {
	figures := fmt.Sprintf(" %d/%d", done, total)
	if done > 0 {
		left := elapsed / time.Duration(done) * time.Duration(total-done)
		figures += fmt.Sprintf(", %s left", left.Round(time.Second))
	}
	length := max(min(width-len(figures)-1, 40), 0)
	filled := length * done / max(total, 1)
	return strings.Repeat("█", filled) + strings.Repeat("░", length-filled) + figures
}

func (p *progress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.erase()
}

func (p *progress) erase() {
	if p.drawn {
		p.drawn = false
		fmt.Fprint(p.screen, eraseLine)
	}
}

// above returns a writer to out that keeps clear of the bar.
func (p *progress) above(out io.Writer) io.Writer {
	if p.width == 0 || terminalWidth(out) == 0 {
		return out
	}
	return aboveBar{p, out}
}

type aboveBar struct {
	bar *progress
	out io.Writer
}

func (a aboveBar) Write(text []byte) (int, error) {
	a.bar.mutex.Lock()
	defer a.bar.mutex.Unlock()
	a.bar.erase()
	a.bar.midLine = !bytes.HasSuffix(text, []byte("\n"))
	return a.out.Write(text)
}
