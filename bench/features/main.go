//go:build unix

// Command features measures source metrics against solidity-code-metrics, the cost of all of a contract's features,
// and the memory that encoding, splitting and profiling take as rows grow. Run it as "bench/run.sh features".
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/assay-scan/assay/bench/fatal"
	"github.com/assay-scan/assay/internal/dataset/features"
	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/solidity/project"
)

var (
	sources = flag.String("sources", filepath.Join(os.Getenv("ASSAY_DATA"), "deployed/src"), "a folder of Solidity files")
	codes   = flag.String("bytecode", filepath.Join(os.Getenv("ASSAY_DATA"), "backdoors/runtime"), "a folder of bytecode in hexadecimal, paired with the sources in turn")
	count   = flag.Int("files", 40, "how many sources to measure, evenly spaced")
	rows    = flag.Int("rows", 22_000, "the smaller number of rows to profile; the larger is ten times that")
)

func main() {
	flag.Parse()
	paths := spread(*sources, *count)
	peer := exec.Command("node", "internal/dataset/features/testdata/peer.cjs", "time")
	peer.Stdin = strings.NewReader(strings.Join(paths, "\n"))
	theirs := fatal.Must(strconv.ParseFloat(string(fatal.Must(peer.Output())), 64)) / float64(len(paths))

	metrics := fatal.Must(features.Select("source-metrics"))
	ours := cpuEach(len(paths), func(index int) { metrics.Extract(read(paths[index]), nil) })
	fmt.Printf("source metrics of %d files, read from disk, in CPU time for each: assay %.2f ms, solidity-code-metrics %.0f ms: %.0f times the speed\n",
		len(paths), 1e3*ours, 1e3*theirs, theirs/ours)

	all, contracts, programs := fatal.Must(features.Select()), make([]*record.Contract, len(paths)), spread(*codes, *count)
	for index, path := range paths {
		code := fatal.Must(evm.DecodeText(fatal.Must(project.ReadFile(programs[index%len(programs)]))))[0].Code
		contracts[index] = read(path)
		contracts[index].CreationCode = code
		contracts[index].RuntimeCode, _ = evm.Runtime(code)
	}
	results := make([]features.Result, len(contracts))
	each := cpuEach(len(contracts), func(index int) { results[index] = all.Extract(contracts[index], nil) })
	fmt.Printf("all 397 features, with the ABI worked out from source: %.2f ms of CPU a contract\n", 1e3*each)

	for _, size := range []int{*rows, 10 * *rows} {
		before := cpu()
		peak := peakHeap(func() { stream(all, results, size) })
		fmt.Printf("encode, split and profile %d rows: %.1f s of CPU, at most %.1f MB of live heap\n", size, cpu()-before, float64(peak)/1e6)
	}
}

func spread(folder string, count int) (paths []string) {
	entries := fatal.Must(os.ReadDir(folder))
	if count = min(count, len(entries)); count < 1 {
		log.Fatal("no files to measure in ", folder)
	}
	for index := range count {
		paths = append(paths, filepath.Join(folder, entries[index*len(entries)/count].Name()))
	}
	return paths
}

func read(path string) *record.Contract {
	return &record.Contract{Sources: map[string]string{path: fatal.Must(project.ReadFile(path))}}
}

// cpuEach returns the mean CPU seconds of work, over enough rounds for the clock.
func cpuEach(count int, work func(index int)) float64 {
	const rounds = 20
	before := cpu()
	for index := range rounds * count {
		work(index % count)
	}
	return (cpu() - before) / float64(rounds*count)
}

func cpu() float64 {
	var usage syscall.Rusage
	fatal.Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
