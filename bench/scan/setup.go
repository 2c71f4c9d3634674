package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	openZeppelinVersion = "5.7.0"
	forgeVersion        = "1.7.1"
	slitherVersion      = "0.11.5"
	solcVersion         = "0.8.30"
)

type toolbox struct{ dir, assay, forge, slither string }

func install(dir string) toolbox {
	tools := toolbox{dir: dir, assay: filepath.Join(dir, "assay"), slither: filepath.Join(dir, "venv/bin/slither")}
	stamp := filepath.Join(dir, strings.Join([]string{"installed", openZeppelinVersion, forgeVersion, slitherVersion, solcVersion}, "-"))
	if !isFile(stamp) {
		log.Print("installing the peers in ", dir)
		check(os.MkdirAll(dir, 0o777))
		run(dir, "npm", "install", "--prefix", ".", "--no-package-lock",
			"@openzeppelin/contracts@"+openZeppelinVersion, "@foundry-rs/forge@"+forgeVersion, "solc@"+solcVersion)
		run(dir, "python3", "-m", "venv", "venv")
		run(dir, filepath.Join(dir, "venv/bin/pip"), "install", "slither-analyzer=="+slitherVersion)
		check(os.WriteFile(stamp, nil, 0o666))
	}
	// The native binary, as npm's launcher would add Node's start-up to forge's time.
	native := must(filepath.Glob(filepath.Join(dir, "node_modules/@foundry-rs/forge-*/bin/forge")))
	if len(native) == 0 {
		log.Fatal("npm has no forge for this platform")
	}
	tools.forge = native[0]
	run(".", "go", "build", "-o", tools.assay, "github.com/assay-scan/assay/cmd/assay")
	return tools
}

// workspace is a folder with sources under src, and what each peer needs to run there offline.
type workspace string

func (t toolbox) openZeppelin(scratch string) workspace {
	contracts := os.DirFS(filepath.Join(t.dir, "node_modules/@openzeppelin/contracts"))
	sources := map[string][]byte{}
	check(fs.WalkDir(contracts, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".sol") {
			sources["src/"+name] = must(fs.ReadFile(contracts, name))
		}
		return err
	}))
	return must(t.prepare(filepath.Join(scratch, "openzeppelin"), sources))
}

// sampleOf takes files evenly from a folder, skipping forward past those that this solc refuses.
func (t toolbox) sampleOf(folder string, count int, scratch string) []workspace {
	files := must(filepath.Glob(filepath.Join(folder, "*.sol")))
	if len(files) < count {
		log.Fatalf("%s has only %d .sol files", folder, len(files))
	}
	var spaces []workspace
	for stretch := range slices.Chunk(files[:len(files)/count*count], len(files)/count) {
		for _, file := range stretch {
			text := must(os.ReadFile(file))
			if !bytes.Contains(text, []byte("solidity ^0.8")) || bytes.Contains(text, []byte("\nimport ")) {
				continue // saves starting the compiler
			}
			if space, err := t.prepare(filepath.Join(scratch, filepath.Base(file)+".d"), map[string][]byte{"src/C.sol": text}); err == nil {
				spaces = append(spaces, space)
				break
			}
		}
	}
	return spaces
}

const (
	compileScript = `process.stdout.write(require("solc").compile(require("fs").readFileSync(0, "utf8")))`
	// replayScript stands in for solc.
	replayScript = `#!/bin/sh
if [ "$1" = --version ]; then echo "Version: ` + solcVersion + `+commit.00000000"; exit; fi
cat >/dev/null
exec cat "$0.json"
`
)

func (t toolbox) prepare(dir string, sources map[string][]byte) (workspace, error) {
	type object = map[string]any
	contents := object{}
	for name, text := range sources {
		contents[name] = object{"content": string(text)}
	}
	wanted := object{"": []string{"ast"}, "*": []string{"abi", "metadata", "devdoc", "userdoc", "evm.bytecode", "evm.deployedBytecode"}}
	settings := object{"optimizer": object{"enabled": true}, "outputSelection": object{"*": wanted}}
	input := must(json.Marshal(object{"language": "Solidity", "sources": contents, "settings": settings}))
	solc := exec.Command("node", "-e", compileScript)
	solc.Dir, solc.Stdin = t.dir, bytes.NewReader(input)
	output := must(solc.Output())
	var compiled struct {
		Errors []struct{ Severity, FormattedMessage string } `json:"errors,omitempty"`
		// Forge builds before it lints, and would be timed reading anything more than this.
		Sources map[string]struct {
			ID int `json:"id"`
		} `json:"sources"`
		Contracts map[string]map[string]struct {
			ABI json.RawMessage `json:"abi"`
		} `json:"contracts"`
	}
	check(json.Unmarshal(output, &compiled))
	for _, problem := range compiled.Errors {
		if problem.Severity == "error" {
			return "", fmt.Errorf("solc: %s", problem.FormattedMessage)
		}
	}
	compiled.Errors = nil
	sources["input.json"] = input
	sources["solc"], sources["solc.json"] = []byte(replayScript), output
	sources["solc-abi"], sources["solc-abi.json"] = []byte(replayScript), must(json.Marshal(compiled))
	for name, text := range sources {
		check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		check(os.WriteFile(filepath.Join(dir, name), text, 0o777))
	}
	return workspace(dir), nil
}
