//go:build integration

package assay

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/testfiles"
)

func webTool(t *testing.T, name string) string {
	t.Helper()
	tools := os.Getenv("ASSAY_WEB_TOOLS")
	if tools == "" {
		t.Fatal(name, "is not installed: set ASSAY_TOOLS and source .ci/tools/web.sh")
	}
	return filepath.Join(tools, "bin", name)
}

// enterRepository moves to a project with one unsafe file, and returns the root of this one.
func enterRepository(t *testing.T) string {
	t.Helper()
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	testfiles.Enter(t, map[string]string{"my src/Box.sol": box("", ""), "Safe.sol": "contract Safe {}"})
	return root
}

func TestTheActionsStep(t *testing.T) {
	root := enterRepository(t)
	for _, test := range []struct {
		paths, failOn, args string
		status              int
		summary             string
	}{
		{"Safe.sol\r\nmy src\n", "", "", 1, "serious flaws"},
		{".", "never", "--exclude Safe.sol\n--jobs 1", 0, "serious flaws"},
		{"Safe.sol", "", "", 0, "Nothing serious found"},
		{"$(echo Safe.sol)", "", "", 2, "could not be scanned"},
	} {
		temp := t.TempDir()
		step := exec.Command("bash", root+"/.ci/action.sh")
		step.Env = append(os.Environ(), "GITHUB_ACTION_PATH="+root, "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+temp+"/output", "GITHUB_STEP_SUMMARY="+temp+"/summary",
			"INPUT_PATHS="+test.paths, "INPUT_FAIL_ON="+test.failOn, "INPUT_ARGS="+test.args)
		log, _ := step.CombinedOutput()
		summary, _ := os.ReadFile(temp + "/summary")
		output, _ := os.ReadFile(temp + "/output")
		sarif, _ := os.ReadFile(strings.TrimSpace(strings.TrimPrefix(string(output), "sarif=")))
		if step.ProcessState.ExitCode() != test.status || !strings.Contains(string(summary), test.summary) || !strings.Contains(string(sarif), `"version": "2.1.0"`) {
			t.Errorf("%+v: %v\n%s\n%s", test, step.ProcessState, log, summary)
		}
	}
}
