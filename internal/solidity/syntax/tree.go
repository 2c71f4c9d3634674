// Package syntax parses Solidity 0.4 to 0.8, with inline assembly, into trees.
// It recovers from errors, and keeps what it understood.
package syntax

import "github.com/assay-scan/assay/internal/source"

// File is the tree of one source file.
type File struct {
	Source *source.File
	// Version is the oldest compiler that the file's pragmas allow, or a guess from its syntax.
	Version Version
	// Newest is the newest compiler that all its pragmas allow, such as 0.6.999 for ^0.6.2. It is before 0.8
	// for a file in an old style, and never before Version, though files joined into one may disagree.
	Newest    Version
	Imports   []*Import
	Contracts []*Contract
	Members   // free functions, constants and types
	Errors    []Error
	// Overlong says that the file is past MaxTokens, and so was not read at all.
	Overlong bool
	// DirectionMarks are the offsets of Unicode marks that reorder text on screen.
	DirectionMarks []int32
	// ExprCount and VariableCount bound the IDs, so that later passes can keep side tables.
	ExprCount, VariableCount int
}

// Error is code that was not understood.
type Error struct {
	Offset  int32
	Message string
}

// Import is an import directive.
type Import struct {
	source.Span
	Path    string
	Alias   string // import "p" as Alias, or import * as Alias from "p"
	Symbols []ImportedSymbol
}

// ImportedSymbol is one name in import {Name as Alias}. Without "as", Alias is Name.
type ImportedSymbol struct{ Name, Alias string }

// Name is an identifier where it is declared.
type Name struct {
	source.Span
	Text string
}

// Members are the declarations of a file or a contract.
type Members struct {
	Functions []*Function
	Variables []*Variable
	Types     []*TypeDecl
	Usings    []*Using
}

// ContractKind tells contracts, interfaces and libraries apart.
type ContractKind uint8

// The kinds of contract.
const (
	PlainContract ContractKind = iota
	AbstractContract
	Interface
	Library
)

// Contract is a contract, an interface or a library.
type Contract struct {
	source.Span
	Kind   ContractKind
	Name   Name
	Bases  []*Invocation
	Layout *Expr // layout at
	Members
}

// Invocation is a base contract or a modifier, with any arguments.
type Invocation struct {
	source.Span
	Target *Expr
	Args   []*Expr
}

// FunctionKind tells apart the declarations that have parameters.
type FunctionKind uint8

// The kinds of function.
const (
	PlainFunction FunctionKind = iota
	Constructor
	Fallback
	Receive
	Modifier
	Event
	ErrorDecl
)

// Visibility is who may call a function or read a variable.
type Visibility uint8

// The visibilities.
const (
	DefaultVisibility Visibility = iota
	Public
	External
	Internal
	Private
)

// Mutability is what a function may do to state, or when a variable may be written.
type Mutability uint8

// The mutabilities.
const (
	Mutable Mutability = iota
	Payable
	View
	Pure
	Constant
	Immutable
)

// DataLocation is where a variable's data lives.
type DataLocation uint8

// The data locations.
const (
	DefaultLocation DataLocation = iota
	Memory
	Storage
	Calldata
	Transient
)

// Function is a function, a modifier, an event or an error.
type Function struct {
	source.Span
	Kind       FunctionKind
	Visibility Visibility
	Mutability Mutability
	// Broken says that part of the body was not understood.
	Broken    bool
	Name      Name
	Params    []*Variable
	Results   []*Variable
	Modifiers []*Invocation
	Body      *Stmt // nil if not implemented
}

// Variable is a state variable, a constant, a parameter, a field or a local.
type Variable struct {
	source.Span
	Type       *Expr // nil for "var"
	Name       Name
	Visibility Visibility
	Mutability Mutability
	Location   DataLocation
	ID         int32 // unique in the file
	Value      *Expr // the initial value of a state variable or constant
}

// TypeDeclKind tells apart the declared types.
type TypeDeclKind uint8

// The kinds of declared type.
const (
	StructDecl TypeDeclKind = iota
	EnumDecl
	ValueTypeDecl
)

// TypeDecl is a struct, an enum or a user-defined value type.
type TypeDecl struct {
	source.Span
	Kind       TypeDeclKind
	Name       Name
	Fields     []*Variable // of a struct; an enum's values have a name and no type
	Underlying *Expr
}

// Using is a "using ... for" directive.
type Using struct {
	source.Span
	Items  []UsingItem
	For    *Expr // nil for "*"
	Global bool
}

// UsingItem is a library or a function, which may be bound to an operator.
type UsingItem struct {
	Target   *Expr
	Operator Token
}
