package sema

import (
	"math/big"
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// Kind says which fields of a Type are set.
type Kind uint8

// The kinds of type.
const (
	Unknown       Kind = iota
	Bool               //
	Uint               // Bits
	Int                // Bits
	Address            //
	FixedBytes         // Bits
	Enum               // Decl, Fields
	ContractType       // Contract
	ValueType          // Decl, Elem
	FunctionType       // Parts, Results, External
	Bytes              //
	String             //
	Array              // Elem, Length; Value is the length if it overflows Length
	Mapping            // Key, Elem
	Struct             // Decl, Fields
	Tuple              // Parts
	Rational           // Value: a number literal, or arithmetic on such
	StringLiteral      //
	Meta               // Elem: the expression names a type
	TypeInfo           // Elem: type(Elem)
	Namespace          // msg, block, tx, abi, super or an imported file; the expression's Ref says which
)

// Type is the type of an expression. Data locations are not part of it.
type Type struct {
	Kind      Kind
	External  bool
	Bits      int
	Length    int64 // of an array; Dynamic if not fixed
	Key, Elem *Type
	Parts     []*Type
	Results   []*Type
	Fields    []*Variable
	Contract  *Contract
	Decl      *syntax.TypeDecl
	Value     *big.Rat

	declared *declaredType // of a struct, an enum or a value type
}

type declaredType struct {
	unit   *Unit
	global []using
	fields map[string]Symbol // if they are many
}

// globalUsings returns the directives that hold for the type wherever it is used.
func (t *Type) globalUsings() []using {
	if t.declared == nil {
		return nil
	}
	return t.declared.global
}

// Dynamic is the Length of an array that can grow.
const Dynamic = -1

// The types that need no arguments.
var (
	UnknownType = &Type{}
	Uint256     = sized(Uint, 256)

	boolType      = &Type{Kind: Bool, Bits: 8}
	addressType   = &Type{Kind: Address, Bits: 160}
	bytesType     = &Type{Kind: Bytes, Elem: sized(FixedBytes, 8), Length: Dynamic}
	stringType    = &Type{Kind: String, Elem: sized(FixedBytes, 8), Length: Dynamic}
	literalType   = &Type{Kind: StringLiteral}
	namespaceType = &Type{Kind: Namespace}
	voidType      = &Type{Kind: Tuple}
	bytes4Type    = sized(FixedBytes, 32)
	bytes32Type   = sized(FixedBytes, 256)
)

var sizedTypes = func() (types [FixedBytes + 1][33]Type) {
	for _, kind := range []Kind{Uint, Int, FixedBytes} {
		for size := range types[kind] {
			types[kind][size] = Type{Kind: kind, Bits: 8 * size}
		}
	}
	return types
}()

func sized(kind Kind, bits int) *Type { return &sizedTypes[kind][min(bits, 256)/8] }

func elementary(name string) *Type {
	switch name {
	case "uint256", "uint":
		return Uint256
	case "address", "payable":
		return addressType
	case "bool":
		return boolType
	case "string":
		return stringType
	case "bytes":
		return bytesType
	case "byte":
		return sized(FixedBytes, 8)
	case "int":
		return sized(Int, 256)
	case "fixed":
		return sized(Int, 128)
	case "ufixed":
		return sized(Uint, 128)
	}
	switch stem, bits, _ := syntax.SplitSized(name); stem {
	case "bytes":
		return sized(FixedBytes, bits)
	case "int", "fixed":
		return sized(Int, bits)
	default:
		return sized(Uint, bits)
	}
}

func tupleOf(parts []*Type) *Type {
	switch len(parts) {
	case 0:
		return voidType
	case 1:
		return parts[0]
	}
	return &Type{Kind: Tuple, Parts: parts}
}

// IsReference reports whether values of the type live in a data location, not on the stack.
func (t *Type) IsReference() bool { return Bytes <= t.Kind && t.Kind <= Struct }

// IsInteger reports whether the type is a signed or an unsigned integer.
func (t *Type) IsInteger() bool { return t.Kind == Uint || t.Kind == Int }

// Underlying unwraps a user-defined value type.
func (t *Type) Underlying() *Type {
	if t.Kind == ValueType && t.Elem != nil {
		return t.Elem
	}
	return t
}

func identical(a, b *Type) bool {
	if a == b {
		return true
	}
	if a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case Address:
		return true
	case Array:
		return a.Length == b.Length && identical(a.Elem, b.Elem)
	case Mapping:
		return identical(a.Key, b.Key) && identical(a.Elem, b.Elem)
	case FunctionType, Tuple:
		return slices.EqualFunc(a.Parts, b.Parts, identical)
	case ContractType: // files joined into one often repeat an interface
		return a.Contract.Name.Text == b.Contract.Name.Text
	case Struct, Enum, ValueType:
		return a.Decl.Name.Text == b.Decl.Name.Text && len(a.Fields) == len(b.Fields) && a.ownerName() == b.ownerName()
	}
	return false
}

func (t *Type) ownerName() string {
	if t.Contract == nil {
		return ""
	}
	return t.Contract.Name.Text
}

// convertible follows "Implicit Conversions" in the language reference, leniently: it only has to choose among overloads.
func convertible(from, to *Type) bool {
	if identical(from, to) || from.Kind == Unknown || to.Kind == Unknown {
		return true
	}
	switch from.Kind {
	case Rational:
		if to.Kind == Int {
			return from.Value.IsInt() && signedBits(from.Value.Num()) <= to.Bits
		}
		return to.Kind == Uint && from.Value.Sign() >= 0 && from.Value.Num().BitLen() <= to.Bits ||
			to.Kind == FixedBytes && (from.Value.Sign() == 0 || from.Bits == to.Bits)
	case StringLiteral:
		return to.Kind == String || to.Kind == Bytes || to.Kind == FixedBytes
	case Uint, Int, FixedBytes:
		return from.Kind == to.Kind && from.Bits <= to.Bits
	case ContractType:
		return to.Kind == ContractType && slices.Contains(from.Contract.Linearization, to.Contract)
	}
	return false
}

func signedBits(n *big.Int) int {
	if n.Sign() < 0 && int(n.TrailingZeroBits()) == n.BitLen()-1 {
		return n.BitLen() // the least of its type
	}
	return n.BitLen() + 1
}

// mobile is the type that a literal takes when it is stored.
func mobile(t *Type) *Type {
	switch {
	case t.Kind == StringLiteral:
		return stringType
	case t.Kind != Rational:
		return t
	case t.Value.Sign() < 0:
		return sized(Int, signedBits(t.Value.Num())+7)
	}
	return sized(Uint, max(t.Value.Num().BitLen()+7, 8))
}

// CommonType is the type in which an operator works on two operands.
func CommonType(a, b *Type) *Type {
	if a.Kind == Rational || a.Kind == StringLiteral || b.Kind == Unknown {
		a, b = b, a
	}
	storedA, storedB := mobile(a), mobile(b)
	switch {
	case a.Kind == Unknown && storedB.IsInteger() && storedB.Bits < 256:
		return a // which may be wider
	case a.Kind == Unknown:
		return storedB
	case a.Kind == Tuple && b.Kind == Tuple && len(a.Parts) == len(b.Parts):
		parts := make([]*Type, len(a.Parts))
		for i := range parts {
			parts[i] = CommonType(a.Parts[i], b.Parts[i])
		}
		return tupleOf(parts)
	case convertible(b, storedA):
		return storedA
	case convertible(a, storedB), storedA.IsInteger() && storedB.IsInteger() && storedB.Bits > storedA.Bits:
		return storedB
	}
	return storedA
}
