//go:build integration

package label

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/labels"
	"github.com/assay-scan/assay/internal/rules"
)

func dataFolder(tb testing.TB, name string) string {
	tb.Helper()
	data := os.Getenv("ASSAY_DATA")
	if _, err := os.Stat(filepath.Join(data, name)); err != nil || data == "" {
		tb.Skip("ASSAY_DATA does not name the unpacked sets")
	}
	return filepath.Join(data, name)
}

// TestLabelsBesideTheSixToolVote prints, with -v, the figures for the rows of cgt on which both have a verdict.
func TestLabelsBesideTheSixToolVote(t *testing.T) {
	folder := dataFolder(t, "cgt")
	set, err := labels.Read(folder, "")
	if err != nil {
		t.Fatal(err)
	}
	sixTools := map[string]Verdicts{}
	for _, row := range rowsOf(t, filepath.Join(folder, "peers.csv")) {
		if name, rank := filepath.Base(row[0]), rules.DASP(row[1]); row[3] == "power-vote" && rank > 0 {
			votes := sixTools[name]
			votes[rank-1] = verdictOf(row[4] == "1")
			sixTools[name] = votes
		}
	}
	labeller, err := New(Settings{})
	if err != nil {
		t.Fatal(err)
	}
	trial, err := labeller.Try(t.Context(), []*labels.Set{set}, runtime.GOMAXPROCS(0), func() {})
	if err != nil {
		t.Fatal(err)
	}

	const ours, voted, validated = 0, 1, 2
	var cases [3][]trialCase
	for index, c := range trial.sets[0] {
		vote := Result{Labels: sixTools[filepath.Base(set.Rows[index].File)]}
		for category := range categoryCount {
			if vote.Labels[category] == Unknown || c.Labels[category] == Unknown {
				c.truth[category] = Unknown
			}
		}
		cases[ours], cases[voted] = append(cases[ours], c), append(cases[voted], trialCase{c.truth, vote})
		contract, err := load(t.Context(), set.Rows[index].File)
		if err != nil {
			t.Fatal(err)
		}
		var checks validation
		checks.correct(&vote, labeller.judge(newSubject(contract), checks.rules()))
		cases[validated] = append(cases[validated], trialCase{c.truth, vote})
	}

	var table strings.Builder
	line := func(name string, counts [3]Counts) {
		fmt.Fprintf(&table, "\n%-24s %4d %4d", name, counts[0].TP+counts[0].FN, counts[0].FP+counts[0].TN)
		for _, c := range counts {
			fmt.Fprintf(&table, "   %.2f %.2f", precisionOf(c), recallOf(c))
		}
	}
	var totals [3]Counts
	for category := range categoryCount {
		var counts [3]Counts
		for judge, total := range totals {
			c := count(cases[judge], category, func(c *trialCase) Verdicts { return c.Labels })
			counts[judge], totals[judge] = c, Counts{total.TP + c.TP, total.FP + c.FP, total.FN + c.FN, total.TN + c.TN}
		}
		line(category.String(), counts)
	}
	line("all", totals)
	t.Log("positives, negatives, then precision and recall of assay's rules, the six-tool vote, and that vote validated", table.String())

	if precisionOf(totals[ours]) <= precisionOf(totals[voted]) {
		t.Error("the rules' labels are no more precise than the vote")
	}
	if precisionOf(totals[validated]) <= precisionOf(totals[voted]) || recallOf(totals[validated]) < 0.9*recallOf(totals[voted]) {
		t.Error("validation should raise the vote's precision, and keep nine in ten of its true positives")
	}
}

func precisionOf(c Counts) float64 { return float64(c.TP) / float64(c.TP+c.FP) }

func recallOf(c Counts) float64 { return float64(c.TP) / float64(c.TP+c.FN) }

// BenchmarkLabel labels deployed contracts by the rules, one for each iteration.
func BenchmarkLabel(b *testing.B) {
	files, _ := filepath.Glob(filepath.Join(dataFolder(b, "deployed"), "*", "*.sol"))
	labeller, err := New(Settings{})
	if err != nil || len(files) == 0 {
		b.Fatal("no labeller or no files:", err)
	}
	unknown := 0
	for index := 0; b.Loop(); index++ {
		contract, err := load(b.Context(), files[index%len(files)])
		if err != nil {
			b.Fatal(err)
		}
		if result, _ := labeller.Label(b.Context(), contract); result.Ballots[0].Failure != "" {
			unknown++
		}
	}
	b.ReportMetric(float64(unknown)/float64(b.N), "partial/op")
}
