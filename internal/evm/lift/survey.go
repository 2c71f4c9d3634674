package lift

import (
	"math/bits"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
)

// usage is the type of an argument, a result or an immutable variable. Compilers clean such a word
// before anything else, so the first thing that is done with it tells.
type usage struct {
	shape  ir.Shape
	bits   int // 0 until it is settled
	called bool
}

func (u *usage) settle(shape ir.Shape, bits int) {
	if u.bits == 0 {
		u.shape, u.bits = shape, bits
	}
}

func (u *usage) shapeOr(otherwise ir.Shape) ir.Shape {
	if u.bits == 0 {
		return otherwise
	}
	return u.shape
}

func usageAt(list *[]*usage, index int) *usage {
	for len(*list) <= index {
		*list = append(*list, &usage{})
	}
	return (*list)[index]
}

// bitsOf leaves every word whole in the survey, so that its masks are seen.
func (l *lifter) bitsOf(used *usage) int {
	if l.surveying || used.bits == 0 {
		return 256
	}
	return used.bits
}

func (l *lifter) watch(v *ir.Value, used *usage) *ir.Value {
	if l.surveying {
		l.usages[v] = used
	}
	return v
}

func shapeOfWidth(bits int) ir.Shape {
	switch bits {
	case 1:
		return ir.Flag
	case 160:
		return ir.Account
	}
	return ir.Number
}

// noteUse learns from one operand of an instruction; first says that it is the one that is shifted or divided.
func (l *lifter) noteUse(op evm.Op, v, with *ir.Value, first bool) {
	switch {
	case v.Op == ir.Param, v.Op == ir.Result, v.Op == ir.Load && v.Var.Space == ir.Immutable:
		if used := l.usages[v]; used != nil && used.bits == 0 {
			l.noteFirstUse(used, op, with, first)
		}
	case v.Data&ir.FromStorage == 0:
	case v.Op == ir.Narrow:
		if s, offset := l.shiftedSlot(v.X); s != nil && isNumeric(op, with) {
			s.numeric |= 1 << offset
		}
	default:
		if s, offset := l.shiftedSlot(v); s != nil {
			s.noteUse(op, offset, with, first)
		}
	}
}

func (l *lifter) noteFirstUse(used *usage, op evm.Op, with *ir.Value, first bool) {
	next := evm.At(l.code, l.pc+1)
	amount, known := with.Uint64()
	switch low, size := maskRun(with); {
	case op == evm.AND && size > 0 && low == 0:
		used.settle(shapeOfWidth(8*size), 8*size)
	case op == evm.SHR && first && !l.solidity && known && amount > 0 && amount < 256:
		used.settle(shapeOfWidth(int(amount)), int(amount))
	case op == evm.ISZERO && next.Op == evm.ISZERO && evm.At(l.code, evm.At(l.code, next.Next()).Next()).Op != evm.JUMPI:
		used.settle(ir.Flag, 1)
	case op == evm.SIGNEXTEND || op == evm.SLT || op == evm.SGT || op == evm.SDIV:
		used.settle(ir.SignedNumber, 256)
	case op != evm.MSTORE:
		used.settle(ir.Number, 256)
	}
}

// isNumeric reports whether an operation makes no sense on a bool.
func isNumeric(op evm.Op, with *ir.Value) bool {
	switch op {
	case evm.ISZERO, evm.AND, evm.OR, evm.SHL:
		return false
	case evm.EQ, evm.XOR, evm.SUB:
		return with.Op == ir.Const && with.Bits > 1 || op == evm.SUB && with.Bits > 8
	case evm.MUL:
		_, packs := byteShift(ir.Mul, with)
		return !packs
	}
	return true
}

// shiftedSlot returns the slot whose word v is, shifted down by so many bytes.
func (l *lifter) shiftedSlot(v *ir.Value) (s *slot, offset int) {
	if v.Op == ir.Shr || v.Op == ir.Div {
		var whole bool
		if offset, whole = byteShift(v.Op, v.Y); !whole {
			return nil, 0
		}
		v = v.X
	}
	if v.Op != ir.Load {
		return nil, 0
	}
	return l.slots[v.Var], offset
}

// byteShift returns by how many whole bytes an operand shifts, multiplies or divides.
func byteShift(op ir.Opcode, by *ir.Value) (count int, ok bool) {
	if by.Op != ir.Const {
		return 0, false
	}
	if op == ir.Shl || op == ir.Shr {
		return int(by.Num[0] / 8), by.Bits <= 8 && by.Num[0]%8 == 0
	}
	ones := 0
	for _, limb := range by.Num {
		ones += bits.OnesCount64(limb)
	}
	return int(by.Bits / 8), ones == 1 && by.Bits%8 == 1
}

// maskBytes returns the set of bytes that a constant keeps, counted from the low end, if it keeps or clears each whole.
func maskBytes(mask *ir.Value) (kept uint32, ok bool) {
	if mask.Op != ir.Const {
		return 0, false
	}
	for i := range wordSize {
		switch byte(mask.Num[i/8] >> (i % 8 * 8)) {
		case 0xff:
			kept |= 1 << i
		case 0:
		default:
			return 0, false
		}
	}
	return kept, true
}

// maskRun returns the one run of bytes that a mask keeps; size is 0 for any other value.
func maskRun(mask *ir.Value) (low, size int) {
	kept, _ := maskBytes(mask)
	low, size = bits.TrailingZeros32(kept), bits.OnesCount32(kept)
	if kept == 0 || kept != byteRange(low, size) {
		return 0, 0
	}
	return low, size
}

func byteRange(low, size int) uint32 { return uint32((uint64(1)<<size - 1) << low) }

// firstWithImmutables and firstWithTry are versions of solc.
const (
	firstWithTry        = 6000
	firstWithImmutables = 6005
)

// immutable stands for a word that a constructor has yet to fill in. Code that was never deployed does not say
// which uses are of one variable. So the accounts that are called count as one, all other accounts as another,
// and each number as its own.
func (l *lifter) immutable(at int) *ir.Value {
	used := l.immutables[at]
	if used == nil {
		used = &usage{}
		l.immutables[at] = used
	}
	number := uint64(at) + 2
	if !l.surveying && l.solidity && used.shape == ir.Account {
		if number = 0; used.called {
			number = 1
		}
	}
	variable := l.Root(ir.Immutable, uint256.NewInt(number), 0)
	variable.Shape, variable.Bits, variable.Name = used.shapeOr(ir.Word), uint16(l.bitsOf(used)), "an immutable value"
	l.at(l.pc)
	return l.watch(l.Read(l.Place(variable)), used)
}
