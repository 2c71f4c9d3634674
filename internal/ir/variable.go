package ir

import "github.com/holiman/uint256"

// Space is where a variable lives.
type Space uint8

// The spaces.
const (
	Persistent Space = iota
	Transient
	Immutable // in the code; Slot only numbers them
	Dangling  // behind a pointer that was never set, and so over the first slots of storage
	Foreign   // behind a pointer whose target is not known
)

// Step is how a variable is reached from its parent.
type Step uint8

// The steps.
const (
	Root    Step = iota
	Element      // of a mapping or an array, at any key
	Field
	Length
)

// Shape is what a variable or a parameter holds, as far as that is known.
type Shape uint8

// The shapes.
const (
	Word Shape = iota
	Flag
	Number
	SignedNumber
	Account
	Blob // bytes or a string
	Map
	Sequence
	Record
)

// Variable is a part of a contract's state, with keys left out: balances[], or users[].locked.
// It is known by its slot; its name is only for messages.
type Variable struct {
	ID     int32
	Space  Space
	Step   Step
	Shape  Shape
	Bits   uint16
	Depth  uint8 // how many keys select one of it
	Offset uint8 // in bytes, within its slot
	Public bool
	Slot   uint256.Int // of a field, counted from its parent's
	Parent *Variable
	Name   string
	Site   Site // of a root's declaration; its Frame is nil where there is none

	children []*Variable
}

func (v *Variable) bit() uint64 { return 1 << (v.ID & 63) }

// Root returns the state variable that v is a part of.
func (v *Variable) Root() *Variable {
	for v.Parent != nil {
		v = v.Parent
	}
	return v
}

// String names the variable for a message.
func (v *Variable) String() string {
	switch {
	case v.Step == Element:
		return v.Parent.String()
	case v.Step == Length:
		return v.Parent.String() + ".length"
	case v.Step == Field && v.Name != "":
		return v.Parent.String() + "." + v.Name
	case v.Step == Field:
		return v.Parent.String() + "+" + v.Slot.Dec()
	case v.Name != "":
		return v.Name
	case v.Slot.IsUint64():
		return "slot " + v.Slot.Dec()
	}
	return "slot " + v.Slot.Hex()[:10] + "…"
}
