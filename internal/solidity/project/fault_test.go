package project

import (
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

func TestAFaultInTheParserCostsOneFile(t *testing.T) {
	defer func() { parse = syntax.Parse }()
	parse = func(src *source.File) *syntax.File {
		if src.Path == "b.sol" {
			panic("broken")
		}
		return syntax.Parse(src)
	}
	files, errs := InMemory(map[string]string{"a.sol": `import "b.sol"; import "c.sol";`, "b.sol": "", "c.sol": ""}, nil).Parse(3)
	if errs[0] != nil || errs[2] != nil || errs[1] == nil || !strings.Contains(errs[1].Error(), "bug in assay: broken") {
		t.Fatalf("the errors are %v", errs)
	}
	if imports := files[0].Imports; imports[0] != nil || imports[1] != files[2] {
		t.Errorf("the imports are %v", imports)
	}
}
