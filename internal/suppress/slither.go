package suppress

import (
	"slices"
	"sort"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// slitherChecks has the rules that match each of Slither's checks, as in docs/vulnerabilities.md.
// Its checks of harmless reentrancy match none, so that a comment for one of those hides no theft.
var slitherChecks = map[string][]string{
	"abiencoderv2-array":          {"compiler-bug"},
	"arbitrary-send-erc20":        {"arbitrary-transfer-from"},
	"arbitrary-send-erc20-permit": {"arbitrary-transfer-from"},
	"arbitrary-send-eth":          {"open-withdrawal", "arbitrary-call"},
	"array-by-reference":          {"lost-write"},
	"constant-function-state":     {"write-in-view"},
	"controlled-array-length":     {"arbitrary-storage-write"},
	"controlled-delegatecall":     {"open-delegatecall"},
	"delegatecall-loop":           {"delegatecall-in-loop"},
	"divide-before-multiply":      {"divide-before-multiply"},
	"encode-packed-collision":     {"packed-hash-collision"},
	"enum-conversion":             {"compiler-bug"},
	"erc20-interface":             {"token-interface"},
	"erc721-interface":            {"token-interface"},
	"incorrect-equality":          {"strict-balance", "exact-time"},
	"incorrect-exp":               {"xor-for-power"},
	"incorrect-return":            {"assembly-return"},
	"incorrect-shift":             {"swapped-shift"},
	"locked-ether":                {"locked-ether"},
	"mapping-deletion":            {"undeleted-mapping"},
	"msg-value-loop":              {"value-in-loop"},
	"multiple-constructors":       {"two-constructors"},
	"reentrancy-balance":          {"stale-balance-reentrancy"},
	"reentrancy-eth":              {"reentrancy", "hook-reentrancy", "read-only-reentrancy"},
	"reentrancy-no-eth":           {"reentrancy", "hook-reentrancy", "read-only-reentrancy"},
	"return-leave":                {"assembly-return"},
	"rtlo":                        {"direction-mark"},
	"shadowing-abstract":          {"shadowed-state"},
	"shadowing-state":             {"shadowed-state"},
	"storage-array":               {"compiler-bug"},
	"suicidal":                    {"open-selfdestruct"},
	"tautological-compare":        {"tautology"},
	"tautology":                   {"tautology"},
	"tx-origin":                   {"tx-origin"},
	"unchecked-lowlevel":          {"unchecked-call"},
	"unchecked-send":              {"unchecked-call"},
	"unchecked-transfer":          {"unchecked-transfer"},
	"uninitialized-state":         {"uninitialized-state"},
	"uninitialized-storage":       {"dangling-pointer"},
	"unprotected-upgrade":         {"open-initializer", "open-authority", "open-delegatecall"},
	"weak-prng":                   {"predictable-randomness"},
}

// contractChecks are those that Slither reports on a contract as a whole.
var contractChecks = []string{"locked-ether", "unprotected-upgrade", "erc20-interface", "erc721-interface", "multiple-constructors"}

// evidence is where a Slither user may have put the comment for a finding: Slither takes one above any part of it.
type evidence struct{ lines, contracts []int }

func (d *directive) coversForSlither(f *finding.Finding, e evidence) bool {
	if d.isRange {
		return slices.ContainsFunc(f.Trace, func(call finding.Location) bool {
			return call.File == f.Location.File && d.covers(call.Line)
		})
	}
	return slices.ContainsFunc(e.lines, d.covers) || slices.Contains(contractChecks, d.name) && slices.ContainsFunc(e.contracts, d.covers)
}

func slitherLines(f *finding.Finding, tree *syntax.File) (e evidence) {
	lineOf := func(offset int32) int {
		line, _ := tree.Source.Position(offset)
		return line
	}
	for _, place := range append(slices.Clone(f.Trace), f.Location) {
		if place.File != tree.Source.Path {
			continue
		}
		e.lines = append(e.lines, place.Line)
		functions := tree.Functions
		for _, contract := range tree.Contracts {
			if contract.Name.Text == place.Contract {
				e.contracts, functions = append(e.contracts, lineOf(contract.Start)), contract.Functions
			}
		}
		after := sort.Search(len(functions), func(i int) bool { return lineOf(functions[i].Start) > place.Line })
		if after > 0 && place.Line <= lineOf(functions[after-1].End) {
			e.lines = append(e.lines, lineOf(functions[after-1].Start))
		}
	}
	for _, place := range f.Related {
		if place.File == tree.Source.Path {
			e.lines = append(e.lines, place.Line)
		}
	}
	return e
}
