package syntax

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/source"
)

func parse(text string) *File { return Parse(&source.File{Path: "a.sol", Text: text}) }

func parseClean(t *testing.T, text string) *File {
	t.Helper()
	file := parse(text)
	if file.Errors != nil {
		t.Fatalf("%s: %v", text, errorsOf(file))
	}
	return file
}

// body parses statements, under a version pragma unless it is empty.
func body(t *testing.T, version, statements string) (*File, []*Stmt) {
	t.Helper()
	if version != "" {
		version = "pragma solidity " + version + ";"
	}
	file := parseClean(t, version+"contract C { function f() public { "+statements+" } }")
	return file, file.Contracts[0].Functions[0].Body.List
}

func errorsOf(file *File) (list []string) {
	for _, err := range file.Errors {
		line, _ := file.Source.Position(err.Offset)
		list = append(list, fmt.Sprintf("%d: %s", line, err.Message))
	}
	return list
}

// grouped writes an expression with angle brackets around each node that has parts.
func grouped(file *File, e *Expr) string {
	var text strings.Builder
	at := e.Start
	for _, part := range append([]*Expr{e.X, e.Y}, e.Args...) {
		if part != nil {
			text.WriteString(file.Source.Text[at:part.Start] + grouped(file, part))
			at = part.End
		}
	}
	if at == e.Start {
		return file.Source.Slice(e.Span)
	}
	return "‹" + text.String() + file.Source.Text[at:e.End] + "›"
}

// fixtures returns the sources that the comparison with solc shows to be valid, from 0.4 to 0.8.
func fixtures(tb testing.TB) (texts []string) {
	tb.Helper()
	paths, _ := filepath.Glob("../sema/testdata/*/*.sol")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	if texts == nil {
		tb.Fatal("no fixtures")
	}
	return texts
}
