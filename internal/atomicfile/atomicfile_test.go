package atomicfile

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func existing(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expectOnly(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("the file holds %q (%v), want %q", got, err, want)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestWriteMakesTheFolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "report")
	if err := WriteBytes(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	expectOnly(t, path, "new")
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	path, failure := existing(t), errors.New("no more")
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<16))
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	expectOnly(t, path, "old")
}

func TestIgnoredWriteErrorStopsTheCommit(t *testing.T) {
	path := existing(t)
	draft, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	draft.file.Close()
	if draft.file, err = os.Open(draft.file.Name()); err != nil { // read-only, so writes fail as on a full disk
		t.Fatal(err)
	}
	_, _ = draft.Write([]byte("new"))
	if err := draft.Commit(); err == nil || !strings.Contains(err.Error(), "write "+path) {
		t.Errorf("got %v", err)
	}
	draft.Discard()
	expectOnly(t, path, "old")
}

func TestLinkAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege there")
	}
	path, link := existing(t), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Symlink(path, link), WriteBytes(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	expectOnly(t, path, "new")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestExitRemovesDrafts(t *testing.T) {
	if path := os.Getenv("ATOMICFILE_TEST_PATH"); path != "" {
		_ = Write(path, func(io.Writer) error { Exit(130); return nil })
	}
	path := existing(t)
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "ATOMICFILE_TEST_PATH="+path)
	if err := child.Run(); child.ProcessState.ExitCode() != 130 {
		t.Errorf("got %v", err)
	}
	expectOnly(t, path, "old")
}
