//go:build unix

// Command dataset times "assay dataset build" on local contracts with source and bytecode, at DIVE's size and at
// a tenth of it. Run it as "bench/run.sh dataset", which installs the compilers.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/assay-scan/assay/bench/fatal"
)

var (
	contracts = flag.Int("contracts", 22_000, "the `rows` of the larger run")
	distinct  = flag.Int("distinct", 40, "compile `n` contracts of the corpus, which are repeated to fill the rows")
	corpus    = flag.String("corpus", filepath.Join(os.Getenv("ASSAY_DATA"), "deployed/src"), "a `folder` of single-file contracts")
	keep      = flag.String("keep", "", "work in this `folder` and leave it, as for profiling")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	scratch := *keep
	if scratch == "" {
		scratch = fatal.Must(os.MkdirTemp("", "assay-bench"))
		defer os.RemoveAll(scratch)
	}
	binary := filepath.Join(scratch, "assay")
	build := exec.Command("go", "build", "-o", binary, "./cmd/assay")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	run(build)
	samples := compiledSamples()
	for _, rows := range []int{*contracts / 10, *contracts} {
		input, output := filepath.Join(scratch, fmt.Sprint("input-", rows)), filepath.Join(scratch, fmt.Sprint("output-", rows))
		fatal.Check(os.RemoveAll(output))
		sourceBytes := repeat(samples, rows, input)
		// A data set has no cache but its own folder, which is new. No address is named, so no chain is reached.
		cmd := exec.Command(binary, "dataset", "build", input, "--output", output, "--jobs", "2")
		cmd.Env = append(os.Environ(), "GOMAXPROCS=2")
		began := time.Now()
		run(cmd)
		wall, usage := time.Since(began), cmd.ProcessState
		if got := bytes.Count(fatal.Must(os.ReadFile(filepath.Join(output, "labels.csv"))), []byte("\n")) - 1; got != rows {
			fatal.Check(fmt.Errorf("%d rows of %d", got, rows))
		}
		fmt.Printf("%6d contracts of %d KB of source: %5.1f s, %5.1f s of CPU, %4d MB of memory at most, %5d MB written\n",
			rows, sourceBytes/int64(rows)/1000, wall.Seconds(), (usage.UserTime() + usage.SystemTime()).Seconds(), peakMemory(usage)/1e6, sizeOf(output)/1e6)
	}
}

// repeat fills a folder with the samples' sources and artifacts, each under a name of its own.
func repeat(samples []string, rows int, dir string) (sourceBytes int64) {
	fatal.Check(os.RemoveAll(dir))
	fatal.Check(os.MkdirAll(dir, 0o777))
	for row := range rows {
		sample := samples[row%len(samples)]
		for _, extension := range []string{".sol", ".json"} {
			fatal.Check(os.Symlink(sample+extension, filepath.Join(dir, fmt.Sprintf("%07d%s", row, extension))))
		}
		sourceBytes += fatal.Must(os.Stat(sample + ".sol")).Size()
	}
	return sourceBytes
}

func peakMemory(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" { // which alone counts bytes
		peak *= 1024
	}
	return int64(peak) //nolint:unconvert // it is narrower on some systems
}

func sizeOf(dir string) (size int64) {
	fatal.Check(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			size += fatal.Must(entry.Info()).Size()
		}
		return err
	}))
	return size
}

func run(cmd *exec.Cmd) {
	if output, err := cmd.CombinedOutput(); err != nil {
		log.Fatalf("%v: %v\n%s", cmd.Args, err, output)
	}
}
