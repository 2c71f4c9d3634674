//go:build integration

package features

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/solidity/project"
)

var perSet = flag.Int("files", 15, "how many files of each set to compare with solidity-code-metrics")

func folder(t *testing.T, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Fatalf("%s is not set: set ASSAY_TOOLS and source .ci/tools/solc.sh and metrics.sh", variable)
	}
	return os.Getenv(variable)
}

// spread returns some of the files that match, evenly spaced.
func spread(t *testing.T, pattern string, count int) (files []string) {
	t.Helper()
	all, err := filepath.Glob(pattern)
	if err != nil || len(all) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	count = min(count, len(all))
	for index := range count {
		files = append(files, all[index*len(all)/count])
	}
	return files
}

func TestSourceMetricsAgreeWithSolidityCodeMetrics(t *testing.T) {
	folder(t, "ASSAY_METRICS_TOOLS")
	files := []string{"testdata/Modern.sol", "testdata/Old.sol"}
	for _, set := range []string{"deployed", "soliaudit"} {
		files = append(files, spread(t, filepath.Join(folder(t, "ASSAY_DATA"), set, "src/*.sol"), *perSet)...)
	}
	node := exec.CommandContext(t.Context(), "node", "testdata/peer.cjs")
	node.Stdin = strings.NewReader(strings.Join(files, "\n"))
	var complaints bytes.Buffer
	node.Stderr = &complaints
	printed, err := node.Output()
	if err != nil {
		t.Fatal(err, complaints.String())
	}
	compared, asPublished := 0, map[string]int{}
	for decoder := json.NewDecoder(bytes.NewReader(printed)); decoder.More(); compared++ {
		var peer struct {
			File              string
			Published, Mended map[string]any
		}
		if err := decoder.Decode(&peer); err != nil {
			t.Fatal(err)
		}
		text, err := project.ReadFile(peer.File)
		if err != nil {
			t.Fatal(err)
		}
		spell := func(value any) string {
			return strings.NewReplacer("true", "1", "false", "0").Replace(fmt.Sprint(value))
		}
		for name, ours := range extract(t, &record.Contract{Sources: map[string]string{"a.sol": text}}, Pre, groupSource) {
			if want := spell(peer.Mended[name]); ours != want {
				t.Errorf("%s: %s is %s, want %s (unmended, %v)", peer.File, name, ours, want, peer.Published[name])
			}
			asPublished[name] += oneIf(ours == spell(peer.Published[name]))
		}
	}
	if compared < len(files)*9/10 {
		t.Errorf("the package read only %d of %d files: %s", compared, len(files), complaints.String())
	}
	if asPublished["Comment Lines"] < compared*4/5 { // its mended value is counted afresh, and its faults are rare
		t.Errorf("Comment Lines is the package's own in only %d of %d files", asPublished["Comment Lines"], compared)
	}
	t.Logf("%d files; those that agree with nothing mended: %v", compared, asPublished)
}
