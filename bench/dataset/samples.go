//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/assay-scan/assay/bench/fatal"
	"github.com/assay-scan/assay/internal/atomicfile"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// compiledSamples returns the paths, less their extensions, of a seeded sample of the corpus with its artifacts.
// Compiling is slow, so they are kept among the tools.
func compiledSamples() (samples []string) {
	if os.Getenv("ASSAY_SOLC_TOOLS") == "" {
		log.Fatal("ASSAY_SOLC_TOOLS is not set: run bench/run.sh dataset")
	}
	kept := filepath.Join(os.Getenv("ASSAY_SOLC_TOOLS"), "dataset-samples")
	paths, compilers := fatal.Must(filepath.Glob(filepath.Join(*corpus, "*.sol"))), map[string]*compiler{}
	for _, index := range rand.New(rand.NewPCG(1, 1)).Perm(len(paths)) {
		sample := filepath.Join(kept, strings.TrimSuffix(filepath.Base(paths[index]), ".sol"))
		if _, err := os.Stat(sample + ".json"); err != nil {
			text, series := forItsSeries(string(fatal.Must(os.ReadFile(paths[index]))))
			if compilers[series] == nil {
				compilers[series] = startCompiler(series)
				defer compilers[series].in.Close()
			}
			fatal.Check(atomicfile.WriteBytes(sample+".sol", []byte(text)))
			fatal.Check(atomicfile.WriteBytes(sample+".json", compilers[series].largestContract(text)))
		}
		if fatal.Must(os.Stat(sample+".json")).Size() > 0 {
			samples = append(samples, sample)
		}
		if len(samples) == *distinct {
			return samples
		}
	}
	fatal.Check(fmt.Errorf("only %d contracts of %s compile", len(samples), *corpus))
	return nil
}

// forItsSeries turns into comments the lines that keep a joined file from compiling with the last solc of its series.
func forItsSeries(text string) (changed, series string) {
	version := syntax.Parse(&source.File{Text: text}).Version.String()
	series = version[:min(len(version), 3)]
	if series < "0.4" || series > "0.8" {
		series = "0.8"
	}
	return strings.NewReplacer("\nimport ", "\n// import ", "pragma solidity", "// pragma solidity", "SPDX-License", "License").Replace(text), series
}

// compiler is a solc that takes a line of standard JSON for each that it gives.
type compiler struct {
	in  io.WriteCloser
	out *bufio.Reader
}

func startCompiler(series string) *compiler {
	cmd := exec.Command("node", "--no-warnings", "-e", `const solc = require(process.argv[1]), compile = solc.compileStandardWrapper || solc.compile;
require("readline").createInterface({input: process.stdin}).on("line", line => console.log(JSON.stringify(JSON.parse(compile(line)))))`,
		filepath.Join(os.Getenv("ASSAY_SOLC_TOOLS"), "node_modules/solc-"+series))
	c := &compiler{fatal.Must(cmd.StdinPipe()), bufio.NewReader(fatal.Must(cmd.StdoutPipe()))}
	fatal.Check(cmd.Start())
	return c
}

// largestContract returns its artifact, or nothing if the text does not compile.
func (c *compiler) largestContract(text string) (largest []byte) {
	fatal.Must(fmt.Fprintf(c.in, `{"language":"Solidity","sources":{"a.sol":{"content":%s}},"settings":{"optimizer":{"enabled":true},`+
		`"outputSelection":{"*":{"*":["abi","metadata","evm.bytecode.object","evm.deployedBytecode.object"]}}}}`+"\n", fatal.Must(json.Marshal(text))))
	var output struct {
		Contracts map[string]map[string]json.RawMessage
	}
	fatal.Check(json.Unmarshal(fatal.Must(c.out.ReadBytes('\n')), &output))
	longest := 0
	for _, artifact := range output.Contracts["a.sol"] {
		var contract struct {
			EVM struct{ Bytecode struct{ Object string } }
		}
		if fatal.Check(json.Unmarshal(artifact, &contract)); len(contract.EVM.Bytecode.Object) > longest {
			largest, longest = artifact, len(contract.EVM.Bytecode.Object)
		}
	}
	return largest
}
