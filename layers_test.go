package assay_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

const module = "github.com/assay-scan/assay"

// layers lists the packages from the bottom up; each entry covers those below its path too.
// A package may import from its own layer and from earlier ones.
var layers = [][]string{
	{"internal/source", "internal/dataset/record", "internal/finding", "internal/keccak", "internal/parallel", "internal/slab", "internal/fault", "internal/atomicfile", "internal/testfiles"},
	{"internal/solidity/syntax", "internal/solidity/bundle", "internal/solidity/lexical"},
	{"internal/table", "internal/metrics", "internal/clone", "internal/labels"},
	{"internal/solidity/project"},
	{"internal/solidity/sema"},
	{"internal/ir"},
	{"internal/solidity/lower", "internal/facts"},
	{"internal/evm"},
	{"internal/nn"},
	{"internal/chain", "internal/input"},
	{"internal/rules"},
	{"internal/analysis", "internal/model", "internal/similar", "internal/suppress", "internal/baseline"},
	{"."},
	{"internal/report", "internal/dataset", "internal/batch"},
	{"internal/train"},
	{"internal/server", "internal/cli", "internal/ruledocs", "cmd", "bench"},
}

// apart lists imports that the layers would allow, but that would tie an area to one it must not know.
var apart = []struct{ importer, imported string }{
	{"internal/ir", "internal/solidity"},    // bytecode yields the same operations
	{"internal/facts", "internal/solidity"}, // and so the same facts
	{"internal/nn", "internal/solidity"},
	{"internal/cli", "internal/analysis"}, // every interface goes through the public API
	{"internal/server", "internal/analysis"},
}

func covers(area, pkg string) bool { return pkg == area || strings.HasPrefix(pkg, area+"/") }

func layerOf(pkg string) int {
	for index, layer := range layers {
		for _, area := range layer {
			if covers(area, pkg) {
				return index
			}
		}
	}
	return -1
}

func TestImportsRunUpwardsOnly(t *testing.T) {
	err := filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		pkg := path.Dir(filepath.ToSlash(file))
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer: add it to the list in layers_test.go", pkg)
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			if inner, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
				checkImport(t, file, pkg, path.Clean("./"+inner))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkImport(t *testing.T, file, pkg, imported string) {
	t.Helper()
	if layerOf(imported) > layerOf(pkg) {
		t.Errorf("%s imports %s, which lies above it", file, imported)
	}
	for _, rule := range apart {
		if covers(rule.importer, pkg) && covers(rule.imported, imported) {
			t.Errorf("%s imports %s, of which %s must know nothing", file, imported, rule.importer)
		}
	}
}
