package assay

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/evm/evmtest"
)

func scanContent(t testing.TB, scanner *Scanner, name string, content []byte) Result {
	t.Helper()
	results, err := scanner.Scan(t.Context(), Content(name, content))
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func defaultScanner(t testing.TB) *Scanner {
	t.Helper()
	scanner, err := New(Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	return scanner
}

func graveFindings(result Result) (found []string) {
	for _, f := range result.Findings {
		if f.Severity >= Medium {
			found = append(found, fmt.Sprint(f.Rule, " ", f.Severity))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestBytecodeGivesTheFindingsOfItsSource(t *testing.T) {
	scanner := defaultScanner(t)
	want := graveFindings(scanContent(t, scanner, "Sample.sol", []byte("pragma solidity ^0.8.0;"+evmtest.Source(t, "Sample.sol"))))
	if len(want) < 5 {
		t.Fatalf("the source gives only %v", want)
	}
	for _, build := range evmtest.Builds(t) {
		digits := hex.EncodeToString(build.Creation)
		for name, content := range map[string]string{
			"a.hex": "0x" + strings.ToUpper(digits) + "\r\n", "a.bin": string(build.Creation), "-": digits, "a.json": `{"bytecode": "0x` + digits + `"}`,
		} {
			result := scanContent(t, scanner, name, []byte(content))
			if got := graveFindings(result); result.Status != OK || !slices.Equal(got, want) {
				t.Fatalf("%s as %s is %s with %v, want %v", build.Name, name, result.Status, got, want)
			}
			mint := result.Findings[slices.IndexFunc(result.Findings, func(f Finding) bool { return f.Rule == "mint" })].Location
			if mint.PC == nil || mint.Line != 0 || mint.Selector != "0x40c10f19" || mint.Function != "mint(address,uint256)" {
				t.Errorf("%s mints at %+v", build.Name, mint)
			}
			if !slices.Contains(result.NeedSource, "truncating-cast") {
				t.Errorf("the rules that need source are %v", result.NeedSource)
			}
		}
	}
}

func TestBytecodeThatSaysNothingIsNotClean(t *testing.T) {
	scanner := defaultScanner(t)
	for content, want := range map[string]string{
		"":                          "there is no bytecode",
		"0x608":                     "odd number",
		"0xfe00":                    "every call to this code fails",
		"0x600054565b00":            "computed address",
		strings.Repeat("00", 1<<19): "larger than the limit",
		"363d3d373d3d3d363d73" + strings.Repeat("be", 20) + "5af43d82803e903d91602b57fd5bf3": "this is a proxy",
	} {
		result := scanContent(t, scanner, "a.hex", []byte(content))
		if result.Status == OK || !strings.Contains(fmt.Sprint(result.Diagnostics), want) {
			t.Errorf("%.20s is %s with %v, want %q", content, result.Status, result.Diagnostics, want)
		}
	}
}
