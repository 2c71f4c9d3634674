package label

import "context"

var aderyn = analyser{
	covers: []Category{Reentrancy, AccessControl, Arithmetic, UncheckedReturnValues, DoS, BadRandomness, FrontRunning},
	ids: [categoryCount][]string{
		Reentrancy: {"reentrancy-state-change"},
		AccessControl: {
			"arbitrary-transfer-from", "delegate-call-unchecked-address", "dynamic-array-length-assignment", "ecrecover",
			"eth-send-unchecked-address", "selfdestruct", "tx-origin-used-for-auth", "unprotected-initializer",
		},
		Arithmetic:            {"division-before-multiplication", "unsafe-casting"},
		UncheckedReturnValues: {"unchecked-low-level-call", "unchecked-return", "unchecked-send"},
		DoS:                   {"contract-locks-ether", "costly-loop", "require-revert-in-loop", "return-bomb", "strict-equality-contract-balance"},
		BadRandomness:         {"weak-randomness"},
		FrontRunning:          {"block-timestamp-deadline"},
	},
	read:       readAderyn,
	extensions: []string{".json"},
	programs:   []string{"aderyn"},
	version:    []string{"--version"},
	run:        runAderyn,
}

func readAderyn(text string) (found report, err error) {
	type section struct {
		Issues []struct {
			DetectorName string `json:"detector_name"`
		}
	}
	var output struct {
		High *section `json:"high_issues"`
		Low  *section `json:"low_issues"`
	}
	if err := decodeReport(text, &output); err != nil {
		return found, err
	}
	if output.High == nil || output.Low == nil {
		return found, errForeignReport
	}
	for _, issue := range append(output.High.Issues, output.Low.Issues...) {
		found.findings = append(found.findings, issue.DetectorName)
	}
	return found, nil
}

func runAderyn(ctx context.Context, w *workspace) (string, error) {
	if err := w.writeSources(); err != nil {
		return "", err
	}
	return w.execute(ctx, "report.json", ".", "--src", sourceFolder, "--skip-update-check", "--output", "report.json")
}
