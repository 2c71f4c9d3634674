package label

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// analyser is all that is known of another tool.
type analyser struct {
	// covers lists the categories in which its silence means No.
	covers []Category
	// ids has the tool's names for the findings of each category. All other findings are ignored.
	ids [categoryCount][]string
	// read takes the text of a report. An error means that the tool failed.
	read func(text string) (report, error)
	// extensions are those of its saved reports.
	extensions []string

	// programs are the names under which it is sought on the PATH.
	programs []string
	// version has the arguments that make it print its version, if it can.
	version []string
	// run returns the text of its report.
	run func(context.Context, *workspace) (string, error)
}

// report is what one run of a tool found.
type report struct {
	findings []string
	// unchecked lists the categories that this run did not look at in full.
	unchecked []Category
}

func (t Tool) analyser() *analyser {
	return map[Tool]*analyser{
		MAIAN: &maian, Mythril: &mythril, Semgrep: &semgrep, Slither: &slither, Solhint: &solhint, VeriSmart: &veriSmart, Aderyn: &aderyn,
	}[t]
}

func (t Tool) covers(category Category) bool {
	return t == Assay || slices.Contains(t.analyser().covers, category)
}

// ballotOf maps a report to votes. A tool that failed abstains, whatever it found before.
func ballotOf(tool Tool, found report, failure error) Ballot {
	ballot := Ballot{Tool: tool}
	if failure != nil {
		ballot.Failure = summary(failure.Error())
		return ballot
	}
	for category := range categoryCount {
		if tool.covers(category) && !slices.Contains(found.unchecked, category) {
			ballot.Votes[category] = No
		}
		for _, id := range tool.analyser().ids[category] {
			if slices.ContainsFunc(found.findings, func(given string) bool { return sameID(given, id) }) {
				ballot.Votes[category], ballot.Findings = Yes, append(ballot.Findings, id)
			}
		}
	}
	slices.Sort(ballot.Findings)
	return ballot
}

// sameID allows for SmartBugs, which turns hyphens into underscores.
func sameID(a, b string) bool {
	return len(a) == len(b) && strings.EqualFold(strings.ReplaceAll(a, "-", "_"), strings.ReplaceAll(b, "-", "_"))
}

// summary makes a tool's complaint fit one cell.
func summary(text string) string {
	const longest = 200
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}

// lastLine is where a traceback names its error.
func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

var errEmptyReport = errors.New("its report is empty")

// decodeReport reads a JSON report. Tools print notices around it, and a redirection saves those too.
func decodeReport(text string, into any) error {
	if strings.TrimSpace(text) == "" {
		return errEmptyReport
	}
	err, offset := errors.New("it has no JSON"), 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "{") || strings.HasPrefix(line, "[") {
			err = json.NewDecoder(strings.NewReader(text[offset:])).Decode(into)
			break
		}
		offset += len(line)
	}
	if err != nil {
		return fmt.Errorf("its report cannot be read: %w", err)
	}
	return nil
}

// errForeignReport keeps some other JSON from passing for a clean run.
var errForeignReport = errors.New("its report is not in this tool's format")
