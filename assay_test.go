package assay

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/testfiles"
)

func scan(t *testing.T, options Options, inputs ...Input) []Result {
	t.Helper()
	scanner, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	results, err := scanner.Scan(t.Context(), inputs...)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestOrderDoesNotDependOnWorkers(t *testing.T) {
	const count = 400
	files := map[string]string{}
	for index := range count {
		text := fmt.Sprintf("contract C%d {}", index)
		if index%5 == 0 { // programs whose files lie far apart
			text = fmt.Sprintf(`import "./%03d.sol";`, count-1-index) + text
		}
		files[fmt.Sprintf("%03d.sol", index)] = text
	}
	testfiles.Enter(t, files)
	results := scan(t, Options{Workers: 1}, Path("."))
	for index, result := range results {
		if want := fmt.Sprintf("%03d.sol", index); result.File != want || result.Status != OK {
			t.Fatalf("result %d is %+v, want %s", index, result, want)
		}
	}
	if len(results) != count || !reflect.DeepEqual(results, scan(t, Options{Workers: 8}, Path("."))) {
		t.Error("eight workers give other results than one")
	}
}

func TestScanStopsWithItsContext(t *testing.T) {
	scanner, _ := New(Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := scanner.Scan(ctx, Content("A.sol", []byte("contract A {}"))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestUntrustedTextNeverReachesTheDisk(t *testing.T) {
	const heir = `import "./Base.sol"; contract Heir is Base {}`
	testfiles.Enter(t, map[string]string{
		"Base.sol":   "contract Base {}",
		"input.json": fmt.Sprintf(`{"sources": {"Heir.sol": {"content": %q}}}`, heir),
	})
	results := scan(t, Options{}, Stream("trusted", strings.NewReader(heir)), Content("Heir.sol", []byte(heir)), Path("input.json"))
	for index, want := range []Status{OK, Partial, Partial} {
		if results[index].Status != want {
			t.Errorf("got %+v, want %s", results[index], want)
		}
	}
}

func TestConfine(t *testing.T) {
	for name, want := range map[string]string{
		"src/A.sol": "src/A.sol", "../../etc/A.sol": "etc/A.sol", "/etc/A.sol": "etc/A.sol", `C:\..\..\A.sol`: "A.sol", "..": "Contract.sol",
	} {
		if got := confine(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestSelectRules(t *testing.T) {
	all := []*Rule{
		{ID: "open-kill", Kind: Vulnerability, Category: "access_control"},
		{ID: "origin", Kind: Vulnerability, Category: "access_control"},
		{ID: "tax", Kind: Intent, Category: "fee"},
	}
	for _, test := range []struct{ wanted, unwanted, want string }{
		{"", "", "open-kill origin tax"},
		{"tax Open_Kill", "", "open-kill tax"},
		{"access-control", "origin", "open-kill"},
		{"", "vulnerability", "tax"},
		{"fee", "intent", "every rule is excluded"},
		{"", "orign", `called "orign"`},
	} {
		selected, err := selectRules(all, strings.Fields(test.wanted), strings.Fields(test.unwanted))
		var ids []string
		for _, rule := range selected {
			ids = append(ids, rule.ID)
		}
		if strings.Join(ids, " ") != test.want && (err == nil || !strings.Contains(err.Error(), test.want)) {
			t.Errorf("%+v: got %v, %v", test, ids, err)
		}
	}
}
