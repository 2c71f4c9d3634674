package assay

import (
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/input"
)

func TestAPanicCostsOnlyItsOwnResult(t *testing.T) {
	scanner, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	faulty := input.Unit{Entries: []input.Entry{{Name: "A.sol"}}, Document: func() (string, error) { panic("oops") }}
	plan := &Plan{scanner: scanner, work: &input.Plan{Units: []input.Unit{faulty}, Entries: 1}}
	if results := plan.scanUnit(t.Context(), faulty); len(results) != 1 || results[0].Status != Failed || !strings.Contains(results[0].Diagnostics[0].Message, "oops") {
		t.Errorf("got %+v", results)
	}
}
