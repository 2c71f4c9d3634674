//go:build unix

package main

import (
	"fmt"
	"log"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/assay-scan/assay/bench/fatal"
)

// serve sends its load from this process, on the same cores, so the rates by CPU second are the steadier ones.
func (b *bench) serve() {
	b.row("work\tthrough\tfiles/s\tfiles/CPU s\tp50 ms\tp99 ms")
	bodies := b.compare("rules alone", "scan", quickOrFull(500, 2000), "--no-model")
	b.compare("with the model", "scan", quickOrFull(100, 500), "--no-cache")
	if *encoder == "" {
		b.compare("embed", "embed", quickOrFull(30, 100))
	} else {
		b.compare("embed", "embed", 16, "--model", *encoder)
	}
	fatal.Check(b.table.Flush())
	b.overload(bodies, quickOrFull(6*time.Second, time.Minute))
}

// compare gives a sample to a command and then to its endpoint, each in a new process, start-up included.
func (b *bench) compare(title, work string, count int, flags ...string) (bodies [][]byte) {
	files := sample(count)
	for _, text := range files {
		bodies = append(bodies, []byte(text))
	}
	args := []string{b.assay, work, "--format", "jsonl"}
	path, serverFlags := "/v1/"+work+"?format=jsonl", flags
	if work == "scan" {
		args = append(args, "--fail-on", "never", "--allow-partial")
	} else if *encoder != "" {
		serverFlags = []string{"--no-model", "--encoder", *encoder}
	}
	line := command{dir: b.write(title, files), args: append(args, flags...), excused: 2}.run() // a file of the corpus may be broken

	start := time.Now()
	server := b.startServer(serverFlags...)
	result := server.load(path, bodies, 2*runtime.GOMAXPROCS(0), func(sent int) bool { return sent < count })
	wall := time.Since(start).Seconds()
	server.stop()
	if len(result.latencies) != count {
		log.Fatalf("%s: only %d of %d requests succeeded", path, len(result.latencies), count)
	}
	n, cpu := float64(count), cpuOf(server.Cmd)
	b.row("%s, %d files\tcommand line\t%.1f\t%.1f\t\t", title, count, n/line.wall, n/line.cpu)
	b.row("\tserver\t%.1f (%.0f%%)\t%.1f (%.0f%%)\t%.1f\t%.1f", n/wall, 100*line.wall/wall, n/cpu, 100*line.cpu/cpu, result.percentile(50), result.percentile(99))
	return bodies
}

func (b *bench) overload(bodies [][]byte, length time.Duration) {
	const clients, periods = 128, 6
	server := b.startServer()
	defer server.stop()
	end, done := time.Now().Add(length), make(chan outcome)
	go func() {
		done <- server.load("/v1/scan?format=jsonl", bodies, clients, func(int) bool { return time.Now().Before(end) })
	}()
	var memory []string
	for range periods {
		var samples []float64
		for until := time.Now().Add(length / periods); time.Now().Before(until); time.Sleep(200 * time.Millisecond) {
			samples = append(samples, server.memory()/(1<<20))
		}
		slices.Sort(samples)
		memory = append(memory, fmt.Sprintf("%.0f (%.0f)", samples[len(samples)/2], samples[len(samples)-1]))
	}
	result := <-done
	fmt.Printf("\n%d clients for %s: %.0f scans/s with p99 %.0f ms, %d refused with 429, %d other failures\n", clients, length,
		float64(len(result.latencies))/length.Seconds(), result.percentile(99), result.refused, result.failed)
	fmt.Printf("MiB held in each %s, median (most): %s\n", length/periods, strings.Join(memory, ", "))
}
