// Command scan times assay beside Slither and forge lint, on OpenZeppelin and on deployed contracts.
//
//	go run ./bench/scan [-deployed FOLDER]
//
// It needs Node.js and Python, and installs the other tools from npm and PyPI on its first run.
// Compiling is not counted: solc runs once beforehand, and the peers are handed its saved output.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"
)

var (
	deployed = flag.String("deployed", "", "a `folder` of single-file contracts to sample")
	sample   = flag.Int("sample", 20, "how many of them to take, among those that the peers can compile")
	runs     = flag.Int("runs", 11, "runs of assay and forge lint, of which the median is taken")
	slow     = flag.Int("slither-runs", 1, "runs of Slither; 0 leaves it out")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	cache := filepath.Join(must(os.UserHomeDir()), ".cache", "assay-tools")
	tools := install(filepath.Join(cmp.Or(os.Getenv("ASSAY_TOOLS"), cache), "peers"))
	scratch := must(os.MkdirTemp("", "assay-bench"))
	defer os.RemoveAll(scratch)

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "input\ttool\tCPU s\twall s\tCPU / assay's")
	compare(table, "OpenZeppelin "+openZeppelinVersion, tools, []workspace{tools.openZeppelin(scratch)})
	if *deployed != "" {
		spaces := tools.sampleOf(*deployed, *sample, scratch)
		compare(table, fmt.Sprintf("%d deployed, a run each", len(spaces)), tools, spaces)
	}
	check(table.Flush())
}

func compare(table *tabwriter.Writer, input string, tools toolbox, spaces []workspace) {
	var ours time.Duration
	for _, tool := range []struct {
		name    string
		runs    int
		command []string
	}{
		{"assay", *runs, []string{tools.assay, "scan", "src", "--fail-on", "never"}},
		{"forge lint " + forgeVersion, *runs, []string{tools.forge, "lint", "src"}},
		{"Slither " + slitherVersion, *slow, []string{
			tools.slither, "input.json", "--compile-force-framework", "solc-json", "--fail-none",
		}},
	} {
		if tool.runs == 0 {
			continue
		}
		var cpu, wall time.Duration
		for _, space := range spaces {
			oneCPU, oneWall := measure(string(space), tool.runs, tool.command)
			cpu, wall = cpu+oneCPU, wall+oneWall
		}
		ours = cmp.Or(ours, cpu)
		fmt.Fprintf(table, "%s\t%s\t%.3f\t%.3f\t%.1f\n", input, tool.name, cpu.Seconds(), wall.Seconds(), cpu.Seconds()/ours.Seconds())
	}
}

// measure returns the median times of a command. A tool that fails has done no comparable work, so it ends the benchmark.
func measure(dir string, runs int, command []string) (cpu, wall time.Duration) {
	var cpus, walls []time.Duration
	for range runs {
		start := time.Now()
		state := run(dir, command...)
		cpus, walls = append(cpus, state.UserTime()+state.SystemTime()), append(walls, time.Since(start))
	}
	slices.Sort(cpus)
	slices.Sort(walls)
	return cpus[runs/2], walls[runs/2]
}

func run(dir string, command ...string) *os.ProcessState {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	if solc := filepath.Join(dir, "solc"); isFile(solc) { // a workspace: each peer must use its stand-in, and fetch no compiler
		cmd.Env = append(cmd.Env, "FOUNDRY_OFFLINE=true", "FOUNDRY_SOLC="+solc+"-abi", "PATH="+dir+":"+os.Getenv("PATH"))
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		log.Fatalf("%v in %s: %v\n%s", command, dir, err, output[max(len(output)-2000, 0):])
	}
	return cmd.ProcessState
}

func isFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil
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
