package project

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/testfiles"
)

func programsOf(t *testing.T, linker *Linker, names ...string) []Program {
	t.Helper()
	var roots []*Source
	for _, name := range names {
		text, err := ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		roots = append(roots, linker.Source(name, linker.Disk.Key(name), text, true))
	}
	return linker.Programs(roots, 2)
}

func TestProgramsGroupLinkedFiles(t *testing.T) {
	testfiles.Enter(t, map[string]string{
		"A.sol": `import "./dep/X.sol";`, "B.sol": `import "./Gone.sol"; // import "./A.sol";`, "C.sol": `import {Y} from "./dep/Y.sol";`,
		"dep/X.sol": `import "./Y.sol";`, "dep/Y.sol": `import "./X.sol"; import "./Y.sol";`,
	})
	programs := programsOf(t, &Linker{Disk: NewDisk(nil)}, "A.sol", "B.sol", "C.sol")
	var got [][]string
	for _, program := range programs {
		var paths []string
		for _, src := range program {
			paths = append(paths, src.Path)
		}
		got = append(got, paths)
	}
	if want := "[[A.sol C.sol dep/X.sol dep/Y.sol] [B.sol]]"; fmt.Sprint(got) != want {
		t.Fatalf("got %v, want %s", got, want)
	}
	files, _ := programs[0].Parse(2)
	if x, y := files[2], files[3]; files[0].Imports[0] != x || x.Imports[0] != y || y.Imports[0] != x || y.Imports[1] != y {
		t.Error("the cycle is not linked to the same parsed files")
	}
	if alone, _ := programs[1].Parse(1); len(alone[0].Imports) != 1 || alone[0].Imports[0] != nil {
		t.Errorf("a missing import is %v, want one nil", alone[0].Imports)
	}
}

func TestTextPastTheBudgetIsReadAgain(t *testing.T) {
	testfiles.Enter(t, map[string]string{"A.sol": `import "./B.sol"; contract A {}`, "B.sol": "contract B {}"})
	linker := &Linker{Disk: NewDisk(nil)}
	linker.kept.Store(keepBudget)
	program := programsOf(t, linker, "A.sol")[0]
	if err := os.Remove("B.sol"); err != nil {
		t.Fatal(err)
	}
	files, errs := program.Parse(1)
	if len(files[0].Tree.Contracts) != 1 || files[0].Imports[0] != nil || !errors.Is(errs[1], os.ErrNotExist) {
		t.Errorf("got %+v, errors %v", files[0], errs)
	}
}

func TestReadDecodes(t *testing.T) {
	for raw, want := range map[string]string{
		"\xef\xbb\xbfa\r\n": "a\r\n", "\xff\xfea\x00\xe9\x00": "aé", "\xfe\xff\x00a": "a", "// caf\xe9\n": "// caf\xe9\n", "": "", "a": "a",
	} {
		if got, err := Read(strings.NewReader(raw)); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", raw, got, err, want)
		}
	}
}

type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestSizeLimit(t *testing.T) {
	if _, err := Read(endless{}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("an endless stream: %v", err)
	}
	if _, err := Read(io.LimitReader(endless{}, MaxSize)); err != nil {
		t.Errorf("a stream of just the limit: %v", err)
	}
	testfiles.Enter(t, map[string]string{"Big.sol": ""})
	if err := os.Truncate("Big.sol", MaxSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile("Big.sol"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a large file: %v", err)
	}
}
