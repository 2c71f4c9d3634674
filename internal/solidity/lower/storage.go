package lower

import (
	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/sema"
)

// bitsOf is the width of a type's values in a word. Signed numbers and bytesN fill its high bits.
func bitsOf(t *sema.Type) int {
	switch t = t.Underlying(); t.Kind {
	case sema.Bool:
		return 1
	case sema.Uint, sema.Enum:
		return t.Bits
	case sema.Address, sema.ContractType:
		return 160
	}
	return 256
}

var shapes = [sema.Namespace + 1]ir.Shape{
	sema.Bool: ir.Flag, sema.Uint: ir.Number, sema.Enum: ir.Number, sema.Int: ir.SignedNumber,
	sema.Address: ir.Account, sema.ContractType: ir.Account, sema.Bytes: ir.Blob, sema.String: ir.Blob,
	sema.Mapping: ir.Map, sema.Array: ir.Sequence, sema.Struct: ir.Record,
}

func shapeOf(t *sema.Type) ir.Shape { return shapes[t.Underlying().Kind] }

// described gives a place's variable its shape and name, and returns the place.
func described(place *ir.Value, t *sema.Type, name string) *ir.Value {
	if place.Op == ir.Select {
		described(place.Y, t, name)
		described(place.Z, t, name)
	} else if variable := place.Var; variable.Shape == ir.Word {
		variable.Shape, variable.Bits, variable.Name = shapeOf(t), uint16(bitsOf(t)), name
	}
	return place
}

func (l *lowerer) element(place, key *ir.Value, t *sema.Type) *ir.Value {
	return described(l.Element(place, key), t, "")
}

func (l *lowerer) field(place *ir.Value, owner *sema.Type, field *sema.Variable) *ir.Value {
	layout := l.layouts[owner]
	if layout == nil {
		layout = owner.FieldLayout()
		l.layouts[owner] = layout
	}
	placed := &layout[field.Index]
	return described(l.Field(place, &placed.Slot, placed.Offset), field.Type, field.Name.Text)
}

// dangling is where a storage pointer points until it is set.
func (l *lowerer) dangling(variable *sema.Variable) *ir.Value {
	root := l.Root(ir.Dangling, uint256.NewInt(uint64(variable.Start)), 0)
	if root.Site.Frame == nil {
		root.Site = ir.Site{Frame: l.frame.shown, Span: variable.Span}
	}
	return described(l.Place(root), variable.Type, variable.Name.Text)
}

// foreign returns a new place that is known to be no other.
func (l *lowerer) foreign(t *sema.Type, name string) *ir.Value {
	return described(l.Place(l.Root(ir.Foreign, uint256.NewInt(uint64(len(l.Variables)+1)), 0)), t, name)
}

// widestStruct ends the copying of a struct that, against the language's rules, contains itself.
const widestStruct = 512

// copyOut returns the content of a place, and any other value as it is.
func (l *lowerer) copyOut(value *ir.Value, t *sema.Type) *ir.Value {
	budget := widestStruct
	return l.copyWithin(value, t, &budget)
}

func (l *lowerer) copyWithin(value *ir.Value, t *sema.Type, budget *int) *ir.Value {
	if !value.Ref || t.Kind == sema.Mapping {
		return value
	}
	if *budget--; t.Kind != sema.Struct || *budget < 0 {
		return l.Read(value)
	}
	copied := l.False
	for i, field := range t.Fields {
		if field.Type.Kind != sema.Mapping {
			copied = l.With(copied, l.Int(uint64(i)), l.copyWithin(l.field(value, t, field), field.Type, budget))
		}
	}
	return copied
}

// store writes a value to storage, a struct field by field.
func (l *lowerer) store(place, value *ir.Value, t *sema.Type) {
	budget := widestStruct
	if t.IsReference() {
		value = l.copyOut(value, t)
	}
	l.storeWithin(place, value, t, &budget)
}

func (l *lowerer) storeWithin(place, value *ir.Value, t *sema.Type, budget *int) {
	switch *budget--; {
	case t.Kind == sema.Mapping || *budget < 0:
	case t.Kind == sema.Struct:
		for i, field := range t.Fields {
			l.storeWithin(l.field(place, t, field), l.Get(value, l.Int(uint64(i)), bitsOf(field.Type)), field.Type, budget)
		}
	case t.Kind == sema.Array:
		l.Write(place, value)
		if t.Length == sema.Dynamic {
			l.Write(l.Length(place), l.lengthOf(value))
		}
		for literal := value; literal.Op == ir.With && literal.Y.Op == ir.Const; literal = literal.X {
			l.storeWithin(l.element(place, literal.Y, t.Elem), l.Get(value, literal.Y, bitsOf(t.Elem)), t.Elem, budget)
		}
	default:
		l.Write(place, value)
	}
}

func (l *lowerer) lengthOf(array *ir.Value) *ir.Value {
	if array.IsZero() {
		return array
	}
	return l.Len(array)
}

// heldBy returns what a local holds when given a value: a pointer keeps the place, anything else copies.
func (l *lowerer) heldBy(variable *sema.Variable, value *ir.Value) *ir.Value {
	if variable.Pointer || !variable.Type.IsReference() {
		return value
	}
	return l.copyOut(value, variable.Type)
}

func (l *lowerer) appendTo(array *ir.Value, t *sema.Type, item *ir.Value) (place, length *ir.Value) {
	index := l.Read(l.Length(array))
	place, length = l.element(array, index, t.Elem), l.Binary(ir.Add, index, l.True)
	if l.Write(l.Length(array), length); item != nil {
		l.store(place, item, t.Elem)
	}
	return place, length
}
