package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/assay-scan/assay/internal/nn/nntest"
)

// contender is one way to do a race's work: here, by the function that prepare returns, or else by a request to the peers.
type contender struct {
	name    string
	size    int
	prepare func() func()
	request string
}

type race struct {
	name, title string
	contenders  []contender // the first is the one that the others are measured against
}

// budget ends a contender's turns, so that the slowest do not take most of the run.
const budget = 7.0 // seconds

func (r race) run(peers *peers) {
	times := make([][]float64, len(r.contenders))
	spent := make([]float64, len(r.contenders))
	for range *rounds {
		for i, c := range r.contenders {
			if spent[i] < budget {
				seconds := c.turn(peers)
				times[i], spent[i] = append(times[i], seconds), spent[i]+seconds
			}
		}
	}
	rate := func(i int) float64 { return float64(r.contenders[i].size) / slices.Min(times[i]) }
	fmt.Printf("\n%s\n", r.title)
	for i, c := range r.contenders {
		fmt.Printf("  %-42s %8.1f  (%d turns)", c.name, rate(i), len(times[i]))
		if c.prepare == nil {
			fmt.Printf("  %s is %.2f times as fast", r.contenders[0].name, rate(0)/rate(i))
		}
		fmt.Println()
	}
}

func (c contender) turn(peers *peers) (seconds float64) {
	if c.prepare == nil {
		return peers.time(c.request)
	}
	timed := c.prepare()
	start := time.Now()
	timed()
	return time.Since(start).Seconds()
}

// peers is peers.py, which stays idle between requests.
type peers struct {
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func startPeers(folder string) *peers {
	command := exec.Command(os.Getenv("ASSAY_NN_PYTHON"), "-W", "ignore", "bench/nn/peers.py", folder)
	command.Env = append(os.Environ(), "TRANSFORMERS_VERBOSITY=error", "HF_HUB_DISABLE_PROGRESS_BARS=1", fmt.Sprint("RAYON_NUM_THREADS=", runtime.GOMAXPROCS(0)))
	command.Stderr = os.Stderr
	p := &peers{command, nntest.Must(command.StdinPipe()), bufio.NewReader(nntest.Must(command.StdoutPipe()))}
	check(command.Start())
	return p
}

func (p *peers) time(request string) (seconds float64) {
	fmt.Fprintln(p.requests, request)
	if _, err := fmt.Fscanln(p.answers, &seconds); err != nil {
		log.Fatalf("peers.py did not answer %q: %v", request, err)
	}
	time.Sleep(250 * time.Millisecond) // its threads spin for a while after their work
	return seconds
}

func (p *peers) stop() {
	check(p.requests.Close())
	check(p.command.Wait())
}
