package ir

import (
	"math"

	"github.com/holiman/uint256"
)

type rootKey struct {
	space  Space
	offset uint8
	slot   uint256.Int
}

func (b *Builder) newVariable(v Variable) *Variable {
	kept := b.variables.New()
	*kept = v
	kept.ID, kept.Bits = int32(len(b.Variables)), 256
	b.Variables = append(b.Variables, kept)
	return kept
}

// Root returns the state variable at a slot. The front end fills in its name and shape before it is read.
func (b *Builder) Root(space Space, slot *uint256.Int, offset int) *Variable {
	key := rootKey{space, uint8(offset), *slot}
	if b.roots[key] == nil {
		b.roots[key] = b.newVariable(Variable{Space: space, Slot: *slot, Offset: uint8(offset)})
	}
	return b.roots[key]
}

// Place returns the place of a state variable.
func (b *Builder) Place(root *Variable) *Value { return b.intern(node{op: Place, bits: 256, v: root}) }

// Element returns the place at a key of a mapping or an array.
func (b *Builder) Element(place, key *Value) *Value {
	return b.part(place, Element, key, &uint256.Int{}, 0)
}

// Field returns the place of a struct's field.
func (b *Builder) Field(place *Value, slot *uint256.Int, offset int) *Value {
	return b.part(place, Field, nil, slot, uint8(offset))
}

// Length returns the place of an array's length.
func (b *Builder) Length(place *Value) *Value { return b.part(place, Length, nil, &uint256.Int{}, 0) }

func (b *Builder) part(place *Value, step Step, key *Value, slot *uint256.Int, offset uint8) *Value {
	if place.Op == Select {
		return b.Select(place.X, b.part(place.Y, step, key, slot, offset), b.part(place.Z, step, key, slot, offset))
	}
	return b.intern(node{op: Place, bits: 256, x: place, y: key, v: b.child(place.Var, step, slot, offset)})
}

func (b *Builder) child(parent *Variable, step Step, slot *uint256.Int, offset uint8) *Variable {
	for _, child := range parent.children {
		if child.Step == step && child.Offset == offset && child.Slot == *slot {
			return child
		}
	}
	child := b.newVariable(Variable{Space: parent.Space, Step: step, Parent: parent, Slot: *slot, Offset: offset, Depth: parent.Depth})
	switch {
	case step == Element && child.Depth < math.MaxUint8:
		child.Depth++
	case step == Length:
		child.Shape = Number
	}
	parent.children = append(parent.children, child)
	return child
}

// Load returns what a place held when the transaction began.
func (b *Builder) Load(place *Value) *Value {
	if place.Op == Select {
		return b.Select(place.X, b.Load(place.Y), b.Load(place.Z))
	}
	return b.intern(node{op: Load, bits: place.Var.Bits, x: place, v: place.Var})
}

// PlaceAt returns the place that an instruction reaches through a computed slot. It undoes the
// compiler's own layout: the hash of a key and a slot is an element, and a small offset is a field.
func (b *Builder) PlaceAt(space Space, slot *Value) *Value {
	switch {
	case slot.Ref:
		return slot
	case slot.Op == Const:
		return b.Place(b.Root(space, slot.Num, 0))
	case slot.Op == Hash && slot.X.Op == Encode && slot.X.X != nil:
		return b.hashedPlace(space, slot.X.X.Items())
	case slot.Op == Add && slot.Y.Op == Const && slot.Y.Bits <= 16 && isSlot(slot.X):
		return b.Field(b.PlaceAt(space, slot.X), slot.Y.Num, 0)
	case slot.Op == Add && isSlot(slot.X):
		return b.indexedPlace(space, slot.X, slot.Y)
	case slot.Op == Add && isSlot(slot.Y):
		return b.indexedPlace(space, slot.Y, slot.X)
	case slot.Op == BitOr && slot.Y.Op == Const: // a key packed beside a seed
		return b.Element(b.PlaceAt(space, slot.Y), unshifted(slot.X))
	}
	return b.Element(b.Place(b.Root(Foreign, &uint256.Int{}, 0)), slot)
}

func isSlot(v *Value) bool {
	return v.Ref || v.Op == Hash || v.Op == Const && v.Bits > 200 || v.Op == Add && (v.X.Op == Hash || v.Y.Op == Hash)
}

func (b *Builder) indexedPlace(space Space, base, index *Value) *Value {
	place := b.PlaceAt(space, base)
	if base.Op == Hash && place.Op == Place && place.Y == b.False { // an array's first element
		place = place.X
	}
	return b.Element(place, index)
}

func (b *Builder) hashedPlace(space Space, words []*Value) *Value {
	last := words[len(words)-1]
	switch {
	case len(words) == 1 && last.Op != BitOr:
		return b.Element(b.PlaceAt(space, last), b.False)
	case len(words) == 2 && (last.Op == Const || isSlot(last)):
		return b.Element(b.PlaceAt(space, last), words[0])
	}
	// A layout written by hand: the constants name the mapping, and the rest are its keys.
	var seed uint256.Int
	var keys []*Value
	for _, word := range words {
		if word.Op == BitOr && word.Y.Op == Const {
			seed.Or(&seed, word.Y.Num)
			word = word.X
		}
		if word.Op == Const {
			seed.Or(&seed, word.Num)
		} else {
			keys = append(keys, unshifted(word))
		}
	}
	place := b.Place(b.Root(space, &seed, 0))
	for _, key := range keys {
		place = b.Element(place, key)
	}
	return place
}

func unshifted(v *Value) *Value {
	if v.Op == Shl && v.Y.Op == Const {
		return v.X
	}
	return v
}
