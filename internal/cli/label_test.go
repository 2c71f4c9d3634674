package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay/internal/dataset/label"
)

func labelSettingsFor(args string) (label.Settings, error) {
	cmd := &cobra.Command{}
	flags := addLabelFlags(cmd)
	if err := cmd.ParseFlags(strings.Fields(args)); err != nil {
		return label.Settings{}, err
	}
	return flags.settings()
}

func inFolderOf(t *testing.T, files map[string]string) (folder string) {
	t.Helper()
	folder = t.TempDir()
	t.Chdir(folder)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestLabelFlags(t *testing.T) {
	folder := inFolderOf(t, map[string]string{"solhint": "", "semgrep": ""})
	t.Setenv("PATH", folder)
	for args, want := range map[string]label.Settings{
		"":                  {},
		"--tools installed": {Tools: []label.Tool{label.Solhint, label.Assay}},
		"--tools SLITHER --reports maian=a,b --voting Majority --no-validation": {
			Tools: []label.Tool{label.Slither}, Reports: map[label.Tool]string{label.MAIAN: filepath.Join(folder, "a,b")},
			Voting: label.Majority, SkipValidation: true,
		},
	} {
		if got, err := labelSettingsFor(args); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v and %v", args, got, err)
		}
	}
	for args, want := range map[string]string{
		"--tools oyente":                          `unknown tool "oyente"`,
		"--reports reports":                       "not TOOL=PATH",
		"--tool-timeout 0s":                       "cannot be 0s",
		"--roles none.json":                       "the roles in none.json",
		"--voting lottery":                        "use one of",
		"--reports slither=a --reports Slither=b": "named twice",
	} {
		if _, err := labelSettingsFor(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

func calibrate(t *testing.T, args string) (output string, err error) {
	t.Helper()
	var text bytes.Buffer
	cmd := newCalibrateCommand()
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	cmd.SetArgs(strings.Fields(args))
	cmd.SetOut(&text)
	cmd.SetErr(&text)
	err = cmd.ExecuteContext(t.Context())
	return strings.Join(strings.Fields(text.String()), " "), err
}

func TestCalibrateWritesRolesThatLabellingTakes(t *testing.T) {
	inFolderOf(t, map[string]string{
		"set/labels.csv":    "file,Access Control\nopen.sol,1\nsafe.sol,0\n",
		"set/open.sol":      "contract A { function end() public { selfdestruct(payable(msg.sender)); } }",
		"set/safe.sol":      "contract A {}",
		"solhint/open.json": "[]", "solhint/safe.json": `[{"ruleId":"state-visibility"}]`,
		"broken/open.json": "",
	})
	output, err := calibrate(t, "set --tools assay --reports solhint=solhint -o roles.json")
	const want = "Access Control Solhint 0.00 0.00 excluded Access Control assay 1.00 1.00 at-least-one Arithmetic - - - no known positive"
	if err != nil || !strings.Contains(output, want) {
		t.Fatalf("got %q and %v", output, err)
	}
	settings, err := labelSettingsFor("--tools assay --reports solhint=solhint --roles roles.json")
	if err == nil {
		_, err = label.New(settings)
	}
	if err != nil {
		t.Fatal(err)
	}

	for args, want := range map[string]string{
		"set --reports solhint=broken -o roles.json": "Solhint voted on no known label",
		"set -o set/labels.csv":                      "would overwrite an input",
		"set --measures counts.csv":                  "one or the other",
		"-o roles.json":                              "name a labelled folder",
	} {
		if _, err := calibrate(t, args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
	if roles, err := label.ReadRoles("roles.json"); err != nil || !reflect.DeepEqual(roles, settings.Roles) {
		t.Errorf("a run that failed changed the roles: %+v, %v", roles, err)
	}
}
