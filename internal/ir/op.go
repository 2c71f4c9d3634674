package ir

// OpKind says what an operation does, and which fields of its Op are set.
type OpKind uint8

// The kinds of operation.
const (
	Read     OpKind = iota // Value from Place
	Write                  // Value to Place, which held Old
	Branch                 // on Value
	Fail                   // revert if Value holds; every require, assert, revert and throw is one
	Compute                // Value = X Opcode Y, in Bits; for Narrow, Y is nil
	Invoke                 // Call
	Emit                   // the list Value
	Destruct               // paying Value
	Halt                   // end the whole call early and successfully, as assembly's return does
	Opaque                 // code that is missing, and may do or check anything; Value lists its arguments
)

// Op is something that happens when an entry point runs.
type Op struct {
	Kind   OpKind
	Opcode Opcode
	// Checked says that a Compute reverts on overflow, and Signed that it works on signed numbers.
	Checked, Signed bool
	// Assembly says that the operation was written as an instruction.
	Assembly bool
	// Assertion says that a Fail is an assert.
	Assertion bool
	// Unimplemented says that an Opaque is a function left to heirs, not one that was not found.
	Unimplemented bool
	Bits          uint16
	Index         int32 // in its entry's Ops
	Block         *Block
	Site          Site

	Value, Place, Old, X, Y *Value
	Call                    *Call
}

// Entry returns the entry point that the operation belongs to.
func (o *Op) Entry() *Entry { return o.Block.Entry }

// CallKind is the instruction behind a call.
type CallKind uint8

// The kinds of call.
const (
	Plain CallKind = iota
	Static
	Delegate
	Create
)

// Stipend is the gas that send and transfer forward.
const Stipend = 2300

// Call is any call to another account, however it was spelled.
type Call struct {
	Kind CallKind
	// DeclaredReadOnly says that the callee is declared to change nothing. Only a Static call enforces that.
	DeclaredReadOnly bool
	// HasSelector says that Selector is known.
	HasSelector bool
	// ReturnsFlag says that the callee is declared to return one bool.
	ReturnsFlag bool
	// Caught says that the call stands in a try.
	Caught   bool
	Selector uint32
	// Name is the callee's name in its interface, or the contract created. It may be empty.
	Name   string
	Target *Value // nil for Create
	Ether  *Value // the constant 0 if none
	Gas    *Value // nil if all
	Args   []*Value
	// Data is the raw input where it could not be split into Selector and Args.
	Data *Value
	// Success is nil where a failure reverts the caller by itself.
	Success *Value
	Results []*Value

	inputs *Value
}

// Block is a run of operations that happen together.
type Block struct {
	Index int32 // in its entry's Blocks
	depth int32
	Entry *Entry
	// Parent is the nearest block that every path to this one passes.
	Parent *Block
	Preds  []*Block
	// Cond holds whenever the block runs; it may be nil. Test is the Branch or Fail that decided it.
	Cond *Value
	Test *Op
	// Required says that the transaction reverts if Cond does not hold.
	Required bool
	Loop     *Loop // innermost, or nil

	route *Value
}

// Loop is a part of an entry point that repeats.
type Loop struct {
	Parent *Loop
	Cond   *Value // on which it goes on
	Site   Site
}

// Encloses reports whether block is in the loop, at any depth.
func (l *Loop) Encloses(block *Block) bool {
	for inner := block.Loop; inner != nil; inner = inner.Parent {
		if inner == l {
			return true
		}
	}
	return false
}

// Dominates reports whether every path to other passes b.
func (b *Block) Dominates(other *Block) bool {
	for other.depth > b.depth {
		other = other.Parent
	}
	return other == b
}

// Dominates reports whether o has run whenever other runs.
func (o *Op) Dominates(other *Op) bool {
	return o.Index < other.Index && o.Block.Dominates(other.Block)
}

// Later returns a test for the operations that can run after o, not counting a loop's later rounds.
func (o *Op) Later() func(*Op) bool {
	blocks := o.Entry().Blocks
	reached := make([]bool, len(blocks))
	reached[o.Block.Index] = true
	for _, block := range blocks[o.Block.Index+1:] {
		for _, pred := range block.Preds {
			reached[block.Index] = reached[block.Index] || reached[pred.Index]
		}
	}
	return func(other *Op) bool { return other.Index > o.Index && reached[other.Block.Index] }
}

// Route returns the condition on which control turns toward a block, leaving out what is merely required on the way.
func (b *Builder) Route(block *Block) *Value {
	if block == nil {
		return b.True
	}
	if block.route == nil {
		if block.route = b.Route(block.Parent); block.Cond != nil && !block.Required {
			block.route = b.And(block.route, block.Cond)
		}
	}
	return block.route
}
