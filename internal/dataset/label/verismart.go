package label

import (
	"context"
	"errors"
	"path"
	"strings"
)

// veriSmart looks for reentrancy only when it is asked to, so it does not cover that.
var veriSmart = analyser{
	covers: []Category{AccessControl, Arithmetic},
	ids: [categoryCount][]string{
		Reentrancy:    {"RE", "RE_EL"},
		AccessControl: {"ETH_LEAK", "KA", "TX_ORG"},
		Arithmetic:    {"DZ", "IO"},
	},
	read:       readVeriSmart,
	extensions: []string{".json"},
	programs:   []string{"verismart"},
	run:        runVeriSmart,
}

func readVeriSmart(text string) (found report, err error) {
	var output struct {
		ErrMsg *string
		Result []struct{ Kind, Status string }
	}
	switch err := decodeReport(text, &output); {
	case err != nil:
		return found, err
	case output.ErrMsg != nil:
		return found, errors.New("it failed: " + *output.ErrMsg)
	case output.Result == nil:
		return found, errForeignReport
	}
	for _, query := range output.Result {
		if query.Status == "unproven" || query.Status == "disproven" {
			found.findings = append(found.findings, query.Kind)
		}
	}
	return found, nil
}

func runVeriSmart(ctx context.Context, w *workspace) (string, error) {
	if len(w.program.files) > 1 {
		return "", errors.New("it reads only contracts in one file")
	}
	if err := w.compilableSources(); err != nil {
		return "", err
	}
	file := w.program.files[0]
	args := []string{"-input", file.name, "-verify_timeout", w.searchSeconds(), "-report", "-outdir", "."}
	if file.deployed != "" {
		args = append(args, "-main", file.deployed)
	}
	return w.execute(ctx, strings.TrimSuffix(path.Base(file.name), ".sol")+".json", args...)
}
