package main

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestPagesAreFresh(t *testing.T) {
	const advice = "run go generate ./internal/ruledocs"
	folder, wanted := os.DirFS(docs), pages()
	for name, want := range wanted {
		got, err := fs.ReadFile(folder, name)
		if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("docs/%s is stale or missing: %s", name, advice)
		}
	}
	present, err := fs.Glob(folder, "rules/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range present {
		if wanted[name] == "" {
			t.Errorf("docs/%s belongs to no rule: %s", name, advice)
		}
	}
}
