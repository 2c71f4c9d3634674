package project

import (
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/testfiles"
)

func TestWalk(t *testing.T) {
	files := map[string]string{"p/foundry.toml": "", "linked/up": "-> ..", "linked/a": "-> b", "linked/c": "-> ../plain/lib"}
	for name := range strings.FieldsSeq(`p/src/A.sol p/src/A.t.sol p/src/lib/L.SOL p/src/notes.md p/test/T.t.sol p/test/H.sol
		p/script/S.sol p/out/A.sol/X.sol p/.git/G.sol p/lib/x/src/X.sol p/lib/x/test/XT.sol p/lib/x/foundry.toml p/lib/x/lib/y/Y.sol
		p/node_modules/n/N.sol p/node_modules/n/node_modules/m/M.sol plain/lib/L.sol plain/test/T.sol linked/b/B.sol`) {
		files[name] = ""
	}
	testfiles.Enter(t, files)
	for _, test := range []struct {
		dir    string
		wanted Role
		want   string
	}{
		{"p", 0, "p/src/A.sol p/src/lib/L.SOL"},
		{"./p/src/", 0, "p/src/A.sol p/src/lib/L.SOL"},
		{"p", Test | Script, "p/script/S.sol p/src/A.sol p/src/A.t.sol p/src/lib/L.SOL p/test/H.sol p/test/T.t.sol"},
		{"p", Dependency, "p/lib/x/lib/y/Y.sol p/lib/x/src/X.sol p/node_modules/n/N.sol p/node_modules/n/node_modules/m/M.sol p/src/A.sol p/src/lib/L.SOL"},
		{"p/test", 0, "p/test/H.sol p/test/T.t.sol"},
		{"p/lib/x", 0, "p/lib/x/src/X.sol"},
		{"p/node_modules/n", 0, "p/node_modules/n/N.sol"},
		{"plain", 0, "plain/lib/L.sol plain/test/T.sol"},
		{"linked", 0, "linked/b/B.sol linked/c/L.sol"},
	} {
		var got []string
		for _, found := range NewDisk(nil).Walk(test.dir, test.wanted) {
			if found.Role == 0 {
				got = append(got, found.Path)
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s with roles %03b:\n got %v\nwant [%s]", test.dir, test.wanted, got, test.want)
		}
	}
}
