//go:build integration

package features

import (
	"encoding/csv"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/dataset/record"
)

func published(t *testing.T, name string) [][]string {
	t.Helper()
	file, err := os.Open("../../../../shared/dataset/" + name)
	if os.IsNotExist(err) {
		t.Skip("the description of DIVE is not beside the repository")
	} else if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func TestColumnsAreThoseOfDIVE(t *testing.T) {
	ours, theirs := selected(t).Features(), published(t, "features.csv")
	if len(ours) != len(theirs) {
		t.Fatalf("%d features, want %d", len(ours), len(theirs))
	}
	for index, f := range ours {
		got := strings.Join([]string{f.Name, string(f.Stage), strconv.Itoa(f.Position), strings.ReplaceAll(f.Group, "-", " "), f.Type.String()}, "|")
		if want := strings.NewReplacer("big int", "float", "ABI", "abi").Replace(strings.Join(theirs[index][:5], "|")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEachOpcodeCountsInItsColumns(t *testing.T) {
	for _, opcode := range published(t, "opcode-categories.csv") {
		contract := &record.Contract{CreationCode: code(t, opcode[0]), RuntimeCode: code(t, opcode[0])}
		for _, stage := range []Stage{Pre, Post} {
			for name, got := range extract(t, contract, stage, groupOpcodeCategory, groupOpcodeFrequency) {
				if want := oneIf(name == opcode[1]+"_Distribution" || name == opcode[3]+" count"); got != strconv.Itoa(want) {
					t.Errorf("for %s, %s of %s is %s, want %d", opcode[1], name, stage, got, want)
				}
			}
		}
	}
}
