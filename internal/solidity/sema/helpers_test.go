package sema_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// declare returns a unit for each text, in order of name.
func declare(texts map[string]string, remappings ...string) []*sema.Unit {
	files, _ := project.InMemory(texts, remappings).Parse(1)
	return sema.Declare(files)
}

func declareOne(text string) *sema.Unit {
	tree := syntax.Parse(&source.File{Path: "a.sol", Text: text})
	return sema.Declare([]*project.File{{Tree: tree, Imports: make([]*project.File, len(tree.Imports))}})[0]
}

func functionsOf(unit *sema.Unit) []*sema.Function {
	functions := slices.Clone(unit.Functions)
	for _, contract := range unit.Contracts {
		functions = append(functions, contract.Functions...)
	}
	return functions
}

func resolve(unit *sema.Unit) *sema.Unit {
	for _, function := range functionsOf(unit) {
		function.Resolve()
	}
	return unit
}

// complaints lists a resolved unit's syntax errors and problems.
func complaints(unit *sema.Unit) (list []string) {
	add := func(offset int32, message string) {
		line, _ := unit.Source.Position(offset)
		list = append(list, fmt.Sprintf("%d: %s", line, message))
	}
	for _, err := range unit.File.Tree.Errors {
		add(err.Offset, err.Message)
	}
	for _, problem := range unit.Problems() {
		add(problem.Offset, problem.Message)
	}
	return list
}

// declarationOf returns where a symbol is declared; the file is nil for what the language provides.
func declarationOf(symbol sema.Symbol) (*source.File, syntax.Name) {
	switch symbol := symbol.(type) {
	case *sema.Variable:
		return symbol.Unit.Source, symbol.Name
	case *sema.Function:
		return symbol.Unit.Source, symbol.Name
	case *sema.Contract:
		return symbol.Unit.Source, symbol.Name
	case *sema.Type:
		return symbol.DeclaredIn().Source, symbol.Decl.Name
	}
	return nil, syntax.Name{}
}

// spell writes a type as solc does, less data locations and the details of functions and literals.
func spell(t *sema.Type) string {
	switch t.Kind {
	case sema.Uint:
		return fmt.Sprint("uint", t.Bits)
	case sema.Int:
		return fmt.Sprint("int", t.Bits)
	case sema.FixedBytes:
		return fmt.Sprint("bytes", t.Bits/8)
	case sema.ContractType:
		return t.Contract.Name.Text
	case sema.Struct, sema.Enum, sema.ValueType:
		if t.Contract != nil {
			return t.Contract.Name.Text + "." + t.Decl.Name.Text
		}
		return t.Decl.Name.Text
	case sema.Array:
		if t.Length == sema.Dynamic {
			return spell(t.Elem) + "[]"
		}
		return fmt.Sprintf("%s[%d]", spell(t.Elem), t.Length)
	case sema.Mapping:
		return "mapping(" + spell(t.Key) + " => " + spell(t.Elem) + ")"
	case sema.Tuple:
		parts := make([]string, len(t.Parts))
		for i, part := range t.Parts {
			parts[i] = spell(part)
		}
		return "tuple(" + strings.Join(parts, ",") + ")"
	case sema.Rational:
		return "const " + t.Value.RatString()
	case sema.Meta, sema.TypeInfo:
		return "type(" + spell(t.Elem) + ")"
	}
	return map[sema.Kind]string{
		sema.Bool: "bool", sema.Address: "address", sema.Bytes: "bytes", sema.String: "string",
		sema.FunctionType: "function", sema.StringLiteral: "literal", sema.Namespace: "namespace",
	}[t.Kind]
}

// walk visits what a file's tree holds.
type walk struct {
	statement func(*syntax.Stmt)
	variable  func(*syntax.Variable)
	// expression is told whether e is in inline assembly, and whether it is part of a type's name or of a path.
	expression func(e *syntax.Expr, yul, name bool)
}

func (w walk) file(tree *syntax.File) {
	w.members(&tree.Members)
	for _, contract := range tree.Contracts {
		w.invocations(contract.Bases)
		w.expr(contract.Layout, false, false)
		w.members(&contract.Members)
	}
}

func (w walk) members(members *syntax.Members) {
	w.variables(members.Variables, false)
	for _, decl := range members.Types {
		w.variables(decl.Fields, false)
	}
	for _, using := range members.Usings {
		w.expr(using.For, false, true)
		for _, item := range using.Items {
			w.expr(item.Target, false, true)
		}
	}
	for _, function := range members.Functions {
		w.variables(slices.Concat(function.Params, function.Results), false)
		w.invocations(function.Modifiers)
		w.stmt(function.Body, false)
	}
}

func (w walk) invocations(list []*syntax.Invocation) {
	for _, invocation := range list {
		w.expr(invocation.Target, false, true)
		for _, arg := range invocation.Args {
			w.expr(arg, false, false)
		}
	}
}

func (w walk) variables(list []*syntax.Variable, yul bool) {
	for _, variable := range list {
		if variable == nil || yul {
			continue
		}
		if w.variable != nil {
			w.variable(variable)
		}
		w.expr(variable.Type, false, true)
		w.expr(variable.Value, false, false)
	}
}

func (w walk) stmt(s *syntax.Stmt, yul bool) {
	if s == nil {
		return
	}
	if w.statement != nil && !yul {
		w.statement(s)
	}
	yul = yul || s.Kind == syntax.AssemblyStmt
	w.variables(s.Vars, yul)
	w.expr(s.X, yul, false)
	for _, child := range slices.Concat(s.List, []*syntax.Stmt{s.Body, s.Else}) {
		w.stmt(child, yul)
	}
	if s.Func != nil {
		w.stmt(s.Func.Body, yul)
	}
}

func (w walk) expr(e *syntax.Expr, yul, name bool) {
	if e == nil {
		return
	}
	w.expression(e, yul, name)
	if e.Kind != syntax.NumberExpr { // its X is its unit
		w.expr(e.X, yul, name || e.Kind == syntax.NewExpr)
	}
	w.expr(e.Y, yul, name && e.Kind != syntax.IndexExpr)
	for _, arg := range e.Args {
		w.expr(arg, yul, name)
	}
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	text, err := project.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}
