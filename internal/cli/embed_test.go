package cli

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/nn/bert"
	"github.com/assay-scan/assay/internal/nn/nntest"
	"github.com/assay-scan/assay/internal/testfiles"
)

func TestEmbed(t *testing.T) {
	const hostile = "function say() public { emit Said(unicode\"\u202e\u009b🚀\"); }"
	folder := nntest.Folder(t, bert.DistilBERT)
	testfiles.Enter(t, map[string]string{"A.sol": "contract A {\n  " + hostile + "\n}", "broken.sol": "contract B { function b( }"})
	embed := func(stdin string, args ...string) (status int, stdout, stderr string) {
		var out, errs strings.Builder
		status = Run(t.Context(), append([]string{"embed", "--model", folder}, args...), strings.NewReader(stdin), &out, &errs)
		return status, out.String(), errs.String()
	}

	status, line, stderr := embed("", "A.sol", "--format", "jsonl")
	var f assay.Function
	if err := json.Unmarshal([]byte(line), &f); err != nil || status != 0 || stderr != "" {
		t.Fatal(err, status, stderr)
	}
	place := `{"file":"A.sol","line":2,"column":3,"end_line":2,"contract":"A","function":"say","kind":"function","text":`
	if !strings.HasPrefix(line, place) || f.Text != hostile || len(f.Vector) != 32 || strings.ContainsAny(line, "\u202e\u009b") {
		t.Errorf("got %s", line)
	}

	seen := []string{line}
	for _, flag := range []string{"--pool=CLS", "--pool=max", "--precision=fp32"} {
		status, other, _ := embed("", "A.sol", flag)
		if status != 0 || slices.Contains(seen, other) {
			t.Errorf("%s gave status %d, or changed nothing", flag, status)
		}
		seen = append(seen, other)
	}

	status, _, _ = embed("", ".", "--exclude", "broken.sol", "--output", "out.jsonl")
	if saved, _ := os.ReadFile("out.jsonl"); status != 0 || string(saved) != line {
		t.Errorf("status %d, and the file has %s", status, saved)
	}
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"-", 0, `"file":"\u003cstdin\u003e"`, ""},
		{".", 2, line, "broken.sol:1:"},
		{". --allow-partial", 0, line, "some functions may be missing"},
		{"missing.sol A.sol --allow-partial", 2, line, "missing.sol: "},
		{"0x" + strings.Repeat("12", 20), 2, "", "not an address"},
	} {
		status, stdout, stderr := embed("contract S { event E(); }", strings.Fields(c.args)...)
		if status != c.status || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%s: status %d, %q, %q", c.args, status, stdout, stderr)
		}
	}
}

func TestOnlyLargeDownloadsAreNamed(t *testing.T) {
	var screen strings.Builder
	bars := downloadBars{screen: &screen}
	bars.show("config.json", 500, 500)
	bars.show("model.safetensors", 30e6, 90e6)
	bars.show("model.safetensors", 90e6, 90e6)
	bars.stop()
	if screen.String() != "Downloading model.safetensors (60 MB to go)\n" || bars.bar.done != bars.bar.total {
		t.Errorf("got %q, and a bar at %d of %d", screen.String(), bars.bar.done, bars.bar.total)
	}
}
