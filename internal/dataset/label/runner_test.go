//go:build unix

package label

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// standIn puts a shell script on the PATH under a tool's name, and returns a folder that it can reach as $KEPT.
func standIn(t *testing.T, name, script string) (kept string) {
	t.Helper()
	kept = t.TempDir()
	t.Setenv("PATH", folderOf(t, map[string]string{name: "#!/bin/sh\n" + script, "solc": ""})+":"+os.Getenv("PATH"))
	t.Setenv("HOME", t.TempDir())
	t.Setenv("KEPT", kept)
	t.Setenv("TMPDIR", t.TempDir())
	return kept
}

func textOf(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestNamesAndCommentsNeverReachATool(t *testing.T) {
	kept := standIn(t, "solhint", `echo "$@" >"$KEPT/args"; find . -type f | sort >"$KEPT/files"; cp src/* "$KEPT"; echo []`)
	contract := &record.Contract{Name: "$(reboot)", Remappings: []string{"lib/=../../"}, Sources: map[string]string{
		"--fix; x.sol":    "import {B} from 'lib/B.sol';\nimport\n'/etc/hosts';\n/* solhint-disable\n*/contract A is B { string s = \"// import\"; }",
		"../../B.sol":     "contract B {} // solhint-disable-line",
		"z/.solhint.json": `{"plugins": ["theirs"]}`,
	}}
	if result := labelled(t, Settings{Tools: []Tool{Solhint}}, contract); result.Labels.String() != "00-000-0" {
		t.Fatalf("got %+v", result)
	}
	for name, want := range map[string]string{
		"args":   "--disc --config solhint.json --formatter json src/*.sol\n",
		"files":  "./solhint.json\n./src/s1.sol\n./src/s2.sol\n./src/s3.sol\n./stderr\n./stdout\n",
		"s1.sol": "import {B} from \"./s2.sol\";\n  \n  \n \ncontract A is B { string s = \"// import\"; }",
		"s2.sol": "contract B {}  ",
	} {
		if got := textOf(t, kept, name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if left, _ := os.ReadDir(os.Getenv("TMPDIR")); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
}

func TestEachToolIsRunOnWhatItReads(t *testing.T) {
	source := contractOf(harmless)
	source.Name = "Adder"
	compiled := &record.Contract{Sources: source.Sources, CreationCode: record.Code{0x60, 0x01}, RuntimeCode: record.Code{0x33, 0xff}}
	const mythrilReport = `echo '[{"issues":[{"swcID":"SWC-101"}]}]'; exit 1`
	for name, test := range map[string]struct {
		tool          Tool
		contract      *record.Contract
		script, votes string
	}{
		"Slither":            {Slither, source, `[ "$(command -v solc)" -ef solc ] && grep -q Adder "$1" && echo '` + slitherReport("timestamp") + `' >report.json`, "000000-1"},
		"Mythril on source":  {Mythril, source, `[ "$7" = src/s1.sol:Adder ] && ` + mythrilReport, "00100000"},
		"Mythril on code":    {Mythril, compiled, `grep -qx 6001 "$8" && ` + mythrilReport, "00100000"},
		"Mythril on runtime": {Mythril, &record.Contract{RuntimeCode: compiled.RuntimeCode}, `[ "$7" = --bin-runtime ] && ` + mythrilReport, "00100000"},
		"VeriSmart":          {VeriSmart, source, `[ -e solc ] && echo '{"result":[{"kind":"IO","status":"unproven"}]}' >s1.json`, "-01-----"},
		"Aderyn":             {Aderyn, source, `[ -e src/s1.sol ] && echo '{"high_issues":{},"low_issues":{}}' >report.json`, "0000000-"},
		"MAIAN": {MAIAN, compiled, `grep -qx 33ff "$2" && case $4 in 0) echo "` + maianSuicidal + `";; 1) echo "` + maianLeak + `";; 2) echo "` +
			maianGreedy + `";; esac`, "-1--0---"},
	} {
		t.Run(name, func(t *testing.T) {
			standIn(t, test.tool.analyser().programs[0], test.script)
			if ballot := labelled(t, Settings{Tools: []Tool{test.tool}}, test.contract).Ballots[0]; ballot.Votes.String() != test.votes {
				t.Errorf("got %+v, want %s", ballot, test.votes)
			}
		})
	}
}

func TestAToolThatBreaksAbstains(t *testing.T) {
	for script, want := range map[string]string{
		`echo "TypeError: in $PWD/src" >&2; echo "  at x" >&2; exit 3`: "it failed with exit status 3: TypeError: in ./src",
		`echo []; kill -9 $$`: "it was ended: signal: killed",
		`true`:                "its report is empty",
	} {
		standIn(t, "solhint", script)
		result := labelled(t, Settings{Tools: []Tool{Solhint, Assay}}, contractOf(drainable))
		if result.Ballots[0].Failure != want || result.Labels.String() != "10000000" {
			t.Errorf("%s: got %+v, want %q", script, result, want)
		}
	}
}

// The tool's child holds a pipe open, so the read ends only once that child has.
func TestStoppingAToolEndsItsChildren(t *testing.T) {
	pipe := filepath.Join(standIn(t, "solhint", `sleep 600 >"$KEPT/pipe" & wait`), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	labeller, err := New(Settings{Tools: []Tool{Solhint}})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() {
		_, err := labeller.Label(ctx, contractOf(harmless))
		ended <- err
	}()
	reader, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v: an interruption is no abstention", err)
	}
	_, _ = reader.Read(make([]byte, 1))
}

func TestSlitherIsKeptOutOfFoundryProjects(t *testing.T) {
	standIn(t, "slither", "")
	t.Setenv("TMPDIR", filepath.Join(folderOf(t, map[string]string{"foundry.toml": "", "tmp/x": ""}), "tmp"))
	if _, err := New(Settings{Tools: []Tool{Slither}}); err == nil || !strings.Contains(err.Error(), "foundry.toml") {
		t.Errorf("got %v", err)
	}
}

func TestASlowToolAbstains(t *testing.T) {
	standIn(t, "solhint", "sleep 600")
	result := labelled(t, Settings{Tools: []Tool{Solhint}, Timeout: 20 * time.Millisecond}, contractOf(harmless))
	if want := "no tool voted; Solhint: it passed its time limit of 20ms"; result.Unlabelled() != want {
		t.Errorf("got %q", result.Unlabelled())
	}
}

func TestAFaultOfTheMachineIsAnError(t *testing.T) {
	standIn(t, "solhint", "echo []")
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	labeller, err := New(Settings{Tools: []Tool{Solhint}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := labeller.Label(t.Context(), contractOf(harmless)); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestCompilerIsChosenByReleaseThenByPragma(t *testing.T) {
	found, err := findCompilers(folderOf(t, map[string]string{
		"solc-0.4.11": "", "solc-0.4.26/solc-0.4.26": "", "0.8.9/solc-0.8.9": "", "solc-linux-amd64-v0.8.20+commit.a1b79de6": "",
	}))
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		built          string
		oldest, newest syntax.Version
		want           string
	}{
		{"v0.8.9+commit.e5eed63a", syntax.V(8, 0), syntax.Unbounded, "0.8.9"},
		{"v0.8.1+commit.df193b15", syntax.V(8, 0), syntax.Unbounded, "0.8.20"},
		{"", syntax.V(4, 0), syntax.Unbounded, "0.4.26"},
		{"", syntax.V(6, 0), syntax.V(6, 12), ""},
	} {
		path, err := found.choose(test.built, &program{oldest: test.oldest, newest: test.newest})
		if !strings.Contains(filepath.Base(path), test.want) || (err != nil) != (test.want == "") {
			t.Errorf("%+v: got %s and %v", test, path, err)
		}
	}
}
