package label

import (
	"context"
	"encoding/json"
	"errors"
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

// runSlither names the framework, or Slither would seek a project above the folder and run its build.
func runSlither(ctx context.Context, w *workspace) (string, error) {
	solc, err := w.compilableSources()
	if err != nil {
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
	return w.execute(ctx, "report.json", "input.json", "--compile-force-framework", "solc-json", "--solc", solc,
		"--exclude-optimization", "--fail-none", "--json", "report.json")
}
