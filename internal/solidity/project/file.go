// Package project finds Solidity sources and resolves their imports.
package project

import "github.com/assay-scan/assay/internal/solidity/syntax"

// File is a parsed source with its imports resolved.
type File struct {
	Tree *syntax.File
	// Imports runs parallel to Tree.Imports; an import that was not found is nil.
	Imports []*File
	// Reported is false for a file that is only read for its meaning, such as a dependency.
	Reported bool
}
