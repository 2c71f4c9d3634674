// Package clone recognises contracts that were made from one template.
package clone

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// distinctive is how many kinds of function it takes to tell unrelated contracts apart by those alone.
const distinctive = 8

// Family is a key that a contract's sources share with their clones, whatever the names, constants, strings,
// comments, layout and order. It stands for the kinds of function that are implemented, by the types that they
// take and return, so a template stays one family when a line is added to it. It errs towards joining,
// since a clone on the wrong side of a split flatters a model.
func Family(trees ...*syntax.File) string {
	var functions []*syntax.Function
	for _, tree := range trees {
		functions = append(functions, tree.Functions...)
		for _, contract := range tree.Contracts {
			functions = append(functions, contract.Functions...)
		}
	}
	functions = slices.DeleteFunc(functions, func(f *syntax.Function) bool { return f.Body == nil || f.Kind == syntax.Constructor })
	outlines := distinct(functions, appendTypes)
	if len(outlines) < distinctive {
		outlines = distinct(functions, func(out []byte, f *syntax.Function) []byte { return appendStatements(appendTypes(out, f), f) })
	}
	sum := sha256.Sum256([]byte(strings.Join(outlines, "\xff")))
	return hex.EncodeToString(sum[:8])
}

func distinct(functions []*syntax.Function, appendOutline func([]byte, *syntax.Function) []byte) []string {
	outlines := make([]string, len(functions))
	var scratch []byte
	for index, f := range functions {
		scratch = appendOutline(scratch[:0], f)
		outlines[index] = string(scratch)
	}
	slices.Sort(outlines)
	return slices.Compact(outlines)
}

// appendTypes leaves out sizes, and the names of declared types.
func appendTypes(out []byte, f *syntax.Function) []byte {
	out = append(out, byte(f.Kind))
	for _, variables := range [][]*syntax.Variable{f.Params, f.Results} {
		for _, variable := range variables {
			variable.Type.Walk(func(e *syntax.Expr) {
				out = append(out, byte(e.Kind))
				if e.Kind == syntax.ElementaryType {
					stem, _, _ := syntax.SplitSized(e.Text)
					out = append(out, stem...)
				}
			})
		}
		out = append(out, ';')
	}
	return out
}

func appendStatements(out []byte, f *syntax.Function) []byte {
	f.Body.Walk(func(s *syntax.Stmt) {
		if s.Kind != syntax.BlockStmt { // braces around one statement are layout
			out = append(out, byte(s.Kind))
		}
	})
	return out
}
