package evm

import (
	"encoding/binary"
	"maps"
	"slices"
)

// Route is the way through a dispatcher: where each JUMP and JUMPI leads, up to the last that the call data decides.
type Route []int

// Function is what one selector reaches.
type Function struct {
	Selector uint32
	Route    Route
}

// Dispatcher is how a contract chooses what to run.
type Dispatcher struct {
	Functions []Function // by selector
	// Fallback is taken by any other selector, and Receive by a call without data. Either may lead only to a revert.
	Fallback, Receive Route
	// HasReceive says that a call without data runs other code than the fallback.
	HasReceive bool
	// Incomplete says that there may be more functions: the budget ran out, or some call data leads where no selector was found to.
	Incomplete bool
}

// The work is counted in instructions.
const (
	routeBudget    = 20_000
	dispatchBudget = 4_000_000
	// longestTable bounds the search for selectors among the data at the end of the code.
	longestTable = 8 << 10
)

// FindDispatcher finds the functions of runtime code. It knows no compiler's pattern: it runs the code on each constant
// that could be a selector, and keeps those that are found equal to something. So comparisons in a row, a binary
// search and Vyper's hash tables are all one to it.
func FindDispatcher(code []byte) Dispatcher {
	r := router{probe: probe{code: code}, valid: FindDestinations(code), visited: make([]int32, len(code)), budget: dispatchBudget, sides: map[int]bool{}}
	candidates := comparedConstants(code)
	stranger := uint32(0xfedcba97)
	for candidates[stranger] {
		stranger--
	}
	var found Dispatcher
	found.Fallback = r.route(stranger, false)
	if r.tabled {
		for at := max(len(code)-longestTable, 0); at+4 <= len(code); at++ {
			candidates[binary.BigEndian.Uint32(code[at:])] = true
		}
	}
	found.Receive = r.route(0, true)
	found.HasReceive = r.landing(found.Receive) != r.landing(found.Fallback)
	for _, selector := range slices.Sorted(maps.Keys(candidates)) {
		if route := r.route(selector, false); r.matched && len(route) > 0 && r.landing(route) != r.landing(found.Fallback) {
			found.Functions = append(found.Functions, Function{selector, route})
		}
	}
	found.Incomplete = r.budget < 0
	for pc := range r.sides {
		if pc < len(code) && r.visited[pc] == 0 && r.past(pc) != r.landing(found.Fallback) && !r.fails(pc) {
			found.Incomplete = true
		}
	}
	return found
}

// comparedConstants returns the small constants that a comparison follows closely.
func comparedConstants(code []byte) map[uint32]bool {
	const reach = 3 // instructions
	candidates := map[uint32]bool{0: true}
	var recent [reach]Instruction
	count := 0
	for instruction := range Disassemble(code) {
		if op := instruction.Op; op == EQ || op == XOR || op == SUB {
			for _, before := range recent {
				if value := before.Value(); len(before.Data) > 0 && value.BitLen() <= 32 {
					candidates[uint32(value.Uint64())] = true
				}
			}
		}
		recent[count%reach] = instruction
		count++
	}
	return candidates
}

type router struct {
	probe
	valid   Destinations
	visited []int32 // the number of the last run that jumped to each byte
	// sides has the sides of branches that the selector chose between.
	sides  map[int]bool
	runs   int32
	budget int
}

// route runs the code until it halts, repeats, or branches on something that is not known.
func (r *router) route(selector uint32, empty bool) Route {
	r.probe = probe{code: r.code, selector: selector, empty: empty, stack: r.stack[:0]}
	r.runs++
	var route Route
	decided := 0
	for pc, steps := 0, 0; steps < routeBudget && r.budget >= 0; steps++ {
		r.budget--
		instruction := At(r.code, pc)
		if pc = instruction.Next(); instruction.Op.Halts() {
			break
		}
		if instruction.Op != JUMP && instruction.Op != JUMPI {
			r.step(instruction)
			continue
		}
		next, byData := r.jump(instruction)
		if next < 0 || next >= len(r.code) || r.visited[next] == r.runs {
			break
		}
		if pc, route, r.visited[next] = next, append(route, next), r.runs; byData {
			decided = len(route)
		}
	}
	return route[:decided]
}

// jump returns where a jump leads, or -1, and whether the call data decided that.
func (r *router) jump(instruction Instruction) (next int, byData bool) {
	target, cond := r.pop(), word{}
	if cond.SetOne(); instruction.Op == JUMPI {
		cond = r.pop()
	}
	if target.is >= unknown {
		return -1, false
	}
	taken := -1
	if r.valid.Has(&target.Int) {
		taken = int(target.Uint64())
	}
	if (cond.is == verdict || cond.is == selected) && !r.empty && !r.matched && taken >= 0 {
		r.sides[taken], r.sides[instruction.Next()] = true, true
	}
	switch {
	case cond.is == longEnough && r.matched:
		return -1, false
	case cond.is == longEnough:
		return taken, true
	case cond.is != unknown && cond.IsZero():
		r.noteMatch(&cond, &word{}) // the selector 0 needs no comparison
		return instruction.Next(), cond.is != constant
	case cond.is != unknown:
		return taken, max(cond.is, target.is) != constant
	case taken < 0 || r.fails(taken):
		return instruction.Next(), false
	case r.fails(instruction.Next()):
		return taken, false
	}
	return -1, false
}

// fails reports whether the code at pc reverts at once.
func (r *router) fails(pc int) bool {
	const longest = 16
	for range longest {
		instruction := At(r.code, r.past(pc))
		if op := instruction.Op; op.Halts() || op == JUMP || op == JUMPI {
			return op.Fails()
		}
		pc = instruction.Next()
	}
	return false
}

// landing returns the first instruction that does anything at the end of a route.
func (r *router) landing(route Route) int {
	if len(route) == 0 {
		return 0
	}
	return r.past(route[len(route)-1])
}

// past skips what only leads elsewhere.
func (r *router) past(pc int) int {
	const longest = 8
	for range longest {
		instruction := At(r.code, pc)
		switch target := instruction.Value(); {
		case instruction.Op == JUMPDEST, instruction.Op == POP:
			pc++
		case instruction.Op.IsPush() && At(r.code, instruction.Next()).Op == JUMP && r.valid.Has(&target):
			pc = int(target.Uint64())
		default:
			return pc
		}
	}
	return pc
}
