//go:build unix

// Command bench times assay through the command line, the Go API and HTTP, beside other scanners.
// Run it through run.sh, which installs them.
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
	"slices"
	"text/tabwriter"
	"time"

	"github.com/assay-scan/assay/bench/fatal"
)

var (
	full    = flag.Bool("full", false, "take larger samples, run every peer on every project, and add the slow parts")
	corpus  = flag.String("corpus", filepath.Join(os.Getenv("ASSAY_DATA"), "deployed/src"), "a `folder` of single-file contracts")
	seed    = flag.Uint64("seed", 0, "chooses the sample of the corpus; 0 takes a fresh one")
	encoder = flag.String("encoder", "", "embed with the encoder of this `name`, not the built-in one")
	keep    = flag.String("keep", "", "make the inputs in this `folder` and leave them there, as for profiling")
)

type part struct {
	name, about string
	slow        bool
	run         func(*bench)
}

var parts = []part{
	{"peers", "rules alone on OpenZeppelin, Aave and Uniswap, beside other scanners", false, (*bench).peers},
	{"growth", "the cost of ten times the input", false, (*bench).growth},
	{"interfaces", "small and large inputs through the command line, the Go API and HTTP", false, (*bench).interfaces},
	{"formats", "each report format, on thousands of findings", false, (*bench).formats},
	{"model", "a batch with the model beside Slither, the same batch again, and the model's start-up", false, (*bench).model},
	{"serve", "the server's rate beside the command line's, and its memory under overload", false, (*bench).serve},
	{"dataset", "a data set of DIVE's size, and of a tenth of it", true, goRun("dataset")},
	{"nn", "the neural engine beside ONNX Runtime and PyTorch", true, goRun("nn", "nn")},
	{"features", "a data set's features beside solidity-code-metrics, and the memory of its later stages", true, goRun("features", "metrics")},
}

// bench is what the parts share.
type bench struct {
	scratch, assay string
	table          *tabwriter.Writer
}

func main() {
	log.SetFlags(0)
	flag.Usage = usage
	flag.Parse()
	chosen := choose(flag.Args())
	if *seed == 0 {
		*seed = uint64(time.Now().Unix())
	}
	b := &bench{scratch: fatal.Must(filepath.Abs(*keep)), table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	if *keep == "" {
		b.scratch = fatal.Must(os.MkdirTemp("", "assay-bench"))
		defer os.RemoveAll(b.scratch)
	}
	b.assay = filepath.Join(b.scratch, "assay")
	command{args: []string{"go", "build", "-o", b.assay, "./cmd/assay"}, env: []string{"CGO_ENABLED=0"}}.run()

	noChain := httptest.NewServer(http.NotFoundHandler()) // no address is scanned, and none could be
	defer noChain.Close()
	for _, service := range []string{"RPC", "SOURCIFY", "ETHERSCAN", "BLOCKSCOUT"} {
		fatal.Check(os.Setenv("ASSAY_"+service+"_URL", noChain.URL))
	}
	fatal.Check(os.Setenv("ASSAY_CACHE_DIR", filepath.Join(b.scratch, "cache")))
	fatal.Check(os.Unsetenv("ASSAY_TOKEN"))

	fmt.Println("seed", *seed)
	for _, p := range chosen {
		fmt.Printf("\n== %s: %s\n", p.name, p.about)
		p.run(b)
		fatal.Check(b.table.Flush())
	}
}

func usage() {
	log.Print("Usage: bench/run.sh [flags] [PART]...\n\nParts:")
	for _, p := range parts {
		log.Printf("  %-11s %s%s", p.name, p.about, map[bool]string{true: " (slow)"}[p.slow])
	}
	log.Print("\nFlags:")
	flag.PrintDefaults()
}

func choose(names []string) (chosen []part) {
	if len(names) == 0 {
		return slices.DeleteFunc(parts, func(p part) bool { return p.slow && !*full })
	}
	for _, name := range names {
		index := slices.IndexFunc(parts, func(p part) bool { return p.name == name })
		if index < 0 {
			log.Fatalf("there is no part %q: see -help", name)
		}
		chosen = append(chosen, parts[index])
	}
	return chosen
}

// goRun is a part that is a command of its own. It runs after the scripts of .ci/tools that it names.
func goRun(folder string, tools ...string) func(*bench) {
	return func(*bench) {
		script := `set -e; for tool; do source ".ci/tools/$tool.sh"; done; go run "./bench/$0"`
		cmd := exec.Command("bash", append([]string{"-c", script, folder}, tools...)...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		fatal.Check(cmd.Run())
	}
}

func (b *bench) row(format string, values ...any) { fmt.Fprintf(b.table, format+"\n", values...) }

func quickOrFull[T any](quick, whole T) T {
	if *full {
		return whole
	}
	return quick
}
