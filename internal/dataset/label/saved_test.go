package label

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/assay-scan/assay/internal/dataset/record"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func labelled(t *testing.T, settings Settings, contract *record.Contract) Result {
	t.Helper()
	labeller, err := New(settings)
	if err != nil {
		t.Fatal(err)
	}
	result, err := labeller.Label(t.Context(), contract)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func slitherReport(checks ...string) string {
	return `{"success":true,"results":{"detectors":[{"check":"` + strings.Join(checks, `"},{"check":"`) + `"}]}}`
}

func TestSavedReportsAreFoundByName(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(slitherReport("weak-prng"))
	if err != nil {
		t.Fatal(err)
	}
	folder := folderOf(t, map[string]string{
		"secret.json":             slitherReport("suicidal"),
		"reports/0xAbC.JSON":      slitherReport("timestamp"),
		"reports/Token.sol.json":  slitherReport("suicidal"),
		"reports/v2/Token.json":   slitherReport("calls-loop"),
		"reports/PowerShell.json": wide,
		"reports/Two.json#A.json": slitherReport("weak-prng"),
		"reports/notes.csv":       "who,when\nme,now\n",
	})
	settings := Settings{Reports: map[Tool]string{Slither: filepath.Join(folder, "reports")}}
	for id, want := range map[string]string{
		"ethereum:0xabc": "000000-1", "Token.sol#A": "010000-0", "Two.json#A": "000001-0", "src/v1/Token.sol": "010000-0", "src/v2/Token.sol": "000010-0", "PowerShell.hex": "000001-0",
		"Other.sol": "--------", "../secret": "--------",
	} {
		if got := labelled(t, settings, &record.Contract{ID: id, Name: "A"}).Labels.String(); got != want {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
	}
}

func TestSmartBugsTables(t *testing.T) {
	const clean = `basename,toolid,findings,errors,fails
leak.sol,maian,"{Ether_leak,No_Ether_lock_Ether_refused}",{Unknown operation},{}
bare.sol,maian,"Ether_lock,Accepts_Ether",,
erred.sol,maian,{},{Cannot compile the contract},{}
crashed.sol,maian,{Ether_leak},{},{DOCKER_TIMEOUT}
rerun.sol,maian,{},{},{DOCKER_TIMEOUT}
rerun.sol,maian,{},{},{}
leak.sol,mythril-0.23.15,{Integer_Arithmetic_Bugs_SWC_101},{},{}
leak.sol,semgrep,{erc721_reentrancy},{},{}
`
	bySpreadsheet := "\uFEFFRun of May\r\n\r\n" + strings.NewReplacer(",{", ";{", `,"`, `;"`, ",,", ";;", "sol,", "sol;", "\n", "\r\n",
		"basename,toolid,findings,errors,fails", "BaseName;ToolID;Findings;Errors;Fails").Replace(clean)
	for _, text := range []string{clean, bySpreadsheet} {
		table := filepath.Join(folderOf(t, map[string]string{"results.csv": text}), "results.csv")
		for _, test := range []struct {
			tool     Tool
			id, want string
		}{
			{MAIAN, "leak.sol", "-1--0---"}, {MAIAN, "bare.sol", "-0--1---"}, {MAIAN, "erred.sol", "--------"}, {MAIAN, "crashed.sol", "--------"},
			{MAIAN, "rerun.sol", "-0--0---"}, {Mythril, "leak.sol", "00100000"}, {Semgrep, "leak.sol", "100--0--"},
		} {
			if got := labelled(t, Settings{Reports: map[Tool]string{test.tool: table}}, &record.Contract{ID: test.id}).Labels.String(); got != test.want {
				t.Errorf("%s on %s: got %s, want %s", test.tool, test.id, got, test.want)
			}
		}
	}
}
