package metrics

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

var unknown = float32(math.NaN())

func sample() Report {
	return Evaluate([]string{"a", "b|c", "only"},
		[][]float32{{1, 0, 1}, {1, 1, unknown}, {0, 0, unknown}, {0, unknown, 1}, {unknown, unknown, unknown}},
		[][]float32{{0.9, 0.5, 0.8}, {0.3, 0.5, 0.9}, {0.1, 0.2, 0.9}, {0.4, 0.9, 0.1}, {1, 1, 1}})
}

func TestFiguresAgreeWithThoseWorkedOutOnPaper(t *testing.T) {
	const want = `| label | positives | negatives | accuracy | precision | recall | F1 | PR-AUC |
| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
| a | 2 | 2 | 0.750 | 1.000 | 0.500 | 0.667 | 0.833 |
| b\|c | 1 | 2 | 0.667 | 0.500 | 1.000 | 0.667 | 0.500 |
| only | 2 | 0 | 0.500 | - | 0.500 | - | - |
| micro | 5 | 4 | 0.667 | 0.750 | 0.600 | 0.667 | 0.794 |
| macro | 5 | 4 | 0.639 | 0.750 | 0.667 | 0.667 | 0.667 |

Subset accuracy 0.250, Hamming score 0.542, n = 4.
`
	if got := sample().Markdown(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestJSONHasNullForWhatCannotBeTold(t *testing.T) {
	for _, report := range []Report{sample(), Evaluate(nil, nil, nil)} {
		encoded, err := json.Marshal(report)
		if err != nil || !strings.Contains(string(encoded), `"f1":null`) {
			t.Fatalf("%v: %s", err, encoded)
		}
		var back Report
		if err := json.Unmarshal(encoded, &back); err != nil || back.Markdown() != report.Markdown() {
			t.Errorf("%v: it came back as\n%s", err, back.Markdown())
		}
	}
}

func TestOrderOfRowsDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	truth, scores := make([][]float32, 200), make([][]float32, 200)
	for row := range truth {
		truth[row], scores[row] = []float32{float32(random.IntN(2))}, []float32{float32(random.IntN(5)) / 4}
	}
	want := Evaluate([]string{"x"}, truth, scores).Labels[0]
	for range 10 {
		random.Shuffle(len(truth), func(i, j int) { truth[i], truth[j], scores[i], scores[j] = truth[j], truth[i], scores[j], scores[i] })
		if got := Evaluate([]string{"x"}, truth, scores).Labels[0]; got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestALabelThatIsRightlySilentLowersNoMean(t *testing.T) {
	truth := [][]float32{{1, 0}, {0, 0}}
	for alarm, want := range map[float32]float64{0: 1, 1: 0.5} {
		if got := Evaluate([]string{"a", "never"}, truth, [][]float32{{1, 0}, {0, alarm}}).Macro.F1; got != want {
			t.Errorf("with a score of %v, macro F1 is %v", alarm, got)
		}
	}
}
