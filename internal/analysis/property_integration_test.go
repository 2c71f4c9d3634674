//go:build integration

package analysis_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var rewriteSample = flag.Int("rewrite-sample", 150, "how many deployed contracts to rewrite")

func TestHowDeployedCodeIsWrittenChangesNoVerdict(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("ASSAY_DATA"), "deployed", "src", "*.sol"))
	if len(paths) == 0 {
		t.Skip("ASSAY_DATA has no deployed contracts")
	}
	changed := 0
	for index := range *rewriteSample {
		path := paths[index*len(paths) / *rewriteSample]
		changed += checkRewrites(t, filepath.Base(path), readText(t, path), 1)
	}
	if t.Logf("%d rewrites", changed); changed < 2**rewriteSample {
		t.Errorf("only %d rewrites changed anything", changed)
	}
}
