package label

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
)

var solhint = analyser{
	covers:     []Category{Reentrancy, AccessControl, UncheckedReturnValues, DoS, BadRandomness, TimeManipulation},
	ids:        solhintRules,
	read:       readSolhint,
	extensions: []string{".json"},
	programs:   []string{"solhint"},
	version:    []string{"--version"},
	run:        runSolhint,
}

var solhintRules = [categoryCount][]string{
	Reentrancy:            {"reentrancy"},
	AccessControl:         {"avoid-suicide", "avoid-tx-origin", "func-visibility", "state-visibility"},
	UncheckedReturnValues: {"avoid-low-level-calls", "check-send-result", "no-unchecked-calls"},
	DoS:                   {"multiple-sends", "no-complex-fallback"},
	BadRandomness:         {"not-rely-on-block-hash"},
	TimeManipulation:      {"not-rely-on-time"},
}

func readSolhint(text string) (found report, err error) {
	var entries []struct{ RuleID, Severity, Message, Conclusion string }
	if err := decodeReport(text, &entries); err != nil {
		return found, err
	}
	for _, entry := range entries {
		switch {
		case entry.RuleID != "":
			found.findings = append(found.findings, entry.RuleID)
		case entry.Severity == "Error":
			return found, errors.New("it failed: " + entry.Message)
		case entry.Severity == "" && entry.Conclusion == "":
			return found, errForeignReport
		}
	}
	return found, nil
}

func runSolhint(ctx context.Context, w *workspace) (string, error) {
	if err := w.writeSources(); err != nil {
		return "", err
	}
	rules := map[string]any{}
	for _, id := range slices.Concat(solhintRules[:]...) {
		rules[id] = "warn"
	}
	// Since 0.7 a constructor has no visibility, so every newer contract would be flagged.
	rules["func-visibility"] = []any{"warn", map[string]bool{"ignoreConstructors": true}}
	config, _ := json.Marshal(map[string]any{"rules": rules}) // strings cannot fail
	if err := w.write("solhint.json", string(config)); err != nil {
		return "", err
	}
	const noUpdateCheck = "--disc"
	return w.execute(ctx, standardOutput, noUpdateCheck, "--config", "solhint.json", "--formatter", "json", sourceFolder+"/*.sol")
}
