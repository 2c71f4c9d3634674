// Package testfiles lays out trees of files for tests.
package testfiles

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Enter writes the files, by path, into a new folder and makes it the working directory.
// A content of "-> target" makes a symbolic link.
func Enter(tb testing.TB, files map[string]string) {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			tb.Fatal(err)
		}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			if err := os.Symlink(target, name); err != nil {
				tb.Skip("no symbolic links here:", err)
			}
		} else if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			tb.Fatal(err)
		}
	}
}
