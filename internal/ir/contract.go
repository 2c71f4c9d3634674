package ir

import (
	"slices"

	"github.com/assay-scan/assay/internal/source"
)

// Contract is all the code that runs at one address.
type Contract struct {
	*Builder
	Name string
	Site Site
	// Abstract says that the contract cannot be deployed as it stands: it is a library, or has parts left to its heirs.
	Abstract bool
	// Compiler is the oldest release that may have built it, as 1000*minor + patch; 0 if unknown.
	Compiler int
	// Constructor is nil for bytecode, where the state as deployed is not known.
	Constructor *Entry
	Entries     []*Entry
	// Gaps lists the code that could not be followed.
	Gaps []Gap

	bySelector map[uint32]*Entry
}

// Gap is code that could not be followed.
type Gap struct {
	Site   Site
	Reason string
}

// Entry returns the function with a selector, or nil. Entries must be complete by the first call.
func (c *Contract) Entry(selector uint32) *Entry {
	if c.bySelector == nil {
		c.bySelector = make(map[uint32]*Entry, len(c.Entries))
		for _, entry := range slices.Backward(c.Entries) {
			if entry.Kind == Function {
				c.bySelector[entry.Selector] = entry
			}
		}
	}
	return c.bySelector[selector]
}

// EntryKind says how an entry point is reached.
type EntryKind uint8

// The kinds of entry point.
const (
	Function EntryKind = iota
	Fallback
	Receive
	Constructor
	// Internal is a library's function, seen apart from any caller. Nobody can call it directly.
	Internal
)

// Entry is a way into a contract, and all that follows from it.
type Entry struct {
	Kind      EntryKind
	Payable   bool
	ReadOnly  bool // as declared
	Getter    bool // made by the compiler for a public variable
	Selector  uint32
	Name      string
	Signature string
	Site      Site
	Params    []Parameter
	Results   []*Value
	// Ops and Blocks are in an order in which they can run.
	Ops    []*Op
	Blocks []*Block
	// Exit is where every successful run ends; nil if none can.
	Exit *Block
	// Final is the state that a successful run leaves, for each place that it may write.
	Final []Cell
	// Incomplete says that some of its code could not be followed.
	Incomplete bool
}

// Parameter is an argument of an entry point.
type Parameter struct {
	Value *Value
	Name  string
	Shape Shape
}

// Cell is a place with its content.
type Cell struct{ Place, Value *Value }

// Site is where an operation stands. In bytecode its frame has no File, and Start is the program counter.
type Site struct {
	Frame *Frame
	source.Span
}

// Spot is a site without the calls that led to it: the same for every expansion of one piece of code.
type Spot struct {
	File *source.File
	source.Span
}

// Spot returns the place in the code.
func (s Site) Spot() Spot { return Spot{s.Frame.File, s.Span} }

// OutsideLibraries returns the site, or the call that leads to it from code that is not a library's.
func (s Site) OutsideLibraries() Site {
	for s.Frame.Library && s.Frame.Caller.Frame != nil {
		s = s.Frame.Caller
	}
	return s
}

// Outermost returns the statement of the entry point that leads to the site.
func (s Site) Outermost() Site {
	for s.Frame.Caller.Frame != nil {
		s = s.Frame.Caller
	}
	return s
}

// Frame is one expansion of a function or a modifier.
type Frame struct {
	Caller             Site // its Frame is nil for an entry point
	File               *source.File
	Contract, Function string
	Library, Modifier  bool
	// Selector is that of the function, in bytecode, where it has no name.
	Selector    uint32
	HasSelector bool
}
