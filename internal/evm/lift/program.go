package lift

import (
	"bytes"
	"slices"

	"github.com/assay-scan/assay/internal/evm"
)

// program is code cut into blocks, with what each does to the addresses on the stack.
type program struct {
	code    []byte
	blocks  []block
	blockAt []int32 // by program counter; -1 where none starts
	valid   evm.Destinations
	// solidity says that memory is allocated through the pointer at 0x40. Vyper gives each variable a fixed address.
	solidity bool
	compiler int
	// jumpedTo has the PUSHes whose value some jump has used.
	jumpedTo []bool
}

// token is a word on the stack as the graph sees it: one that a block found there, counted from the top,
// an address that it pushed, or anything else.
type token int32

const (
	other       token = -1
	addressMask token = -2 // 0xffffffff, with which solc cleans the address of a function
	loaded      token = -3 // from memory, just before a jump
	firstLabel  token = -4
)

func labelAt(pc int) token { return firstLabel - token(pc) }

func (t token) isLabel() bool { return t <= firstLabel }

// pushedAt returns the program counter of a label's PUSH.
func (t token) pushedAt() int { return int(firstLabel - t) }

type block struct {
	start, last, end int // program counters: last is that of its last instruction
	final            evm.Op
	size             int // in instructions
	// The block needs so many words, replaces the top pops of them with outs, and jumps to target.
	needs, pops int
	outs        []token
	target      token
	// savesTop says that it begins by moving the top word to memory, where Vyper before 0.3 keeps a return address.
	savesTop bool
	// touchesWorld says that it does more than to compute and to move memory.
	touchesWorld bool
	panics       uint8 // the code of the Panic error that it writes, if any
}

// The codes of solc's Panic(uint256).
const (
	panicAssert   = 0x01
	panicOverflow = 0x11
)

var (
	panicCodes    = []byte{panicAssert, panicOverflow, 0x12, 0x21, 0x22, 0x31, 0x32, 0x41, 0x51}
	panicSelector = []byte("\x4e\x48\x7b\x71")
)

func newProgram(code []byte) *program {
	p := &program{code: code, valid: evm.FindDestinations(code), jumpedTo: make([]bool, len(code))}
	p.blockAt = slices.Repeat([]int32{-1}, len(code)+34) // a PUSH that the end cuts short leads past it
	widths := p.labelWidths()
	var stack, outs []token
	for pc, done := 0, false; !done; pc = p.blocks[len(p.blocks)-1].end {
		done = pc >= len(code)
		p.blockAt[pc] = int32(len(p.blocks))
		b := block{start: pc, target: other}
		stack = p.summarise(&b, stack[:0], widths)
		outs = append(outs, stack[b.needs-b.pops:]...)
		b.outs = outs[len(outs)-len(stack)+b.needs-b.pops:]
		p.blocks = append(p.blocks, b)
	}
	p.identifyCompiler()
	return p
}

// labelWidths returns the set of PUSHes that jumps follow. Compilers push every address in the same few widths,
// which tells most numbers from addresses.
func (p *program) labelWidths() (widths uint64) {
	var before evm.Op
	runtime, _ := evm.SplitMetadata(p.code)
	for instruction := range evm.Disassemble(runtime) {
		if instruction.Op == evm.JUMP || instruction.Op == evm.JUMPI {
			widths |= 1 << before.DataSize()
		}
		before = instruction.Op
	}
	return widths
}

