package assay_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/nn/nntest"
)

const (
	builtInFolder = "internal/model/builtin"
	ownedToken    = `pragma solidity ^0.8.0;
contract Coin {
    address owner = msg.sender;
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        return true;
    }
    function issue(address to, uint256 amount) external {
        require(msg.sender == owner);
        totalSupply += amount;
        balanceOf[to] += amount;
    }
}`
)

func scanText(t *testing.T, options assay.Options, text string) assay.Result {
	t.Helper()
	scanner, err := assay.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return nntest.Must(scanner.Scan(t.Context(), assay.Content("Coin.sol", []byte(text))))[0]
}

// editedModel copies the built-in model, with changes to its manifest.
func editedModel(t *testing.T, edit func(manifest map[string]any)) string {
	t.Helper()
	folder, manifest := t.TempDir(), map[string]any{}
	nntest.Must(0, os.CopyFS(folder, os.DirFS(builtInFolder)))
	path := filepath.Join(folder, "assay.json")
	nntest.Must(0, json.Unmarshal(nntest.Must(os.ReadFile(path)), &manifest))
	edit(manifest)
	nntest.Must(0, os.WriteFile(path, nntest.Must(json.Marshal(manifest)), 0o600))
	return folder
}

func TestTheBuiltInModelScoresAndPointsAtTheFunction(t *testing.T) {
	result := scanText(t, assay.Options{}, ownedToken)
	if likely := slices.Collect(maps.Keys(result.Weighed)); len(result.Scores) != 19 || !slices.Equal(likely, []string{"mint"}) {
		t.Fatalf("the scores are %v", result.Scores)
	}
	if place := result.Weighed["mint"][0].Location; place.Function != "issue" || place.Line != 11 {
		t.Errorf("it points at %s, line %d", place.Function, place.Line)
	}
	if without := scanText(t, assay.Options{NoModel: true}, ownedToken); without.Scores != nil || !reflect.DeepEqual(without.Findings, result.Findings) {
		t.Errorf("without the model: %+v", without)
	}
	relaid := scanText(t, assay.Options{}, "// a comment\r\n"+strings.Join(strings.Fields(ownedToken), "\r\n\t"))
	if !maps.Equal(relaid.Scores, result.Scores) {
		t.Errorf("another layout scores %v", relaid.Scores)
	}
}

func TestTheBuiltInModelIsAtMost12MB(t *testing.T) {
	size := int64(0)
	for _, entry := range nntest.Must(os.ReadDir(builtInFolder)) {
		size += nntest.Must(entry.Info()).Size()
	}
	if size > 12e6 {
		t.Errorf("it has %d bytes", size)
	}
}

func TestCachedScoresAreTheSameAndFollowTheCode(t *testing.T) {
	options := assay.Options{CacheDir: t.TempDir()}
	entries := func() []string { return nntest.Must(fs.Glob(os.DirFS(options.CacheDir), "scores-*/*/*-[ad]")) }
	first := scanText(t, options, ownedToken)
	kept := entries()
	moved := scanText(t, options, "\n\n"+ownedToken)
	if len(kept) == 0 || !slices.Equal(entries(), kept) || !maps.Equal(moved.Scores, first.Scores) || moved.Weighed["mint"][0].Location.Line != 13 {
		t.Errorf("%v became %v, and the result is %+v", kept, entries(), moved)
	}
	for _, name := range kept {
		nntest.Must(0, os.WriteFile(filepath.Join(options.CacheDir, name), []byte("damaged"), 0o600))
	}
	if again := scanText(t, options, ownedToken); !maps.Equal(again.Scores, first.Scores) {
		t.Errorf("over a damaged cache: %v", again.Scores)
	}
	before, _, _ := strings.Cut(ownedToken, "function issue")
	if changed := scanText(t, options, before+"}"); changed.Scores["mint"] >= 0.5 {
		t.Errorf("changed code scores %v", changed.Scores)
	}
}

func TestSuspicionsComeOnlyWhereTheRulesWereRunAndAreSilent(t *testing.T) {
	sureOfAll := editedModel(t, func(manifest map[string]any) {
		for _, head := range manifest["heads"].([]any) {
			for _, label := range head.(map[string]any)["labels"].([]any) {
				label := label.(map[string]any)
				maps.Copy(label, map[string]any{"scale": 0, "shift": 5, "suspect": 0, "suspect_unread": 0})
				switch label["name"] {
				case "mint", "fee":
					label["suspect"] = 0.9
				case "seize":
					label["suspect_unread"] = 0.9
				}
			}
		}
	})
	suspected := func(text string, excluded ...string) (categories []string) {
		for _, f := range scanText(t, assay.Options{Model: sureOfAll, ExcludeRules: excluded}, text).Findings {
			if f.Source == assay.FromModel {
				categories = append(categories, f.Category)
			}
		}
		return categories
	}
	partial := strings.Replace(ownedToken, "contract Coin", "contract Coin is Missing", 1)
	got := [][]string{suspected(ownedToken), suspected(ownedToken, "fee"), suspected(partial)}
	if want := [][]string{{"fee"}, nil, {"fee", "seize"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAModelThatCannotBeUsedIsRefusedWithTheCause(t *testing.T) {
	head := func(manifest map[string]any) map[string]any { return manifest["heads"].([]any)[0].(map[string]any) }
	for want, edit := range map[string]func(map[string]any){
		"its format is version 2": func(m map[string]any) { m["format_version"], m["heads"] = 2, "in a new shape" },
		"unknown view":            func(m map[string]any) { m["read"] = "all" },
		"run from 1 to":           func(m map[string]any) { head(m)["units"] = 1 << 40 },
		"but the model needs":     func(m map[string]any) { head(m)["units"] = 7 },
		"head with no labels":     func(m map[string]any) { m["heads"] = []any{nil} },
	} {
		if _, err := assay.New(assay.Options{Model: editedModel(t, edit)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFileOfZerosIsNeitherCleanNorScored(t *testing.T) {
	if result := scanText(t, assay.Options{}, strings.Repeat("\x00", 4096)); result.Status != assay.Failed || result.Scores != nil {
		t.Errorf("got %+v", result)
	}
}
