package label

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

var slither = analyser{
	covers: []Category{Reentrancy, AccessControl, Arithmetic, UncheckedReturnValues, DoS, BadRandomness, TimeManipulation},
	ids: [categoryCount][]string{
		Reentrancy: {"reentrancy-balance", "reentrancy-benign", "reentrancy-eth", "reentrancy-events", "reentrancy-no-eth", "reentrancy-unlimited-gas"},
		AccessControl: {
			"arbitrary-send-erc20", "arbitrary-send-erc20-permit", "arbitrary-send-eth", "controlled-array-length", "controlled-delegatecall",
			"missing-zero-check", "suicidal", "tx-origin",
		},
		Arithmetic:            {"divide-before-multiply"},
		UncheckedReturnValues: {"low-level-calls", "unchecked-lowlevel", "unchecked-send", "unchecked-transfer"},
		DoS:                   {"calls-loop", "costly-loop", "locked-ether", "return-bomb"},
		BadRandomness:         {"gelato-unprotected-randomness", "weak-prng"},
		TimeManipulation:      {"timestamp"},
	},
	read:       readSlither,
	extensions: []string{".json"},
	programs:   []string{"slither"},
	version:    []string{"--version"},
	run:        runSlither,
}

func readSlither(text string) (found report, err error) {
	var output struct {
		Success *bool
		Error   string
		Results struct{ Detectors []struct{ Check string } }
	}
	switch err := decodeReport(text, &output); {
	case err != nil:
		return found, err
	case output.Success == nil:
		return found, errForeignReport
	case !*output.Success:
		return found, errors.New("it failed: " + output.Error)
	}
	for _, detector := range output.Results.Detectors {
		found.findings = append(found.findings, detector.Check)
	}
	return found, nil
}

// checkOutsideFoundry refuses a folder under a Foundry project, whose settings Slither would take, and no flag stops that.
func checkOutsideFoundry(folder string) error {
	folder, err := filepath.Abs(folder)
	if resolved, linkErr := filepath.EvalSymlinks(folder); linkErr == nil {
		folder = resolved
	}
	for last := ""; err == nil && folder != last; last, folder = folder, filepath.Dir(folder) {
		config := filepath.Join(folder, "foundry.toml")
		if _, statErr := os.Stat(config); statErr == nil {
			return fmt.Errorf("%s would heed %s: set TMPDIR to a folder outside that project", Slither, config)
		}
	}
	return err
}

func runSlither(ctx context.Context, w *workspace) (string, error) {
	if err := w.compilableSources(); err != nil {
		return "", err
	}
	type object = map[string]any
	sources := object{}
	for _, file := range w.program.files {
		sources[file.name] = object{"content": file.text}
	}
	optimized := w.contract.Compiler.Optimized
	input, _ := json.Marshal(object{ // strings cannot fail
		"language": "Solidity", "sources": sources, "settings": object{"optimizer": object{"enabled": optimized != nil && *optimized}},
	})
	if err := w.write("input.json", string(input)); err != nil {
		return "", err
	}
	return w.execute(ctx, "report.json", "input.json", "--compile-force-framework", "solc-json", "--exclude-optimization", "--fail-none", "--json", "report.json")
}
