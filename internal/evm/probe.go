package evm

import (
	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
)

// knowledge says how much a probe knows of a word. What is computed from two words takes the greater.
type knowledge uint8

const (
	constant knowledge = iota
	verdict            // a comparison that the call data settles
	selected           // computed from the selector
	unknown
	longEnough // the size of the call data, of which all that is known is that it holds a selector
)

type word struct {
	uint256.Int
	is knowledge
}

// probe runs code on the few things that are known before any state is: its constants, and the selector.
type probe struct {
	code     []byte
	selector uint32
	empty    bool // the call has no data
	// matched says that the selector was found equal to something, and tabled that it chose which code to copy.
	matched, tabled bool

	stack  []word
	memory [probedMemory]byte
	known  [probedMemory]knowledge
}

// probedMemory covers the scratch space in which Vyper's dispatchers work.
const probedMemory = 64

// pop takes from below the stack too, so that a block can be run apart from what leads to it.
func (p *probe) pop() word {
	if len(p.stack) == 0 {
		return word{is: unknown}
	}
	top := p.stack[len(p.stack)-1]
	p.stack = p.stack[:len(p.stack)-1]
	return top
}

// step runs an instruction that neither jumps nor halts.
func (p *probe) step(instruction Instruction) {
	op := instruction.Op
	pops, pushes := op.Stack()
	for len(p.stack) < pops {
		p.stack = append([]word{{is: unknown}}, p.stack...)
	}
	result, height := word{is: unknown}, len(p.stack)
	switch {
	case op.IsPush():
		result = word{Int: instruction.Value()}
	case op.IsDup():
		p.stack = append(p.stack, p.stack[height-pops])
		return
	case op.IsSwap():
		p.stack[height-1], p.stack[height-pops] = p.stack[height-pops], p.stack[height-1]
		return
	default:
		var args [3]word
		for i := range pops {
			if arg := p.pop(); i < len(args) {
				args[i] = arg
			}
		}
		p.apply(op, &args, &result)
	}
	if pushes > 0 {
		p.stack = append(p.stack, result)
	}
}

func (p *probe) apply(op Op, args *[3]word, result *word) {
	x, y := &args[0], &args[1]
	switch op {
	case CALLDATASIZE:
		if result.is = longEnough; p.empty {
			result.is = verdict
		}
	case CALLDATALOAD:
		if x.is == constant && x.IsZero() {
			*result = word{uint256.Int{3: uint64(p.selector) << 32}, selected}
		}
	case MSTORE:
		content := y.Bytes32()
		p.store(x, content[:], min(y.is, unknown))
	case CODECOPY:
		if size := &args[2]; max(y.is, size.is) < unknown && size.LtUint64(probedMemory) && y.LtUint64(uint64(len(p.code))) {
			p.tabled = p.tabled || y.is == selected
			p.store(x, p.code[y.Uint64():min(y.Uint64()+size.Uint64(), uint64(len(p.code)))], y.is)
		}
	case MLOAD:
		if x.is < unknown && x.LtUint64(probedMemory-31) {
			at := x.Uint64()
			result.SetBytes32(p.memory[at:])
			result.is = constant
			for _, is := range p.known[at : at+32] {
				result.is = max(result.is, is)
			}
		}
	case ISZERO:
		p.compare(EQ, x, &word{}, result)
	case EQ, LT, GT:
		p.compare(op, x, y, result)
	default:
		p.calculate(op, x, y, result)
	}
}

func (p *probe) store(at *word, content []byte, is knowledge) {
	if at.is < unknown && at.LtUint64(probedMemory) {
		for i := range copy(p.memory[at.Uint64():], content) {
			p.known[int(at.Uint64())+i] = is
		}
	}
}

func (p *probe) compare(op Op, x, y, result *word) {
	const selectorSize = 4
	if op == GT {
		op, x, y = LT, y, x
	}
	holds := false
	switch result.is = min(max(x.is, y.is), verdict); {
	case x.is == longEnough && y.is == constant && (y.LtUint64(selectorSize) || op == LT && y.LtUint64(selectorSize+1)):
	case y.is == longEnough && x.is == constant && x.LtUint64(selectorSize):
		holds = op == LT
	case max(x.is, y.is) >= unknown:
		result.is = unknown
	case op == LT:
		holds = x.Lt(&y.Int)
	default:
		holds = x.Eq(&y.Int)
		p.noteMatch(x, y)
	}
	if holds {
		result.SetOne()
	}
}

func (p *probe) noteMatch(x, y *word) {
	if max(x.is, y.is) == selected && x.Int == y.Int && x.Int == (uint256.Int{uint64(p.selector)}) && !p.empty {
		p.matched = true
	}
}

func (p *probe) calculate(op Op, x, y, result *word) {
	opcode, signed, ok := op.Arithmetic()
	if !ok || max(x.is, y.is) >= unknown {
		return
	}
	if op == SUB || op == XOR {
		p.noteMatch(x, y)
	}
	if opcode == ir.Shl || opcode == ir.Shr {
		x, y = y, x
	}
	ir.Fold(&result.Int, opcode, signed, &x.Int, &y.Int)
	result.is = max(x.is, y.is)
}

// Arithmetic returns the IR's name for an operation on two numbers. A shift's operands are the other way round there.
func (op Op) Arithmetic() (opcode ir.Opcode, signed, ok bool) {
	opcode = arithmetic[op]
	return opcode, op == SDIV || op == SMOD || op == SAR, opcode != ir.Const
}

var arithmetic = [256]ir.Opcode{
	ADD: ir.Add, SUB: ir.Sub, MUL: ir.Mul, DIV: ir.Div, SDIV: ir.Div, MOD: ir.Mod, SMOD: ir.Mod, EXP: ir.Exp,
	AND: ir.BitAnd, OR: ir.BitOr, XOR: ir.BitXor, SHL: ir.Shl, SHR: ir.Shr, SAR: ir.Shr,
}
