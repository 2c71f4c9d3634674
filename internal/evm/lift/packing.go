package lift

import (
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
)

// part is a field of a packed word that has been loaded, with what it held then.
type part struct {
	field
	place, value *ir.Value
}

// deepestPacking bounds the masks and shifts that a field is followed through.
const deepestPacking = 12

// unpacked returns the result of an instruction that takes a field out of a packed word, and records the read. It is nil for any other.
func (l *lifter) unpacked(op evm.Op, x, y *ir.Value) *ir.Value {
	if (op == evm.AND || op == evm.MUL) && x.Op == ir.Const {
		x, y = y, x
	}
	if x.Data&ir.FromUnknown == 0 || y.Op != ir.Const || len(l.packed) == 0 || x.Op == ir.Unknown && l.packed[x] == nil {
		return nil
	}
	opcode, _, _ := op.Arithmetic()
	by, byBytes := byteShift(opcode, y)
	var offset, size, up int
	switch {
	case op == evm.AND:
		offset, size = maskRun(y)
		up = offset
	case op == evm.SIGNEXTEND && y.Bits <= 5:
		size = int(y.Num[0]) + 1
	case (op == evm.SHR || op == evm.DIV) && byBytes:
		offset, size = by, wordSize-by
	case (op == evm.SHL || op == evm.MUL) && byBytes:
		size, up = wordSize-by, by
	}
	if size == 0 || size == wordSize {
		return nil
	}
	l.taken, l.packingWork = l.taken[:0], 0
	value := l.extract(x, offset, size, deepestPacking)
	if value == nil || len(l.taken) == 0 && op != evm.AND {
		return nil
	}
	l.at(l.pc)
	for _, p := range l.taken {
		l.Record(ir.Read, p.value).Place = p.place
	}
	return l.Binary(ir.Shl, value, l.Int(uint64(8*up)))
}

// extract returns some bytes of v, counted from its low end, by undoing masks and shifts. It is nil if they are
// of a packed word but are not one of its fields. The parts that it takes are added to l.taken.
func (l *lifter) extract(v *ir.Value, offset, size, depth int) *ir.Value {
	const mostWork = 200
	switch l.packingWork++; {
	case int(v.Bits) <= 8*offset || size <= 0:
		return l.False
	case offset == 0 && int(v.Bits) <= 8*size && v.Data&ir.FromUnknown == 0:
		return v
	case v.Op == ir.Unknown && l.packed[v] != nil:
		return l.takePart(l.packed[v], offset, size)
	case depth > 0 && (l.packingWork < mostWork || l.surveying && depth > deepestPacking-6):
		if value, done := l.extractWithin(v, offset, size, depth-1); done {
			return value
		}
	}
	return l.Narrow(l.Binary(ir.Shr, v, l.Int(uint64(8*offset))), 8*size)
}

func (l *lifter) takePart(parts []part, offset, size int) *ir.Value {
	for _, p := range parts {
		if p.offset == offset && p.size == size {
			l.taken = append(l.taken, p)
			return p.value
		}
	}
	return nil
}

func (l *lifter) extractWithin(v *ir.Value, offset, size, depth int) (value *ir.Value, done bool) {
	switch v.Op {
	case ir.BitOr:
		if x, y := l.extract(v.X, offset, size, depth), l.extract(v.Y, offset, size, depth); x != nil && y != nil {
			return l.Binary(ir.BitOr, x, y), true
		}
		return nil, true
	case ir.Select:
		if v.Data&ir.FromUnknown == 0 && offset == 0 {
			break
		}
		if y, z := l.extract(v.Y, offset, size, depth), l.extract(v.Z, offset, size, depth); y != nil && z != nil {
			return l.Select(v.X, y, z), true
		}
		return nil, true
	case ir.Narrow:
		if v.Aux%8 == 0 {
			return l.extract(v.X, offset, min(size, int(v.Aux/8)-offset), depth), true
		}
	case ir.BitAnd:
		wanted := byteRange(offset, size)
		if kept, isMask := maskBytes(v.Y); isMask && kept&wanted == 0 {
			return l.False, true
		} else if isMask && kept&wanted == wanted {
			return l.extract(v.X, offset, size, depth), true
		}
	case ir.Shl, ir.Mul:
		if by, ok := byteShift(v.Op, v.Y); ok && offset+size <= by {
			return l.False, true
		} else if ok && offset >= by {
			return l.extract(v.X, offset-by, size, depth), true
		}
	case ir.Shr, ir.Div:
		if by, ok := byteShift(v.Op, v.Y); ok && v.Aux != ir.Signed {
			return l.extract(v.X, offset+by, min(size, wordSize-offset-by), depth), true
		}
	}
	return nil, false
}
