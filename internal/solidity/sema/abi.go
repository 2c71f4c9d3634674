package sema

import (
	"strconv"
	"strings"
	"sync"

	"github.com/assay-scan/assay/internal/keccak"
)

type abiName struct {
	signatureOnce, selectorOnce sync.Once
	signature                   string
	selector                    uint32
}

// Signature returns the function's name and parameters as the ABI spells them.
func (f *Function) Signature() string {
	f.external.signatureOnce.Do(func() { f.external.signature = signature(f.Name.Text, f.typ.Parts) })
	return f.external.signature
}

// Selector returns the four bytes that select the function.
func (f *Function) Selector() uint32 {
	f.external.selectorOnce.Do(func() { f.external.selector = keccak.Selector(f.Signature()) })
	return f.external.selector
}

// Signature returns the signature of a public variable's getter.
func (v *Variable) Signature() string { return signature(v.Name.Text, v.Getter().Parts) }

// Getter returns the type of a public variable's getter.
func (v *Variable) Getter() *Type {
	if v.getter.Load() == nil {
		v.getter.CompareAndSwap(nil, v.newGetter())
	}
	return v.getter.Load()
}

func (v *Variable) newGetter() *Type {
	getter, value := &Type{Kind: FunctionType, External: true}, v.declaredType()
	for ; value.Kind == Mapping || value.Kind == Array; value = value.Elem {
		key := value.Key
		if value.Kind == Array {
			key = Uint256
		}
		getter.Parts = append(getter.Parts, key)
	}
	if value.Kind != Struct {
		getter.Results = []*Type{value}
		return getter
	}
	for _, field := range value.Fields {
		if t := field.declaredType(); t.Kind != Mapping && t.Kind != Array {
			getter.Results = append(getter.Results, t)
		}
	}
	return getter
}

func signature(name string, params []*Type) string {
	var text strings.Builder
	text.Grow(len(name) + 8*len(params) + 2)
	text.WriteString(name)
	writeABIList(&text, params)
	return text.String()
}

func writeABIList(text *strings.Builder, types []*Type) {
	text.WriteByte('(')
	for i, t := range types {
		if i > 0 {
			text.WriteByte(',')
		}
		writeABI(text, t)
	}
	text.WriteByte(')')
}

func writeABI(text *strings.Builder, t *Type) {
	const longest = 4096 // a library may take a struct that contains itself
	if text.Len() > longest {
		return
	}
	switch t = t.Underlying(); t.Kind {
	case Bool:
		text.WriteString("bool")
	case Uint, Enum:
		text.WriteString("uint")
		text.WriteString(strconv.Itoa(t.Bits))
	case Int:
		text.WriteString("int" + strconv.Itoa(t.Bits))
	case FixedBytes:
		text.WriteString("bytes" + strconv.Itoa(t.Bits/8))
	case Bytes:
		text.WriteString("bytes")
	case String:
		text.WriteString("string")
	case FunctionType:
		text.WriteString("function")
	case Array:
		writeABI(text, t.Elem)
		if text.WriteByte('['); t.Length != Dynamic {
			text.WriteString(strconv.FormatInt(t.Length, 10))
		}
		text.WriteByte(']')
	case Struct:
		writeABIList(text, fieldTypes(t))
	default: // a type that was not found is most often an interface
		text.WriteString("address")
	}
}

func fieldTypes(t *Type) []*Type {
	types := make([]*Type, len(t.Fields))
	for i, field := range t.Fields {
		types[i] = field.Type
	}
	return types
}
