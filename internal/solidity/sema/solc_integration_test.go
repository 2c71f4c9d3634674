//go:build integration

package sema_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// program is a set of sources by name, closed under imports.
type program map[string]string

func TestAgreesWithSolc(t *testing.T) {
	tools := os.Getenv("ASSAY_SOLC_TOOLS")
	if tools == "" {
		t.Fatal("ASSAY_SOLC_TOOLS is not set: source .ci/tools/solc.sh")
	}
	for _, test := range []struct{ name, solc, folder string }{
		{"fixtures", "0.8", "testdata/0.8"},
		{"fixtures", "0.7", "testdata/0.7"},
		{"fixtures", "0.6", "testdata/0.6"},
		{"fixtures", "0.5", "testdata/0.5"},
		{"fixtures", "0.4", "testdata/0.4"},
		{"openzeppelin", "0.8", tools + "/node_modules/openzeppelin-5"},
		{"openzeppelin", "0.6", tools + "/node_modules/openzeppelin-3"},
		{"openzeppelin", "0.5", tools + "/node_modules/openzeppelin-2"},
		{"openzeppelin", "0.4", tools + "/node_modules/openzeppelin-1/contracts"},
	} {
		t.Run(test.name+"-"+test.solc, func(t *testing.T) {
			t.Parallel()
			compareAll(t, test.solc, []program{readFolder(t, test.folder)}, 1)
		})
	}
}

// TestAgreesWithSolcOnRealContracts takes evenly spaced files, and compares those that the compiler accepts.
// ASSAY_SOLC_SAMPLE changes how many.
func TestAgreesWithSolcOnRealContracts(t *testing.T) {
	size, err := strconv.Atoi(os.Getenv("ASSAY_SOLC_SAMPLE"))
	if err != nil {
		size = 40
	}
	for _, test := range []struct{ set, solc string }{{"soliaudit", "0.4"}, {"deployed", "0.6"}, {"deployed", "0.8"}} {
		t.Run(test.set+"-"+test.solc, func(t *testing.T) {
			t.Parallel()
			paths := corpus(t, test.set)
			var programs []program
			for _, from := range evenly(len(paths), size) {
				for _, path := range paths[from:] {
					if text := readFile(t, path); strings.Contains(text, "solidity ^"+test.solc) && !strings.Contains(text, "import") {
						programs = append(programs, program{filepath.Base(path): text})
						break
					}
				}
			}
			compareAll(t, test.solc, programs, size/2)
		})
	}
}

func evenly(count, size int) (indexes []int) {
	for i := range size {
		indexes = append(indexes, i*count/size)
	}
	return indexes
}

func corpus(tb testing.TB, set string) []string {
	tb.Helper()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("ASSAY_DATA"), set, "src", "*.sol"))
	if len(paths) == 0 {
		tb.Skipf("%s is not under ASSAY_DATA", set)
	}
	return paths
}

func readFolder(t *testing.T, folder string) program {
	t.Helper()
	texts := program{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".sol") {
			texts[path] = readFile(t, filepath.Join(folder, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

// compareAll fails unless solc accepts at least the given number of programs.
func compareAll(t *testing.T, series string, programs []program, least int) {
	t.Helper()
	counts, accepted := map[string]int{}, 0
	var refusal string
	for i, output := range compile(t, series, programs) {
		if at := slices.IndexFunc(output.Errors, func(e solcError) bool { return e.Severity == "error" }); at >= 0 {
			refusal = output.Errors[at].FormattedMessage
			continue
		}
		accepted++
		newComparison(t, counts, output).program(declare(programs[i]))
	}
	if accepted < least {
		t.Fatalf("solc accepted %d of %d programs: %s", accepted, len(programs), refusal)
	}
	for _, what := range []string{"expressions", "statements", "references", "types", "linearizations", "selectors", "slots"} {
		if counts[what] == 0 {
			t.Errorf("no %s were compared", what)
		}
	}
	var summary []string
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		summary = append(summary, strconv.Itoa(counts[what])+" "+what)
	}
	t.Log(strings.Join(summary, ", "))
}

type solcError struct{ Severity, FormattedMessage string }

type solcOutput struct {
	Errors  []solcError
	Sources map[string]struct {
		AST node
	}
	Contracts map[string]map[string]solcContract
}

type solcContract struct {
	StorageLayout, TransientStorageLayout *solcLayout
	EVM                                   struct {
		MethodIdentifiers map[string]string
		LegacyAssembly    *solcAssembly
	}
}

// compile answers each line of standard JSON with one, in a single process, since loading solc takes seconds.
func compile(t *testing.T, series string, programs []program) []solcOutput {
	t.Helper()
	const serve = `const solc = require(process.argv[1]);
		for (const line of fs.readFileSync(0, "utf8").trim().split("\n")) console.log((solc.compileStandardWrapper ?? solc.compile)(line))`
	wanted := []string{"evm.methodIdentifiers", "storageLayout", "transientStorageLayout"}
	if series == "0.4" {
		wanted = []string{"evm.methodIdentifiers", "evm.legacyAssembly"} // it does not report layouts
	}
	var requests bytes.Buffer
	for _, texts := range programs {
		sources := map[string]any{}
		for name, text := range texts {
			sources[name] = map[string]string{"content": text}
		}
		settings := map[string]any{"outputSelection": map[string]any{"*": map[string]any{"": []string{"ast"}, "*": wanted}}}
		if series == "0.8" {
			settings["evmVersion"], settings["experimental"] = "amsterdam", true // for block.slotnum
		}
		if err := json.NewEncoder(&requests).Encode(map[string]any{"language": "Solidity", "sources": sources, "settings": settings}); err != nil {
			t.Fatal(err)
		}
	}
	var stderr bytes.Buffer
	node := exec.CommandContext(t.Context(), "node", "-e", serve, filepath.Join(os.Getenv("ASSAY_SOLC_TOOLS"), "node_modules", "solc-"+series))
	node.Stdin, node.Stderr = &requests, &stderr
	replies, err := node.Output()
	if err != nil {
		t.Fatalf("solc: %v: %.2000s", err, stderr.String())
	}
	outputs, decoder := make([]solcOutput, len(programs)), json.NewDecoder(bytes.NewReader(replies))
	for i := range outputs {
		if err := decoder.Decode(&outputs[i]); err != nil {
			t.Fatal(err)
		}
	}
	return outputs
}
