//go:build integration

package assay

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

// scores holds figures by run, label and measure. A run is a set, followed by any flags for the scorer.
type scores[Figure any] map[string]map[string]map[string]Figure

// TestScoresStayAboveTheirFloors scans the labelled sets, where they are at hand, and compares with testdata/floors.toml.
func TestScoresStayAboveTheirFloors(t *testing.T) {
	const scorer, unpack = "../shared/score", "../shared/data/unpack"
	if _, err := os.Stat(unpack); err != nil {
		t.Skip("the labelled sets are not here:", err)
	}
	var floors scores[float64]
	text, err := os.ReadFile("testdata/floors.toml")
	if err := errors.Join(err, toml.Unmarshal(text, &floors)); err != nil {
		t.Fatal(err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	data, binary := filepath.Join(cache, "assay-data"), filepath.Join(t.TempDir(), "assay")
	outputOf(t, unpack, data)
	outputOf(t, "go", "build", "-o", binary, "./cmd/assay")

	labelled, err := filepath.Glob(filepath.Join(data, "*", "labels.csv"))
	if err != nil {
		t.Fatal(err)
	}
	withoutTarget := []string{"cgt", "soliaudit"}
	for _, labels := range labelled {
		if set := filepath.Base(filepath.Dir(labels)); floors[set] == nil && !slices.Contains(withoutTarget, set) {
			t.Errorf("%s has no floor", set)
		}
	}
	for run, labels := range floors {
		t.Run(run, func(t *testing.T) {
			var measured scores[any]
			words := strings.Fields(run)
			if err := json.Unmarshal(outputOf(t, scorer, slices.Concat([]string{data}, words, []string{"--json", "--assay", binary})...), &measured); err != nil {
				t.Fatal(err)
			}
			for label, measures := range labels {
				for measure, floor := range measures {
					if figure, given := measured[words[0]][label][measure].(float64); !given {
						t.Errorf("the scorer gives no %s for %s", measure, label)
					} else if figure < floor {
						t.Errorf("%s: %s is %.3f, under its floor of %.3f", label, measure, figure, floor)
					}
				}
			}
		})
	}
}

func outputOf(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var messages strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &messages)
	}
	return output
}
