package label

import (
	"context"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
)

var maian = analyser{
	covers: []Category{AccessControl, DoS},
	ids: [categoryCount][]string{
		AccessControl: {"Destructible", "Destructible_verified", "Ether_leak", "Ether_leak_verified"},
		DoS:           {"Ether_lock", "Ether_lock_Ether_accepted_without_send"},
	},
	read:       readMAIAN,
	extensions: []string{".log", ".txt"},
	programs:   []string{"maian", "maian.py"},
	run:        runMAIAN,
}

type maianFinding struct{ phrase, id string }

// maianChecks are in the order of their numbers. Colour codes stand around these phrases, never inside.
var maianChecks = []struct {
	heading  string
	category Category
	findings []maianFinding
}{
	{"Check if contract is SUICIDAL", AccessControl, []maianFinding{
		{"Suicidal vulnerability found", "Destructible"}, {"The contract is suicidal", "Destructible_verified"},
	}},
	{"Check if contract is PRODIGAL", AccessControl, []maianFinding{
		{"Leak vulnerability found", "Ether_leak"}, {"The contract is prodigal", "Ether_leak_verified"},
	}},
	{"Check if contract is GREEDY", DoS, []maianFinding{
		{"Locking vulnerability found", "Ether_lock"}, {"thus is greedy", "Ether_lock_Ether_accepted_without_send"},
	}},
}

func readMAIAN(text string) (found report, err error) {
	switch {
	case strings.TrimSpace(text) == "":
		return found, errEmptyReport
	case strings.Contains(text, "Cannot compile the contract"):
		return found, errors.New("it failed: it cannot compile the contract")
	case strings.Contains(text, "Traceback (most recent call last)"):
		return found, errors.New("it failed: it crashed")
	}
	for _, check := range maianChecks {
		// A log that was cut short has the heading and no verdict.
		_, section, _ := strings.Cut(text, check.heading)
		section, _, _ = strings.Cut(section, "Check if contract is")
		verdicts := []string{"vulnerability found", "hence it is not", "thus is greedy"}
		if !slices.ContainsFunc(verdicts, func(verdict string) bool { return strings.Contains(section, verdict) }) {
			found.unchecked = append(found.unchecked, check.category)
		}
		for _, finding := range check.findings {
			if strings.Contains(text, finding.phrase) {
				found.findings = append(found.findings, finding.id)
			}
		}
	}
	if len(found.unchecked) == len(maianChecks) {
		return found, errors.New("it finished no check: " + lastLine(text))
	}
	return found, nil
}

// runMAIAN gives it runtime code. From source it would start a private chain, on one port for all runs.
func runMAIAN(ctx context.Context, w *workspace) (log string, err error) {
	code := runtimeCode(w.contract)
	if len(code) == 0 {
		return "", errors.New("it needs bytecode, which the contract lacks")
	}
	if err := w.write("code.hex", hex.EncodeToString(code)); err != nil {
		return "", err
	}
	for _, check := range []string{"0", "1", "2"} {
		output, err := w.execute(ctx, standardOutput, "--bytecode", "code.hex", "--check", check)
		if err != nil {
			return "", err
		}
		log += output
	}
	return log, nil
}
