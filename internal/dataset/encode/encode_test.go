package encode

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/dataset/row"
)

var columns = []row.Column{
	{Name: "contractID", Type: row.Int}, {Name: "LicenseType", Type: row.Category}, {Name: "Runs", Type: row.Int},
	{Name: "ratio", Type: row.Float}, {Name: "gas", Type: row.Int}, {Name: "ratio", Type: row.Float},
}

func table(t *testing.T, lines ...string) row.Table {
	t.Helper()
	rows := make([]row.Row, len(lines))
	for index, line := range lines {
		for place, cell := range strings.Split(line, ",") {
			value, err := columns[place].Type.Parse(cell)
			must(t, err)
			rows[index] = append(rows[index], value)
		}
	}
	return row.Table{Columns: columns, Rows: row.Of(rows...)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, e *Encoding, in row.Table, options Options, want string) {
	t.Helper()
	encoded, err := e.Apply("pre", in, options)
	must(t, err)
	var got strings.Builder
	fmt.Fprint(&got, encoded.Columns)
	for values, err := range encoded.Rows {
		must(t, err)
		fmt.Fprint(&got, values)
	}
	if want = "[{contractID int} {LicenseType int} {ratio float}]" + want; got.String() != want {
		t.Errorf("got  %s\nwant %s", &got, want)
	}
}

func fitted(t *testing.T) (*Encoding, row.Table) {
	t.Helper()
	e, first := New(), table(t, "1,MIT,200,0.5,,1", "2,GPL,200,,,2", "3,,200,0.5,,3")
	must(t, e.Fit("pre", first))
	return e, first
}

func TestCleansAndNumbers(t *testing.T) {
	e, first := fitted(t)
	expect(t, e, first, Options{}, "[1 1 0.5][2 0 ][3  0.5]")
	expect(t, e, first, Options{Fill: true}, "[1 1 0.5][2 0 0][3 -1 0.5]")
	if got := e.Tables["pre"].Dropped; !maps.Equal(got, map[string]string{"Runs": "always 200", "gas": "always missing"}) {
		t.Errorf("dropped %v", got)
	}
}

func TestASavedEncodingKeepsItsColumnsAndCodes(t *testing.T) {
	e, _ := fitted(t)
	var saved bytes.Buffer
	must(t, e.Write(&saved))
	e, err := Read(strings.NewReader("\ufeff" + strings.ReplaceAll(saved.String(), "\n", "\r\n")))
	must(t, err)
	second := table(t, "1,Apache,1,2,7,0", "2,MIT,2,2,8,0")
	expect(t, e, second, Options{}, "[1  2][2 1 2]")
	must(t, e.Fit("pre", second))
	expect(t, e, second, Options{}, "[1 2 2][2 1 2]")

	second.Columns = columns[:2]
	if _, err := e.Apply("pre", second, Options{}); err == nil || !strings.Contains(err.Error(), `"ratio"`) {
		t.Errorf("without a column: %v", err)
	}
}

func TestOneRowMakesNoColumnConstant(t *testing.T) {
	e := New()
	if must(t, e.Fit("pre", table(t, "1,MIT,200,0.5,,1"))); len(e.Tables["pre"].Dropped) > 0 {
		t.Errorf("dropped %v", e.Tables["pre"].Dropped)
	}
}

func TestAFailedStreamTeachesNothing(t *testing.T) {
	e, broken := New(), errors.New("broken")
	if err := e.Fit("pre", row.Table{Columns: columns, Rows: func(yield func(row.Row, error) bool) { yield(nil, broken) }}); !errors.Is(err, broken) || len(e.Tables) > 0 {
		t.Errorf("got %v and %v", err, e.Tables)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		``:                                 "not an encoding",
		`{"LicenseType":{"MIT":0}}`:        "format_version",
		`{"format_version":2,"tables":[]}`: "upgrade assay",
		`{"format_version":1,"tables":{"pre":null}}`:                                    "columns",
		`{"format_version":1,"tables":{"pre":{"columns":["a"],"codes":{"a":{"x":1}}}}}`: "count from 0",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
