package label

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strings"
)

var mythril = analyser{
	covers: []Category{Reentrancy, AccessControl, Arithmetic, UncheckedReturnValues, DoS, BadRandomness, FrontRunning, TimeManipulation},
	ids: [categoryCount][]string{
		Reentrancy:            {"SWC-107"},
		AccessControl:         {"SWC-105", "SWC-106", "SWC-112", "SWC-115", "SWC-124"},
		Arithmetic:            {"SWC-101"},
		UncheckedReturnValues: {"SWC-104"},
		DoS:                   {"SWC-113", "SWC-123", "SWC-132"},
		BadRandomness:         {"SWC-120"},
		FrontRunning:          {"SWC-114"},
		TimeManipulation:      {"SWC-116"},
	},
	read:       readMythril,
	extensions: []string{".json"},
	programs:   []string{"myth"},
	version:    []string{"version"},
	run:        runMythril,
}

// mythrilRun has the fields of both formats: json is one of these, and jsonv2 a list of them.
type mythrilRun struct {
	Success *bool
	Error   string
	Issues  []struct {
		Number string `json:"swc-id"`
		ID     string `json:"swcID"`
	}
	Meta struct{ Logs []struct{ Level, Msg string } }
}

func readMythril(text string) (found report, err error) {
	var output json.RawMessage
	if err := decodeReport(text, &output); err != nil {
		return found, err
	}
	if output[0] == '{' {
		output = json.RawMessage("[" + string(output) + "]")
	}
	var runs []mythrilRun
	if json.Unmarshal(output, &runs) != nil || len(runs) == 0 {
		return found, errForeignReport
	}
	for _, run := range runs {
		if run.Success != nil && !*run.Success {
			return found, errors.New("it failed: " + lastLine(run.Error))
		}
		for _, log := range run.Meta.Logs {
			if log.Level == "error" {
				return found, errors.New("it failed: " + lastLine(log.Msg))
			}
		}
		if run.Issues == nil {
			return found, errForeignReport
		}
		for _, issue := range run.Issues {
			found.findings = append(found.findings, "SWC-"+strings.TrimPrefix(issue.ID+issue.Number, "SWC-"))
		}
	}
	return found, nil
}

// runMythril prefers creation code, which sets the state as deployed. For source it fetches a compiler by itself.
func runMythril(ctx context.Context, w *workspace) (string, error) {
	args := []string{"analyze", "--outform", "jsonv2", "--no-onchain-data", "--execution-timeout", w.searchSeconds()}
	var err error
	switch contract := w.contract; {
	case len(contract.CreationCode) > 0:
		args, err = append(args, "--codefile", "code.hex"), w.write("code.hex", hex.EncodeToString(contract.CreationCode))
	case w.program.err != nil && len(contract.RuntimeCode) > 0:
		args, err = append(args, "--bin-runtime", "--codefile", "code.hex"), w.write("code.hex", hex.EncodeToString(contract.RuntimeCode))
	default:
		args, err = append(args, w.program.targets()...), w.writeSources()
	}
	if err != nil {
		return "", err
	}
	return w.execute(ctx, standardOutput, args...)
}
