package ir

import (
	"fmt"
	"slices"
)

// State is a point on the way through an entry point: where control is, and what variables hold.
type State struct {
	Block *Block
	// Locals is the front end's to use. Join merges it; a nil local is not yet set.
	Locals []*Value
	cells  []*Value // by the place's number in Flow.places; nil or absent while unwritten
}

// Flow builds one entry point, as a front end walks through its code. State is nil where control cannot be.
type Flow struct {
	*Builder
	*State
	Entry *Entry
	Site  Site // of the operations recorded next
	Loop  *Loop
	// Assembly marks the operations recorded next as instructions.
	Assembly bool

	places     []*Value
	cellNumber map[*Value]int
	halted     []*State
	calls      int32
	copied     int
}

// mostCopied bounds the variables that all the branches of an entry point copy, which grows as the square of its length.
const mostCopied = 50_000_000

// flowBuffers are reused from one entry point to the next.
type flowBuffers struct {
	ops        []*Op
	blocks     []*Block
	states     []*State
	cellNumber map[*Value]int
}

// Begin starts an entry point. Only one may be under way in a Builder.
func (b *Builder) Begin(entry *Entry) *Flow {
	if b.flow.cellNumber == nil {
		b.flow.cellNumber = map[*Value]int{}
	}
	clear(b.flow.cellNumber)
	b.flow.ops, b.flow.blocks = b.flow.ops[:0], b.flow.blocks[:0]
	f := &Flow{Builder: b, Entry: entry, Site: entry.Site, cellNumber: b.flow.cellNumber}
	f.State = f.newState()
	f.Block = f.newBlock(nil, nil, nil)
	return f
}

// End finishes the entry point. Its results are set before, since a state keeps them only as locals.
func (f *Flow) End() {
	if exit := f.Join(append(f.halted, f.State), true); exit != nil {
		f.Entry.Exit = exit.Block
		for number, value := range exit.cells {
			if value != nil {
				f.Entry.Final = append(f.Entry.Final, Cell{f.places[number], value})
			}
		}
		f.release(exit)
	}
	f.Entry.Ops, f.Entry.Blocks = slices.Clone(f.flow.ops), slices.Clone(f.flow.blocks)
}

// OpCount returns the number of operations so far, for front ends to keep a budget.
func (f *Flow) OpCount() int { return len(f.flow.ops) }

// Halts returns the number of paths that have ended the call early.
func (f *Flow) Halts() int { return len(f.halted) }

func (f *Flow) newState() *State {
	spare := f.flow.states
	if len(spare) == 0 {
		return &State{}
	}
	state := spare[len(spare)-1]
	f.flow.states = spare[:len(spare)-1]
	state.Locals, state.cells = state.Locals[:0], state.cells[:0]
	return state
}

func (f *Flow) release(state *State) { f.flow.states = append(f.flow.states, state) }

func (f *Flow) newBlock(parent *Block, cond *Value, test *Op) *Block {
	block := f.blocks.New()
	block.Index, block.Entry, block.Parent, block.Cond, block.Test, block.Loop = int32(len(f.flow.blocks)), f.Entry, parent, cond, test, f.Loop
	if parent != nil {
		block.depth, block.Preds = parent.depth+1, f.preds.Make(1)
		block.Preds[0] = parent
	}
	f.flow.blocks = append(f.flow.blocks, block)
	return block
}

// Advance moves into a new block, as is needed after Loop changes.
func (f *Flow) Advance() {
	if f.State != nil {
		f.Block = f.newBlock(f.Block, nil, nil)
	}
}

// Leave returns the present state and ends the present path.
func (f *Flow) Leave() *State {
	state := f.State
	f.State = nil
	return state
}

// Split ends the present path with a branch, and returns the states in which cond does and does not hold.
// One is nil if cond is a constant.
func (f *Flow) Split(cond *Value) (yes, no *State) {
	switch cond = f.Truth(cond); {
	case f.State == nil:
		return nil, nil
	case cond == f.True:
		return f.Leave(), nil
	case cond == f.False:
		return nil, f.Leave()
	}
	if f.copied += len(f.Locals) + len(f.cells); f.copied > mostCopied {
		panic(fmt.Errorf("%w: the branches of %s, times its variables, are more than %d million", ErrTooMuchWork, f.Entry.Name, mostCopied/1_000_000))
	}
	test := f.Record(Branch, cond)
	yes, no = f.Leave(), f.newState()
	no.Locals, no.cells = append(no.Locals, yes.Locals...), append(no.cells, yes.cells...)
	yes.Block, no.Block = f.newBlock(yes.Block, cond, test), f.newBlock(yes.Block, f.Not(cond), test)
	return yes, no
}

// Join merges paths, ignoring nil ones. Where their routes overlap, the earlier path counts.
// Pass complete if every path that has not reverted since they parted is among them.
func (f *Flow) Join(states []*State, complete bool) *State {
	states = slices.DeleteFunc(states, func(state *State) bool { return state == nil })
	if len(states) == 0 {
		return nil
	}
	merged := states[len(states)-1]
	if len(states) == 1 {
		return merged
	}
	fork, preds := merged.Block, f.preds.Make(len(states))
	for i, state := range states {
		fork, preds[i] = commonDominator(fork, state.Block), state.Block
	}
	arrived := f.True
	if !complete {
		arrived = f.routeFrom(fork, merged.Block)
	}
	for _, state := range slices.Backward(states[:len(states)-1]) {
		route := f.routeFrom(fork, state.Block)
		f.mergeLocals(merged, state, route)
		f.mergeCells(merged, state, route)
		arrived = f.Or(route, arrived)
		f.release(state)
	}
	merged.Block = f.newBlock(fork, nil, nil)
	if merged.Block.Preds = preds; arrived != f.True {
		merged.Block.Cond = arrived
	}
	return merged
}

func commonDominator(a, b *Block) *Block {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.Parent
	}
	return a
}

func (f *Flow) routeFrom(fork, block *Block) *Value {
	route := f.True
	for ; block != fork; block = block.Parent {
		if block.Cond != nil && !block.Required {
			route = f.And(block.Cond, route)
		}
	}
	return route
}

func (f *Flow) mergeLocals(into, from *State, route *Value) {
	into.Locals = into.Locals[:min(len(into.Locals), len(from.Locals))]
	for i, kept := range into.Locals {
		switch other := from.Locals[i]; {
		case other == kept || other == nil:
		case kept == nil:
			into.Locals[i] = other
		default:
			into.Locals[i] = f.Select(route, other, kept)
		}
	}
}

func (f *Flow) mergeCells(into, from *State, route *Value) {
	for len(into.cells) < len(from.cells) {
		into.cells = append(into.cells, nil)
	}
	for number, kept := range into.cells {
		if other := from.cell(number); other != kept {
			place := f.places[number]
			into.cells[number] = f.Select(route, f.orInitial(other, place), f.orInitial(kept, place))
		}
	}
}

func (s *State) cell(number int) *Value {
	if number < len(s.cells) {
		return s.cells[number]
	}
	return nil
}

func (f *Flow) orInitial(content, place *Value) *Value {
	switch {
	case content != nil:
		return content
	case f.Entry.Kind == Constructor && place.Var.Shape < Blob:
		return f.False
	}
	return f.Load(place)
}
