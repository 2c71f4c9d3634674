//go:build integration

package label

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/dataset/record"
)

// published returns the path of one of the files that describe DIVE.
func published(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("../../../../shared/dataset", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("the published material is not here:", err)
	}
	return path
}

func rowsOf(t *testing.T, path string) [][]string {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func TestPublishedMeasuresGiveThePublishedRoles(t *testing.T) {
	file, err := os.Open(published(t, "voting-calibration.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	measures, err := ReadMeasures(file)
	if err != nil {
		t.Fatal(err)
	}
	roles := AssignRoles(measures)
	if roles.Measures = nil; !reflect.DeepEqual(roles, PublishedRoles()) {
		t.Errorf("got  %+v\nwant %+v", roles, PublishedRoles())
	}
}

func TestFindingsMapAsPublished(t *testing.T) {
	type finding struct {
		tool Tool
		id   string
	}
	want := map[finding]int{{Solhint, "no-unchecked-calls"}: 4} // newer than the table
	for _, row := range rowsOf(t, published(t, "tool-mapping.csv")) {
		if rank, _ := strconv.Atoi(row[3]); rank >= 1 && rank <= 8 && row[1] != "Accepts_Ether" { // which is no fault
			want[finding{Tool(row[0]), row[1]}] = rank
		}
	}
	got := map[finding]int{}
	for _, tool := range slices.DeleteFunc(Tools(), func(tool Tool) bool { return tool == Assay }) {
		for category, ids := range tool.analyser().ids {
			for _, id := range ids {
				got[finding{tool, id}] = category + 1
			}
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestRealReports(t *testing.T) {
	const wallet, visibility, assertion, nft = "353f4415992e2b4ee5c1a0d3e49e95c0", "c82625e3252bc8642cc2310358bc6050",
		"9b4a04859ba349db092a330bd3eba504", "984a0864d656cc2eb6127ae45e35f72b"
	for tool, votes := range map[Tool]map[string]string{
		Slither:   {wallet: "110000-0", visibility: "010000-0"},
		Solhint:   {wallet: "11-000-0", visibility: "01-000-0"},
		VeriSmart: {wallet: "-11-----", visibility: "-10-----"},
		Mythril:   {assertion: "00000000", wallet: "--------"},
		MAIAN:     {wallet: "-1--0---", visibility: "-1--0---", "visibility_not_set": "-1--0---"},
		Semgrep:   {wallet: "000--0--", nft: "100--0--", visibility: "000--0--"},
	} {
		settings := Settings{Reports: map[Tool]string{tool: published(t, "reports/"+strings.ToLower(string(tool)))}}
		for name, want := range votes {
			ballot := labelled(t, settings, &record.Contract{ID: name + ".sol"}).Ballots[0]
			if ballot.Votes.String() != want || strings.Contains(ballot.Failure, "report") {
				t.Errorf("%s on %s: got %+v, want %s", tool, name, ballot, want)
			}
		}
	}
}
