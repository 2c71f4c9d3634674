package syntax

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestImportPathsAgreesWithParse(t *testing.T) {
	pieces := []string{
		`import "a";`, `import {A as B} from 'b';`, `import * as C from "c";`, "import", `"d"`, "hex", "// import 'e';", "/*", "*/", "*",
		"\n", "\r", " ", ";", `"`, `\`, "1", "e", ".", "\xff", "contract C {", "}", `string constant s = "import 'f';";`,
	}
	random, clean := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		file, quick := parse(text.String()), ImportPaths(text.String())
		var parsed []string
		for _, directive := range file.Imports {
			parsed = append(parsed, directive.Path)
		}
		if file.Errors == nil && parsed != nil {
			clean++
		}
		// In damaged text it may find more, which are only read in vain.
		missed := slices.ContainsFunc(parsed, func(path string) bool { return !slices.Contains(quick, path) })
		if missed || file.Errors == nil && !slices.Equal(parsed, quick) {
			t.Fatalf("%q: Parse finds %q, ImportPaths %q", text.String(), parsed, quick)
		}
	}
	if clean < 100 {
		t.Errorf("only %d texts were valid and had imports", clean)
	}
}
