package lift

import (
	"math/bits"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
)

// record is the slots of a contract's storage, or of one element of a mapping or an array, by their number in it.
type record map[uint256.Int]*slot

func (r record) slot(number *uint256.Int) *slot {
	if r[*number] == nil {
		r[*number] = &slot{}
	}
	return r[*number]
}

// isStruct reports whether an element is more than one value.
func (r record) isStruct() bool {
	first := r[uint256.Int{}]
	return len(r) > 1 || len(r) == 1 && (first == nil || len(first.fields) > 1 || len(first.fields) == 1 && first.fields[0].offset > 0)
}

// slot is what the survey learns of a word of storage. Sets of bytes count from the low end.
type slot struct {
	// cuts has the bytes at which some mask begins or ends, and used those that are read or cleared.
	// shifted has the bytes from which the rest of the word is used.
	cuts, used, shifted uint32
	// numeric has the bytes at which something begins that is not a bool.
	numeric uint32
	// whole says that the word is used without a mask, and lowBit that it is tested as a string's is.
	whole, lowBit, signed bool
	account               bool
	sequence              bool
	element               record // of a mapping or an array
	written               []*ir.Value

	// fields are the variables that are packed in it; none if it is one word, of some shape.
	fields []field
	shape  ir.Shape
}

type field struct {
	offset, size int
	shape        ir.Shape
}

func (f field) bits() uint16 {
	switch f.shape {
	case ir.Flag:
		return 1
	case ir.SignedNumber:
		return 256
	}
	return uint16(8 * f.size)
}

// noteUse learns from an instruction on the slot's word, shifted down by offset bytes.
func (s *slot) noteUse(op evm.Op, offset int, with *ir.Value, first bool) {
	opcode, signed, _ := op.Arithmetic()
	by, byBytes := byteShift(opcode, with)
	kept, isMask := maskBytes(with)
	switch size, _ := with.Uint64(); {
	case op == evm.AND && size == 1 && offset == 0:
		s.lowBit = true
	case op == evm.AND && isMask:
		s.noteMask(kept, offset)
	case op == evm.SIGNEXTEND && first && size < wordSize-1:
		s.noteMask(byteRange(0, int(size)+1), offset)
		s.numeric |= 1 << offset
	case first && (op == evm.DIV || op == evm.SHR) && byBytes:
	case (first && op == evm.SHL || op == evm.MUL && by >= 12) && byBytes: // to the high end, as bytesN and packed encodings are
		s.noteMask(byteRange(0, wordSize-by), offset)
	case offset > 0:
		s.shifted, s.numeric = s.shifted|1<<offset, s.numeric|1<<offset
	default:
		s.whole, s.signed = true, s.signed || signed || op == evm.SLT || op == evm.SGT
		s.account = s.account || with.Op == ir.Caller && (op == evm.EQ || op == evm.XOR)
		if op != evm.MSTORE && isNumeric(op, with) {
			s.numeric |= 1
		}
	}
}

func (s *slot) noteMask(kept uint32, offset int) {
	kept <<= offset
	s.cuts |= kept ^ kept<<1
	if offset == 0 && kept>>(wordSize-1) != 0 { // it clears the way for a write
		kept = ^kept
	}
	s.used |= kept
}

// settle decides what a slot holds, once all its uses have been seen.
func (l *lifter) settle(r record) {
	for _, s := range r {
		switch l.settle(s.element); {
		case s.sequence && s.lowBit:
			s.shape = ir.Blob
		case s.sequence:
			s.shape = ir.Sequence
		case !l.solidity:
			s.shape = l.shapeOfWord(s)
		case s.used != 0 && !s.whole:
			l.divide(s)
		case s.signed:
			s.shape = ir.SignedNumber
		default:
			s.shape = ir.Number
		}
		s.written = nil
	}
}

func (l *lifter) divide(s *slot) {
	cuts, used := uint64(s.cuts|s.shifted)|1<<wordSize, s.used
	if s.shifted != 0 {
		used |= ^uint32(0) << (bits.Len32(s.shifted) - 1)
	}
	for offset := 0; offset < wordSize; {
		size := bits.TrailingZeros64(cuts>>(offset+1)) + 1
		if f := (field{offset, size, shapeOfWidth(8 * size)}); used>>offset&1 != 0 {
			if size == 1 && s.numeric>>offset&1 == 0 && l.onlyFlags(s, f) {
				f.shape = ir.Flag
			}
			s.fields = append(s.fields, f)
		}
		offset += size
	}
}

// onlyFlags reports whether nothing that is plainly a number is written to a field.
func (l *lifter) onlyFlags(s *slot, f field) bool {
	for _, word := range s.written {
		value := l.extract(word, f.offset, f.size, deepestPacking)
		if value == nil {
			continue
		}
		used := l.usages[value.Bare()]
		if value.Op == ir.Const && value.Bits > 1 || used != nil && used.bits > 1 || value.Bare().Op == ir.Add {
			return false
		}
	}
	return true
}

// shapeOfWord judges by what is written, since Vyper packs and masks nothing.
func (l *lifter) shapeOfWord(s *slot) ir.Shape {
	flags := len(s.written) > 0 && s.numeric == 0
	for _, value := range s.written {
		shape := shapeOfWidth(int(value.Bits))
		if used := l.usages[value]; used != nil {
			shape = used.shape
		}
		if flags = flags && (shape == ir.Flag || value.Op == ir.Not); shape == ir.Account {
			return ir.Account
		}
	}
	switch {
	case s.account:
		return ir.Account
	case flags:
		return ir.Flag
	}
	return ir.Number
}
