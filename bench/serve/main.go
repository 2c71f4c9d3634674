// Command serve times "assay serve" on loopback beside the command line, and watches its memory under overload.
//
//	go run ./bench/serve -corpus FOLDER [-model NAME]
//
// The load comes from this process, on the same cores, so the rates by CPU second are the steadier ones.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

var (
	corpus   = flag.String("corpus", "", "a `folder` of single-file contracts")
	sample   = flag.Int("sample", 2000, "how many of them to scan")
	model    = flag.String("model", "", "also time embedding, with the encoder of this `name`")
	embedded = flag.Int("embed-sample", 16, "how many of them to embed")
	overload = flag.Duration("overload", time.Minute, "how long to send more than the server can take")
)

type bench struct {
	scratch, assay string
	env            []string
	table          *tabwriter.Writer
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	all := must(filepath.Glob(filepath.Join(*corpus, "*.sol")))
	if len(all) == 0 {
		log.Fatal("give -corpus a folder with .sol files")
	}
	b := bench{scratch: must(os.MkdirTemp("", "assay-bench")), table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	defer os.RemoveAll(b.scratch)
	b.assay = filepath.Join(b.scratch, "assay")
	build := exec.Command("go", "build", "-o", b.assay, "github.com/assay-scan/assay/cmd/assay")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
	noChain := httptest.NewServer(http.NotFoundHandler()) // no address is scanned, and none could be
	defer noChain.Close()
	b.env = append(os.Environ(), "ASSAY_TOKEN=")
	for _, service := range []string{"RPC", "SOURCIFY", "ETHERSCAN", "BLOCKSCOUT"} {
		b.env = append(b.env, "ASSAY_"+service+"_URL="+noChain.URL)
	}

	fmt.Fprintln(b.table, "work\tthrough\tfiles/s\tfiles/CPU s\tp50 ms\tp99 ms")
	bodies := b.compare("scan", all, *sample, "/v1/scan?format=jsonl", nil)
	if *model != "" {
		b.compare("embed", all, *embedded, "/v1/embed", []string{"--model", *model})
	}
	check(b.table.Flush())
	if *overload > 0 {
		b.overload(bodies)
	}
}

// compare gives an even sample of the files to a command and then to its endpoint, each in a new process, start-up included.
func (b bench) compare(command string, all []string, count int, path string, flags []string) (bodies [][]byte) {
	dir := filepath.Join(b.scratch, command)
	check(os.Mkdir(dir, 0o777))
	count = min(count, len(all))
	for index := range count {
		bodies = append(bodies, must(os.ReadFile(all[index*len(all)/count])))
		check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("%06d.sol", index)), bodies[index], 0o666))
	}
	line := exec.Command(b.assay, append([]string{command, "--format", "jsonl"}, flags...)...)
	line.Dir, line.Env = dir, b.env
	start := time.Now()
	if output, err := line.Output(); len(output) == 0 { // findings give a status of their own
		log.Fatalf("assay %s printed nothing: %v", command, err)
	}
	lineWall, lineCPU := time.Since(start), cpu(line)

	start = time.Now()
	server := b.serve(flags...)
	result := server.load(path, bodies, 2*runtime.GOMAXPROCS(0), func(sent int) bool { return sent < count })
	wall := time.Since(start)
	server.stop()
	if len(result.latencies) != count {
		log.Fatalf("%s: only %d of %d requests succeeded", path, len(result.latencies), count)
	}
	rate := func(took time.Duration) float64 { return float64(count) / took.Seconds() }
	fmt.Fprintf(b.table, "%s %d files\tcommand line\t%.1f\t%.1f\t\t\n", command, count, rate(lineWall), rate(lineCPU))
	fmt.Fprintf(b.table, "\tserver\t%.1f (%.0f%%)\t%.1f (%.0f%%)\t%.1f\t%.1f\n", rate(wall), 100*rate(wall)/rate(lineWall),
		rate(cpu(server.Cmd)), 100*rate(cpu(server.Cmd))/rate(lineCPU), result.percentile(50), result.percentile(99))
	return bodies
}

func (b bench) overload(bodies [][]byte) {
	const clients, periods = 128, 6
	server := b.serve()
	defer server.stop()
	end, done := time.Now().Add(*overload), make(chan outcome)
	go func() {
		done <- server.load("/v1/scan?format=jsonl", bodies, clients, func(int) bool { return time.Now().Before(end) })
	}()
	var memory []string
	for range periods {
		var samples []float64
		for until := time.Now().Add(*overload / periods); time.Now().Before(until); time.Sleep(200 * time.Millisecond) {
			samples = append(samples, server.memory()/(1<<20))
		}
		slices.Sort(samples)
		memory = append(memory, fmt.Sprintf("%.0f (%.0f)", samples[len(samples)/2], samples[len(samples)-1]))
	}
	result := <-done
	fmt.Printf("\n%d clients for %s: %.0f scans/s with p99 %.0f ms, %d refused with 429, %d other failures\n", clients, *overload,
		float64(len(result.latencies))/overload.Seconds(), result.percentile(99), result.refused, result.failed)
	fmt.Printf("MiB held in each %s, median (most): %s\n", *overload/periods, strings.Join(memory, ", "))
}

func cpu(cmd *exec.Cmd) time.Duration {
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
