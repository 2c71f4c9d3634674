// Package sema gives syntax trees their meaning: what each name refers to, the type of each
// expression, the order of inheritance and the layout of storage. It assumes that code compiles,
// and checks only what it needs. What it cannot resolve has the type Unknown and is listed as a Problem.
package sema

import (
	"math/big"
	"sync"
	"sync/atomic"

	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// Symbol is what a name refers to: a *Variable, *Function, *Contract, *Type, *Unit or *Builtin.
type Symbol interface{ symbol() }

func (*Variable) symbol() {}
func (*Function) symbol() {}
func (*Contract) symbol() {}
func (*Type) symbol()     {}
func (*Unit) symbol()     {}
func (*Builtin) symbol()  {}

// Unit is one source file.
type Unit struct {
	File   *project.File
	Source *source.File
	// Version is the oldest compiler that can build the file together with all that it imports.
	Version syntax.Version
	// Newest is the newest that can, and that can also build one of its importers. It is never before Version.
	Newest    syntax.Version
	Contracts []*Contract
	Members

	imports   []*Unit // parallel to the tree's; nil where not found
	info      []Info
	variables []Variable
	program   *program
	exporter  int      // its number, from 1, among the files that others import whole
	sees      big.Int  // has the bits of the exporters whose names it sees
	imported  sync.Map // name to []Symbol, for names that many files bind

	problemsLock sync.Mutex
	problems     map[string]Problem
}

// Members are the declarations of a file or of one contract, without its bases'.
type Members struct {
	Functions []*Function
	Variables []*Variable
	Types     []*Type

	names  map[string][]Symbol
	filter [4]uint64 // rules out most names that are not declared here; unused for a file, which gains names
	usings []using
}

// Info is what is known of an expression.
type Info struct {
	Type *Type
	// Ref is what a name or member refers to, or the function behind a user-defined operator.
	Ref Symbol
}

// Info returns what is known of an expression of this file. A function's body must be resolved first.
func (u *Unit) Info(e *syntax.Expr) Info {
	info := u.info[e.ID]
	if info.Type == nil {
		info.Type = UnknownType
	}
	return info
}

// Variable returns the variable that a declaration of this file declares.
func (u *Unit) Variable(decl *syntax.Variable) *Variable { return &u.variables[decl.ID] }

// Contract is a contract, an interface or a library.
type Contract struct {
	*syntax.Contract
	Unit *Unit
	Type *Type
	// Linearization is the order in which bases are searched: the contract itself, then most derived first.
	Linearization []*Contract
	// MissingBase says that one of its ancestors was not found.
	MissingBase bool
	Members

	linearizing bool
	merged      sync.Map // memberKey to []Symbol, for names with many overloads
}

// Function is a function, a modifier, an event or an error, or a function of inline assembly.
type Function struct {
	*syntax.Function
	Unit            *Unit
	Contract        *Contract // nil outside a contract
	Params, Results []*Variable
	// LocalCount bounds Variable.Index among its parameters, results and locals, once it is resolved.
	LocalCount int

	typ      Type
	resolve  sync.Once
	external abiName
}

// Variable is a state variable, a constant, a field, a parameter or a local.
type Variable struct {
	*syntax.Variable
	Type     *Type
	Unit     *Unit
	Contract *Contract
	// Index is a local's place in its function's frame, or a field's or enum value's place in its type.
	Index int
	Local bool
	// Pointer says that a local refers to storage instead of holding a copy.
	Pointer bool

	typing, checking bool
	getter           atomic.Pointer[Type]
	constant         atomic.Pointer[big.Rat] // its value, once an array or a layout has needed it
}

// Builtin is something that the language provides, named as in "msg.sender" or "address.call".
type Builtin struct {
	Name string
	Type *Type
}

// IsPublic reports whether a transaction can call the function.
func (f *Function) IsPublic() bool {
	return f.Visibility != syntax.Internal && f.Visibility != syntax.Private &&
		(f.Kind == syntax.PlainFunction || f.Kind == syntax.Fallback || f.Kind == syntax.Receive)
}

// Constructor returns the contract's own constructor, or nil.
func (c *Contract) Constructor() *Function {
	for _, function := range c.Functions {
		if function.Kind == syntax.Constructor {
			return function
		}
	}
	return nil
}