// summarise reads a block, and returns what it leaves in place of the words that it needs.
func (p *program) summarise(b *block, stack []token, widths uint64) []token {
	inPanic := false
	for pc := b.start; ; {
		instruction := evm.At(p.code, pc)
		op := instruction.Op
		pops, pushes := op.Stack()
		for ; len(stack) < pops; b.needs++ {
			stack = slices.Insert(stack, 0, token(b.needs))
		}
		top := len(stack) - 1
		switch {
		case op.IsPush():
			stack = append(stack, p.pushed(instruction, widths))
			if inPanic && b.panics == 0 && op == evm.PUSH1 && bytes.Contains(panicCodes, instruction.Data) && len(instruction.Data) == 1 {
				b.panics = instruction.Data[0]
			}
			inPanic = inPanic || bytes.HasPrefix(instruction.Data, panicSelector)
		case op.IsDup():
			stack = append(stack, stack[top+1-pops])
		case op.IsSwap():
			stack[top], stack[top+1-pops] = stack[top+1-pops], stack[top]
		case op == evm.AND && stack[top] == addressMask:
			stack = stack[:top]
		case op == evm.AND && stack[top-1] == addressMask:
			stack = append(stack[:top-1], stack[top])
		case op == evm.ADD && p.addsToCounter(pc):
			stack = append(stack[:top-1], labelAt(pc-1))
		case op == evm.MLOAD && evm.At(p.code, pc+1).Op == evm.JUMP:
			stack[top] = loaded
		default:
			b.savesTop = b.savesTop || op == evm.MSTORE && b.size == 2 && stack[top-1] == 0
			if op == evm.JUMP || op == evm.JUMPI {
				b.target = stack[top]
			}
			if stack = stack[:top+1-pops]; pushes > 0 {
				stack = append(stack, other)
			}
			b.touchesWorld = b.touchesWorld || touchesWorld(op)
		}
		b.size++
		b.last, b.final, pc = pc, op, instruction.Next()
		if op.Halts() || op == evm.JUMP || op == evm.JUMPI || pc >= len(p.code) || p.valid[pc] {
			b.end = pc
			break
		}
	}
	for b.pops = b.needs; b.pops > 0 && b.needs-b.pops < len(stack) && stack[b.needs-b.pops] == token(b.pops-1); {
		b.pops--
	}
	return stack
}

func touchesWorld(op evm.Op) bool {
	return op == evm.SLOAD || op == evm.SSTORE || op == evm.TLOAD || op == evm.TSTORE || op >= evm.LOG0 && !op.Fails()
}

func (p *program) pushed(push evm.Instruction, widths uint64) token {
	switch value := push.Value(); {
	case widths>>len(push.Data)&1 != 0 && len(push.Data) > 0 && p.valid.Has(&value):
		return labelAt(push.PC)
	case value.IsUint64() && value.Uint64() == 0xffffffff:
		return addressMask
	}
	return other
}

// returnDistance is what Vyper before 0.3 adds to the program counter, to make a return address.
const returnDistance = 6

func (p *program) addsToCounter(pc int) bool {
	return bytes.HasSuffix(p.code[:pc], []byte{byte(evm.PUSH1), returnDistance, byte(evm.PC)}) &&
		pc-1+returnDistance < len(p.code) && p.valid[pc-1+returnDistance]
}

// destination returns the block that a label stands for.
func (p *program) destination(label token) int32 {
	if evm.Op(p.code[label.pushedAt()]) == evm.PC {
		return p.blockAt[label.pushedAt()+returnDistance]
	}
	value := evm.At(p.code, label.pushedAt()).Value()
	return p.blockAt[value.Uint64()]
}

// identifyCompiler trusts metadata only for the version. Without one, it takes the oldest that fits the instructions.
func (p *program) identifyCompiler() {
	const opening = 8 // instructions within which solc sets its memory pointer
	const version4, version5, version8 = 4000, 5000, 8000
	runtime, metadata := evm.SplitMetadata(p.code)
	count := 0
	p.compiler = version4
	for instruction := range evm.Disassemble(runtime) {
		if count++; count <= opening && string(instruction.Data) == "\x40" {
			p.solidity = true
		}
		if instruction.Op == evm.STATICCALL {
			p.compiler = version5
		}
	}
	switch {
	case metadata.Language == "Solidity" && metadata.Version[1] > 0:
		p.solidity, p.compiler = true, 1000*int(metadata.Version[1])+int(metadata.Version[2])
	case !p.solidity, slices.ContainsFunc(p.blocks, func(b block) bool { return b.panics != 0 }):
		p.compiler = version8 // Vyper checks its arithmetic too
	}
}
