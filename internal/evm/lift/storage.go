package lift

import (
	"fmt"
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
)

func (l *lifter) loadSlot(space ir.Space, number *ir.Value, depth int) *ir.Value {
	if cond, yes, no := l.chosen(number); cond != nil && depth > 0 {
		return l.Select(cond, l.loadSlot(space, yes, depth-1), l.loadSlot(space, no, depth-1))
	}
	at := l.locate(space, number, deepestNesting)
	switch {
	case l.surveying:
		place := l.placeOf(at, 0)
		if place.Op == ir.Place {
			l.slots[place.Var] = at.slot
		}
		return l.Load(place)
	case at.inString != nil:
		return l.Peek(at.inString)
	case at.fields == nil:
		return l.Read(l.wordPlace(at))
	}
	parts, values := make([]part, len(at.fields)), make([]*ir.Value, len(at.fields))
	for i, f := range at.fields {
		place := l.fieldPlace(at, f)
		values[i] = l.Peek(place)
		parts[i] = part{f, place, values[i]}
	}
	word := l.Unknown(256, values...)
	l.packed[word] = parts
	return word
}

func (l *lifter) storeSlot(space ir.Space, number, value *ir.Value, depth int) {
	if cond, yes, no := l.chosen(number); cond != nil && depth > 0 && l.State != nil {
		taken, other := l.Split(cond)
		l.State = taken
		l.storeSlot(space, yes, value, depth-1)
		taken, l.State = l.State, other
		l.storeSlot(space, no, value, depth-1)
		l.State = l.Join([]*ir.State{taken, l.State}, true)
		return
	}
	at := l.locate(space, number, deepestNesting)
	switch {
	case l.surveying:
		const mostNoted = 16
		if len(at.written) < mostNoted && !slices.Contains(at.written, value) {
			at.written = append(at.written, value)
		}
	case at.inString != nil:
	case at.fields == nil:
		l.Assembly = number.Bare().Op == ir.Param // no compiler makes such a write by itself
		l.Write(l.wordPlace(at), value)
		l.Assembly = false
	default:
		for _, f := range at.fields {
			l.storeField(l.fieldPlace(at, f), f, value, len(at.fields) > 1)
		}
	}
}

// storeField writes a field of a packed word, unless the word only carries it over.
func (l *lifter) storeField(place *ir.Value, f field, word *ir.Value, hasNeighbours bool) {
	l.taken, l.packingWork = l.taken[:0], 0
	value := l.extract(word, f.offset, f.size, deepestPacking)
	switch {
	case value == nil:
		value = l.Unknown(int(f.bits()), word)
	case value == l.Peek(place) && (hasNeighbours && value.Op != ir.Const || slices.ContainsFunc(l.taken, func(p part) bool { return p.place == place })):
		return
	case f.shape == ir.Flag:
		value = l.Truth(value)
	}
	l.Write(place, value)
}

// wordPlace returns the place of a slot that is not packed. That of an array holds its length.
func (l *lifter) wordPlace(at location) *ir.Value {
	f := field{size: wordSize, shape: at.shape}
	if f.shape == ir.Account {
		f.size = 20
	}
	if place := l.fieldPlace(at, f); at.shape != ir.Sequence {
		return place
	}
	return l.Length(l.placeOf(at, 0))
}

func (l *lifter) fieldPlace(at location, f field) *ir.Value {
	place := l.placeOf(at, f.offset)
	describe(place, f.shape, f.bits())
	if variable := place.Var; at.holder == nil && f.offset > 0 && variable.Name == "" {
		variable.Name = fmt.Sprintf("%v (byte %d)", variable, f.offset)
	}
	return place
}

func describe(place *ir.Value, shape ir.Shape, bits uint16) {
	if place.Op == ir.Select {
		describe(place.Y, shape, bits)
		describe(place.Z, shape, bits)
	} else if variable := place.Var; variable.Shape == ir.Word {
		variable.Shape, variable.Bits = shape, bits
	}
}

// placeOf returns the place that starts at a byte of a slot.
func (l *lifter) placeOf(at location, offset int) *ir.Value {
	switch {
	case at.holder == nil:
		return l.Place(l.Root(at.space, &at.number, offset))
	case at.number == uint256.Int{} && !at.siblings.isStruct():
		return at.holder
	}
	describe(at.holder, ir.Record, 256)
	return l.Field(at.holder, &at.number, offset)
}
