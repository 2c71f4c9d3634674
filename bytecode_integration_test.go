//go:build integration

package assay

import (
	"cmp"
	"encoding/csv"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay-scan/assay/internal/evm/evmtest"
)

var everyToken = flag.Int("every-token", 10, "compile one in so many of the labelled tokens; 1 is all of them")

var (
	scoredIntents = []string{"mint", "blacklist", "disable_trading", "fee", "max_tx", "seize"}
	// Explorers publish projects joined into one file, with every pragma, import and licence left in.
	leftOver = regexp.MustCompile(`pragma\s+solidity[^;]*;|(?m)^\s*import\b[^;]*;|SPDX-License`)
	pragma   = regexp.MustCompile(`pragma[^;]*;`)
	series   = regexp.MustCompile(`pragma\s+solidity[^;\d]*(0\.\d)`)
)

type labelledToken struct {
	contract string
	holds    map[string]bool
	code     []byte // in hexadecimal; nil if it does not compile
}

func must[T any](t testing.TB) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// compiledTokens returns a sample of the labelled tokens by name. What solc makes of them is kept beside the tools.
func compiledTokens(t testing.TB, optimise bool) map[string]*labelledToken {
	data := filepath.Join(os.Getenv("ASSAY_DATA"), "tokens")
	labels, err := os.ReadFile(filepath.Join(data, "labels.csv"))
	if err != nil {
		t.Skip("the labelled tokens are not in ASSAY_DATA")
	}
	all, tokens := map[string]*labelledToken{}, map[string]*labelledToken{}
	for _, row := range must[[][]string](t)(csv.NewReader(strings.NewReader(string(labels))).ReadAll())[1:] {
		name := strings.TrimSuffix(filepath.Base(row[0]), ".sol")
		all[name] = cmp.Or(all[name], &labelledToken{contract: row[4], holds: map[string]bool{}})
		all[name].holds[row[1]] = row[2] == "1"
	}
	cache := filepath.Join(os.Getenv("ASSAY_COMPILERS"), map[bool]string{false: "tokens-plain", true: "tokens-optimised"}[optimise])
	jobs, outputs := map[string][]evmtest.Job{}, map[string][]string{}
	for i, name := range slices.Sorted(maps.Keys(all)) {
		if i%*everyToken != 0 {
			continue
		}
		tokens[name] = all[name]
		if all[name].code, err = os.ReadFile(filepath.Join(cache, name+".hex")); err != nil {
			version, source := standalone(string(must[[]byte](t)(os.ReadFile(filepath.Join(data, "src", name+".sol")))))
			jobs[version] = append(jobs[version], evmtest.Job{Source: source, Contract: all[name].contract, Optimise: optimise})
			outputs[version] = append(outputs[version], name)
		}
	}
	for version, batch := range jobs {
		for i, output := range evmtest.Solc(t, version, batch) {
			name := outputs[version][i]
			if tokens[name].code = []byte(output.Runtime); output.Runtime == "" {
				t.Logf("%s does not compile with solc %s: %.100s", name, version, output.Error)
			}
			if err := cmp.Or(os.MkdirAll(cache, 0o750), os.WriteFile(filepath.Join(cache, name+".hex"), tokens[name].code, 0o600)); err != nil {
				t.Fatal(err)
			}
		}
	}
	sampled := len(tokens)
	if maps.DeleteFunc(tokens, func(_ string, token *labelledToken) bool { return len(token.code) == 0 }); 10*len(tokens) < 9*sampled {
		t.Fatalf("only %d of %d tokens compile", len(tokens), sampled)
	}
	return tokens
}

// standalone returns the compiler for a published source, and the source as that compiler takes it.
func standalone(source string) (version, cleaned string) {
	version = "0.4"
	for _, match := range series.FindAllStringSubmatch(source, -1) {
		version = max(version, match[1])
	}
	seen := map[string]bool{}
	return strings.Replace(version, "0.8", "0.8.17", 1), pragma.ReplaceAllStringFunc(leftOver.ReplaceAllString(source, ""), func(line string) string {
		if seen[line] {
			return ""
		}
		seen[line] = true
		return line
	})
}

func TestIntentsAreFoundInCompiledTokens(t *testing.T) {
	const leastF1 = 0.89
	scanner := defaultScanner(t)
	for _, optimise := range []bool{false, true} {
		var right, wrong float64
		tokens := compiledTokens(t, optimise)
		for name, token := range tokens {
			result := scanContent(t, scanner, name+".hex", token.code)
			if result.Status != OK {
				t.Errorf("%s is %s: %v", name, result.Status, result.Diagnostics)
			}
			for _, intent := range scoredIntents {
				found := slices.ContainsFunc(result.Findings, func(f Finding) bool { return f.Category == intent })
				if holds, labelled := token.holds[intent]; labelled && found != holds {
					wrong++
				} else if holds {
					right++
				}
			}
		}
		f1 := 2 * right / (2*right + wrong)
		if t.Logf("optimised %t: F1 %.3f on %d tokens", optimise, f1, len(tokens)); !(f1 >= leastF1) {
			t.Errorf("F1 is below %v", leastF1)
		}
	}
}

// BenchmarkLargeBytecode lifts and judges the compiled tokens that are within 4 KiB of 24 KiB.
func BenchmarkLargeBytecode(b *testing.B) {
	scanner := defaultScanner(b)
	var large [][]byte
	for _, optimise := range []bool{false, true} {
		for _, token := range compiledTokens(b, optimise) {
			if size := len(token.code) / 2; 20<<10 <= size && size <= 28<<10 {
				large = append(large, token.code)
			}
		}
	}
	var times []time.Duration
	for b.Loop() {
		for _, code := range large {
			start := time.Now()
			scanContent(b, scanner, "large.hex", code)
			times = append(times, time.Since(start))
		}
	}
	slices.Sort(times)
	b.ReportMetric(float64(len(large)), "contracts")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
}
