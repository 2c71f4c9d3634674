package label

import (
	"context"
	"errors"
	"strings"
)

// semgrep's ids are those of Decurity's rules for Solidity.
var semgrep = analyser{
	covers: []Category{Reentrancy, AccessControl, Arithmetic, BadRandomness},
	ids: [categoryCount][]string{
		Reentrancy: {
			"balancer-readonly-reentrancy-getpooltokens", "balancer-readonly-reentrancy-getrate", "compound-borrowfresh-reentrancy",
			"curve-readonly-reentrancy", "erc677-reentrancy", "erc721-reentrancy", "erc777-reentrancy",
		},
		AccessControl: {
			"accessible-selfdestruct", "arbitrary-low-level-call", "bad-transferfrom-access-control", "compound-sweeptoken-not-restricted",
			"delegatecall-to-arbitrary-address", "erc20-public-burn", "erc721-arbitrary-transferfrom", "openzeppelin-ecdsa-recover-malleable",
			"oracle-price-update-not-restricted", "proxy-storage-collision", "rigoblock-missing-access-control",
			"sense-missing-oracle-access-control", "superfluid-ctx-injection", "tecra-coin-burnfrom-bug", "uniswap-callback-not-protected",
			"uniswap-v4-callback-not-protected", "unrestricted-transferownership",
		},
		Arithmetic:    {"basic-arithmetic-underflow", "basic-oracle-manipulation", "keeper-network-oracle-manipulation"},
		BadRandomness: {"incorrect-use-of-blockhash"},
	},
	read:       readSemgrep,
	extensions: []string{".json"},
	programs:   []string{"semgrep"},
	version:    []string{"scan", "--disable-version-check", "--metrics=off", "--version"},
	run:        runSemgrep,
}

func readSemgrep(text string) (found report, err error) {
	var output struct {
		Results []struct {
			CheckID string `json:"check_id"`
		}
		Errors []struct{ Message string }
		Paths  *struct{ Scanned []string }
	}
	switch err := decodeReport(text, &output); {
	case err != nil:
		return found, err
	case len(output.Errors) > 0:
		return found, errors.New("it failed: " + output.Errors[0].Message)
	case output.Results == nil:
		return found, errForeignReport
	case output.Paths != nil && len(output.Paths.Scanned) == 0:
		return found, errors.New("it scanned no file")
	}
	for _, result := range output.Results {
		found.findings = append(found.findings, result.CheckID[strings.LastIndexByte(result.CheckID, '.')+1:])
	}
	return found, nil
}

func runSemgrep(ctx context.Context, w *workspace) (string, error) {
	if err := w.writeSources(); err != nil {
		return "", err
	}
	args := []string{
		"scan", "--disable-version-check", "--metrics=off", "--no-git-ignore", "--max-target-bytes=0", "--jobs=1", "--quiet", "--json",
		"--config=" + w.settings.SemgrepRules,
	}
	for _, file := range w.program.files { // a file that is named is scanned whatever an ignore file says
		args = append(args, file.name)
	}
	return w.execute(ctx, standardOutput, args...)
}
