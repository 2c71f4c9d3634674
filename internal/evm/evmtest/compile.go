//go:build integration

package evmtest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Job is one contract to compile.
type Job struct {
	Source, Contract string
	Optimise, ViaIR  bool
}

// Output is what solc made of a Job: hexadecimal creation and runtime code, or an error.
type Output struct{ Creation, Runtime, Error string }

// tools returns the folder that a script of .ci/tools exports.
func tools(t testing.TB, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Fatalf("%s is not set: set ASSAY_TOOLS and source .ci/tools/solc.sh and bytecode.sh", variable)
	}
	return os.Getenv(variable)
}

// Vyper returns the path of the Vyper compiler.
func Vyper(t testing.TB) string { return filepath.Join(tools(t, "ASSAY_COMPILERS"), "vyper/bin/vyper") }

// Solc runs the last solc of a series, from "0.4" to "0.8", or "0.8.17". Starting it is slow, so it takes many jobs.
func Solc(t testing.TB, version string, jobs []Job) []Output {
	t.Helper()
	type object = map[string]any
	module := filepath.Join(tools(t, "ASSAY_SOLC_TOOLS"), "node_modules/solc-"+version)
	if version == "0.8.17" {
		module = filepath.Join(tools(t, "ASSAY_COMPILERS"), "node_modules/solc")
	}
	inputs := make([]object, len(jobs))
	for i, job := range jobs {
		wanted := object{"a": object{job.Contract: []string{"evm.bytecode.object", "evm.deployedBytecode.object"}}}
		settings := object{"optimizer": object{"enabled": job.Optimise, "runs": 200}, "outputSelection": wanted}
		if job.ViaIR {
			settings["viaIR"] = true
		}
		inputs[i] = object{"language": "Solidity", "sources": object{"a": object{"content": job.Source}}, "settings": settings}
	}
	encoded, err := json.Marshal(inputs)
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", "--no-warnings", "-e", `const solc = require(process.argv[1]), compile = solc.compileStandardWrapper || solc.compile;
console.log("[" + JSON.parse(require("fs").readFileSync(0, "utf8")).map(input => compile(JSON.stringify(input))) + "]")`, module)
	node.Stdin = bytes.NewReader(encoded)
	printed, err := node.Output()
	var replies []struct {
		Errors    []struct{ Severity, Message string }
		Contracts map[string]map[string]struct {
			EVM struct{ Bytecode, DeployedBytecode struct{ Object string } }
		}
	}
	if err == nil {
		err = json.Unmarshal(printed, &replies)
	}
	if err != nil {
		t.Fatalf("solc %s: %v", version, err)
	}
	outputs := make([]Output, len(jobs))
	for i, reply := range replies {
		code := reply.Contracts["a"][jobs[i].Contract].EVM
		outputs[i] = Output{Creation: code.Bytecode.Object, Runtime: code.DeployedBytecode.Object}
		for _, problem := range reply.Errors {
			if problem.Severity == "error" {
				outputs[i].Error = problem.Message
			}
		}
	}
	return outputs
}
