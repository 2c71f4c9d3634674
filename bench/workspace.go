//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/assay-scan/assay/bench/fatal"
)

// workspace is a folder with sources under src, and a stand-in for solc that replays its output,
// so that no peer is timed compiling and none fetches a compiler.
type workspace string

const (
	compileScript = `const solc = require("solc-" + process.argv[1]), compile = solc.compileStandardWrapper || solc.compile;
process.stdout.write(solc.version() + "\n" + compile(require("fs").readFileSync(0, "utf8")))`
	replayScript = `#!/bin/sh
if [ "$1" = --version ]; then echo "Version: %s"; exit; fi
cat >/dev/null
exec cat "$0.json"
`
)

var versionPragma = regexp.MustCompile(`pragma solidity[^;]*;`)

type object = map[string]any

// compile makes a workspace with the last solc of a series, such as 0.8, to which the pragmas are loosened.
func (b *bench) compile(name, series string, files sources) (workspace, error) {
	files, contents := maps.Clone(files), object{}
	for path, text := range files {
		files[path] = versionPragma.ReplaceAllString(text, "pragma solidity ^"+series+".0;")
		contents[path] = object{"content": files[path]}
	}
	wanted := object{"*": object{"": []string{"ast"}, "*": []string{"abi", "devdoc", "userdoc"}}}
	input := fatal.Must(json.Marshal(object{"language": "Solidity", "sources": contents, "settings": object{"outputSelection": wanted}}))
	solc := exec.Command("node", "-e", compileScript, series)
	solc.Dir, solc.Stdin = installed("ASSAY_SOLC_TOOLS"), bytes.NewReader(input)
	version, output, _ := bytes.Cut(fatal.Must(solc.Output()), []byte("\n"))

	var compiled struct {
		Errors    []struct{ Severity, FormattedMessage string } `json:"errors,omitempty"`
		Sources   map[string]map[string]json.RawMessage         `json:"sources"`
		Contracts map[string]map[string]object                  `json:"contracts"`
	}
	fatal.Check(json.Unmarshal(output, &compiled))
	for _, problem := range compiled.Errors {
		if problem.Severity == "error" {
			return "", fmt.Errorf("solc: %s", problem.FormattedMessage)
		}
	}
	compiled.Errors = nil
	eachContract := func(change func(object)) {
		for _, contracts := range compiled.Contracts {
			for _, contract := range contracts {
				change(contract)
			}
		}
	}
	// Slither wants these fields, but its detectors read no bytecode.
	noCode := object{"object": "", "sourceMap": ""}
	eachContract(func(contract object) { contract["evm"] = object{"bytecode": noCode, "deployedBytecode": noCode} })
	files["solc.json"] = string(fatal.Must(json.Marshal(compiled)))
	// Forge builds before it lints, and would be timed reading anything more than the ABIs.
	eachContract(func(contract object) { maps.DeleteFunc(contract, func(key string, _ any) bool { return key != "abi" }) })
	for _, source := range compiled.Sources {
		delete(source, "ast")
	}
	files["solc-abi.json"] = string(fatal.Must(json.Marshal(compiled)))

	replay := fmt.Sprintf(replayScript, bytes.Split(version, []byte(".Emscripten"))[0])
	files["solc"], files["solc-abi"], files["input.json"] = replay, replay, string(input)
	files[".solhint.json"], files["semgrep.yml"] = `{"extends": "solhint:recommended"}`, semgrepRule
	return workspace(b.write(name, files)), nil
}

func (w workspace) slither() command {
	return command{dir: string(w), env: []string{"PATH=" + string(w) + ":" + os.Getenv("PATH")}, args: []string{
		installed("ASSAY_VOTERS", "bin/slither"), "input.json", "--compile-force-framework", "solc-json", "--fail-none",
	}}
}

// forgeLint is the native binary, as npm's launcher would add Node's start-up.
func (w workspace) forgeLint() command {
	native := fatal.Must(filepath.Glob(installed("ASSAY_PEERS", "node_modules/@foundry-rs/forge-*/bin/forge")))
	return command{dir: string(w), args: []string{native[0], "lint", "src"}, env: []string{"FOUNDRY_OFFLINE=true", "FOUNDRY_SOLC=" + string(w) + "/solc-abi"}}
}

func (w workspace) solhint() command {
	return command{dir: string(w), excused: 1, args: []string{installed("ASSAY_VOTERS", "bin/solhint"), "--disc", "--noPoster", "src/**/*.sol"}}
}

// semgrepRule gives the least time that Semgrep can take. Its registry's rules for Solidity are not free to use.
const semgrepRule = `rules:
  - {id: sender, languages: [solidity], severity: INFO, message: a check, pattern: "require(...)"}
  - {id: call, languages: [solidity], severity: INFO, message: a call, pattern: "$A.$F(...)"}
`

func (w workspace) semgrep() command {
	return command{
		dir:  string(w),
		env:  []string{"PATH=" + installed("ASSAY_PEERS", "bin") + ":" + os.Getenv("PATH"), "SEMGREP_SETTINGS_FILE=" + string(w) + "/semgrep-settings.yml"},
		args: []string{installed("ASSAY_PEERS", "bin/semgrep"), "scan", "--metrics", "off", "--disable-version-check", "--no-git-ignore", "--config", "semgrep.yml", "src"},
	}
}
