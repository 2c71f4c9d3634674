//go:build unix

package main

import (
	"bytes"
	"log"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/assay-scan/assay/bench/fatal"
)

// cost is in seconds. On a busy machine only the CPU time is steady.
type cost struct{ cpu, wall float64 }

func (c cost) plus(other cost) cost { return cost{c.cpu + other.cpu, c.wall + other.wall} }

// median repeats a measurement for a second or two, so that the quick ones get more runs.
func median(measure func() cost) cost { return inTurns(measure)[0] }

// inTurns is median for rivals, which then meet the same load. They get at least three rounds.
func inTurns(rivals ...func() cost) (medians []cost) {
	cpus, walls := make([][]float64, len(rivals)), make([][]float64, len(rivals))
	least, length := min(2*len(rivals)-1, 3), time.Duration(len(rivals))*quickOrFull(time.Second, 3*time.Second)
	for start, rounds := time.Now(), 0; rounds < least || rounds < 51 && time.Since(start) < length; rounds++ {
		for index, measure := range rivals {
			one := measure()
			cpus[index], walls[index] = append(cpus[index], one.cpu), append(walls[index], one.wall)
		}
	}
	middle := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	for index := range rivals {
		medians = append(medians, cost{middle(cpus[index]), middle(walls[index])})
	}
	return medians
}

type command struct {
	dir       string
	args, env []string
	// excused is an exit status that does not mean failure.
	excused int
}

// run ends the benchmark if the command fails, since it has then done no comparable work.
func (c command) run() cost {
	var messages bytes.Buffer
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.dir, append(os.Environ(), c.env...), &messages
	start := time.Now()
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != c.excused {
		log.Fatalf("%v in %s: %v\n%s", c.args, c.dir, err, messages.Bytes()[max(messages.Len()-2000, 0):])
	}
	return cost{cpuOf(cmd), time.Since(start).Seconds()}
}

func cpuOf(cmd *exec.Cmd) float64 {
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}

// inProcess times work that runs in the benchmark itself.
func inProcess(work func()) cost {
	used := func() float64 {
		var usage syscall.Rusage
		fatal.Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	before, start := used(), time.Now()
	work()
	return cost{used() - before, time.Since(start).Seconds()}
}

// scan is assay on all that a folder holds. Code that is only partly analysed fails it, unless a flag allows that.
func (b *bench) scan(dir string, flags ...string) command {
	return command{dir: dir, args: append([]string{b.assay, "scan", "--fail-on", "never", "--with", "all"}, flags...)}
}

func (b *bench) rulesAlone(dir string, flags ...string) command {
	return b.scan(dir, append(flags, "--no-model")...)
}
