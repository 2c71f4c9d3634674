//go:build integration

package sema_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// Each of these files was compiled. Some were saved without the files that they import,
// so a name may be missing, but only in a file with imports, and only if nothing there declares it.
func TestPublishedContractsAreUnderstood(t *testing.T) {
	undeclared := regexp.MustCompile(`^'(\w+)' is not declared`)
	for _, set := range []string{"deployed", "soliaudit"} {
		t.Run(set, func(t *testing.T) {
			t.Parallel()
			paths, incomplete := corpus(t, set), 0
			for _, path := range paths {
				unit := exercise(declareOne(readFile(t, path)))
				list, tree := complaints(unit), unit.File.Tree
				if list == nil {
					continue
				}
				incomplete++
				missing := 0
				for _, problem := range unit.Problems() {
					if name := undeclared.FindStringSubmatch(problem.Message); name != nil && !declares(unit, name[1]) {
						missing++
					}
				}
				if tree.Errors != nil || tree.Imports == nil || missing == 0 {
					t.Errorf("%s: %.300s", path, strings.Join(list, "; "))
				}
			}
			t.Logf("%d files, %d with names that are missing", len(paths), incomplete)
		})
	}
}

func declares(unit *sema.Unit, name string) bool {
	return slices.ContainsFunc(unit.Contracts, func(c *sema.Contract) bool { return c.Name.Text == name }) ||
		slices.ContainsFunc(unit.Types, func(t *sema.Type) bool { return t.Decl.Name.Text == name }) ||
		slices.ContainsFunc(unit.Functions, func(f *sema.Function) bool { return f.Name.Text == name })
}

func BenchmarkDeployed(b *testing.B) {
	paths, size := corpus(b, "deployed"), 0
	var texts []string
	for _, i := range evenly(len(paths), 300) {
		texts = append(texts, readFile(b, paths[i]))
		size += len(texts[len(texts)-1])
	}
	for _, stage := range []struct {
		name string
		run  func(text string)
	}{
		{"parse", func(text string) { syntax.Parse(&source.File{Text: text}) }},
		{"parse and resolve", func(text string) { resolve(declareOne(text)) }},
	} {
		b.Run(stage.name, func(b *testing.B) {
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, text := range texts {
					stage.run(text)
				}
			}
		})
	}
}
