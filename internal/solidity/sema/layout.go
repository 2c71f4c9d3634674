package sema

import (
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// Placed is a variable with its place in storage, or a field with its place in its struct.
type Placed struct {
	*Variable
	Slot   uint256.Int
	Offset int // in bytes, from the low end of the slot
}

// StorageLayout places a contract's variables, as "Layout of State Variables in Storage" in the language
// reference describes. Transient variables are among them, in a space of their own.
func (c *Contract) StorageLayout() []Placed {
	var persistent, transient packer
	if c.Layout != nil {
		if base := c.Unit.constant(c.Layout, 0); base != nil {
			persistent.slot.SetFromBig(base.Num())
		}
	}
	var layout []Placed
	for _, contract := range slices.Backward(c.Linearization) {
		for _, variable := range contract.Variables {
			switch {
			case variable.Mutability != syntax.Mutable:
			case variable.Location == syntax.Transient:
				layout = append(layout, transient.place(variable))
			default:
				layout = append(layout, persistent.place(variable))
			}
		}
	}
	return layout
}

// FieldLayout places the fields of a struct.
func (t *Type) FieldLayout() []Placed {
	var fields packer
	layout := make([]Placed, len(t.Fields))
	for i, field := range t.Fields {
		layout[i] = fields.place(field)
	}
	return layout
}

type packer struct {
	slot uint256.Int
	used int // bytes of the present slot
	// structs remembers sizes, since one struct may hold another many times over, or by mistake itself.
	structs map[*Type]uint256.Int
	depth   int // of structs within structs
}

func (p *packer) place(variable *Variable) Placed {
	size := variable.Type.packedSize()
	if p.used+size > 32 {
		p.slot.AddUint64(&p.slot, 1)
		p.used = 0
	}
	placed := Placed{variable, p.slot, p.used}
	if size < 32 {
		p.used += size
	} else {
		slots := p.slots(variable.Type)
		p.slot.Add(&p.slot, &slots)
	}
	return placed
}

func (t *Type) packedSize() int {
	switch {
	case t.Kind == FunctionType && t.External:
		return 24
	case t.Kind == FunctionType:
		return 8
	case t.Kind == Unknown || t.IsReference() || t.Bits == 0:
		return 32
	}
	return t.Bits / 8
}

func (p *packer) slots(t *Type) (count uint256.Int) {
	switch {
	case t.Kind == Array && t.Length != Dynamic:
		if count.SetUint64(uint64(t.Length)); t.Value != nil {
			count.SetFromBig(t.Value.Num())
		}
		if size := t.Elem.packedSize(); size < 32 {
			perSlot := uint64(32 / size)
			return *count.Div(count.AddUint64(&count, perSlot-1), uint256.NewInt(perSlot))
		}
		each := p.slots(t.Elem)
		return *count.Mul(&count, &each)
	case t.Kind == Struct && p.depth < syntax.MaxDepth: // solc refuses more than 256
		if known, ok := p.structs[t]; ok {
			return known
		}
		if p.structs == nil {
			p.structs = map[*Type]uint256.Int{}
		}
		p.structs[t] = *uint256.NewInt(1)
		fields := packer{structs: p.structs, depth: p.depth + 1}
		for _, field := range t.Fields {
			fields.place(field)
		}
		if count = fields.slot; fields.used > 0 || count.IsZero() {
			count.AddUint64(&count, 1)
		}
		p.structs[t] = count
		return count
	}
	return *count.SetOne()
}
