// Package lowertest turns Solidity into the IR, for tests.
package lowertest

import (
	"testing"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/lower"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// Contract lowers the last contract of a file.
func Contract(t testing.TB, text string) *ir.Contract {
	t.Helper()
	tree := syntax.Parse(&source.File{Path: "test.sol", Text: text})
	if len(tree.Errors) > 0 {
		t.Fatalf("syntax errors: %v", tree.Errors)
	}
	contracts := sema.Declare([]*project.File{{Tree: tree, Imports: make([]*project.File, len(tree.Imports))}})[0].Contracts
	return lower.Contract(contracts[len(contracts)-1])
}

// Entry returns the entry point of a name.
func Entry(t testing.TB, contract *ir.Contract, name string) *ir.Entry {
	t.Helper()
	for _, entry := range contract.Entries {
		if entry.Name == name {
			return entry
		}
	}
	t.Fatalf("%s has no function %s", contract.Name, name)
	return nil
}
