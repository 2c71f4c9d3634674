package evm

import (
	"fmt"
	"iter"

	"github.com/holiman/uint256"
)

// Instruction is an operation where it stands in the code.
type Instruction struct {
	PC int
	Op Op
	// Data is what a PUSH pushes. It is short only where the code ends first.
	Data []byte
}

// At returns the instruction at a program counter. Past the end, code reads as STOP.
func At(code []byte, pc int) Instruction {
	if pc >= len(code) {
		return Instruction{PC: pc}
	}
	op := Op(code[pc])
	return Instruction{pc, op, code[pc+1 : min(pc+1+op.DataSize(), len(code))]}
}

// Disassemble yields the instructions of code, in order. Split off its metadata first, or that is read as instructions too.
func Disassemble(code []byte) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for pc := 0; pc < len(code) && yield(At(code, pc)); {
			pc += 1 + Op(code[pc]).DataSize()
		}
	}
}

// Next returns the program counter of the instruction that follows.
func (i Instruction) Next() int { return i.PC + 1 + i.Op.DataSize() }

// Value returns what a PUSH pushes.
func (i Instruction) Value() (value uint256.Int) {
	if value.SetBytes(i.Data); len(i.Data) < i.Op.DataSize() {
		value.Lsh(&value, uint(8*(i.Op.DataSize()-len(i.Data))))
	}
	return value
}

func (i Instruction) String() string {
	if len(i.Data) == 0 {
		return i.Op.String()
	}
	return fmt.Sprintf("%v 0x%x", i.Op, i.Data)
}

// Destinations says, for each byte of code, whether a jump may go there.
type Destinations []bool

// FindDestinations finds each JUMPDEST that is not part of a PUSH.
func FindDestinations(code []byte) Destinations {
	valid := make(Destinations, len(code))
	for instruction := range Disassemble(code) {
		valid[instruction.PC] = instruction.Op == JUMPDEST
	}
	return valid
}

// Has reports whether a jump may go to target.
func (d Destinations) Has(target *uint256.Int) bool {
	return target.LtUint64(uint64(len(d))) && d[target.Uint64()]
}
