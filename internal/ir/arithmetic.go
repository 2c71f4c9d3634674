package ir

import "github.com/holiman/uint256"

// Binary returns x op y for an opcode from Add to BitXor, on unsigned words that wrap.
func (b *Builder) Binary(op Opcode, x, y *Value) *Value { return b.binary(op, 0, x, y) }

// SignedBinary is Binary for signed operands.
func (b *Builder) SignedBinary(op Opcode, x, y *Value) *Value {
	if op == Div || op == Mod || op == Shr {
		return b.binary(op, Signed, x, y)
	}
	return b.binary(op, 0, x, y)
}

func (b *Builder) binary(op Opcode, aux int32, x, y *Value) *Value {
	if x.Op == Const && y.Op == Const {
		var result uint256.Int
		return b.Const(Fold(&result, op, aux == Signed, x.Num, y.Num))
	}
	if op == Add || op == Mul || op >= BitAnd {
		x, y = ordered(x, y)
	}
	if simpler := b.identity(op, x, y); simpler != nil {
		return simpler
	}
	bits := uint16(256)
	if aux != Signed {
		bits = min(widthOf(op, x, y), 256)
	}
	return b.intern(node{op: op, bits: bits, aux: aux, x: x, y: y})
}

// ordered gives the operands of a commutative operation one order, with any constant second.
func ordered(x, y *Value) (first, second *Value) {
	if x.Op == Const || y.Op != Const && x.ID > y.ID {
		return y, x
	}
	return x, y
}

// Fold sets result to x op y, as the EVM computes it, and returns it.
func Fold(result *uint256.Int, op Opcode, signed bool, x, y *uint256.Int) *uint256.Int {
	shift := uint(256)
	if y.LtUint64(256) {
		shift = uint(y.Uint64())
	}
	switch {
	case op == Add:
		return result.Add(x, y)
	case op == Sub:
		return result.Sub(x, y)
	case op == Mul:
		return result.Mul(x, y)
	case op == Div && signed:
		return result.SDiv(x, y)
	case op == Div:
		return result.Div(x, y)
	case op == Mod && signed:
		return result.SMod(x, y)
	case op == Mod:
		return result.Mod(x, y)
	case op == Exp:
		return result.Exp(x, y)
	case op == Shl:
		return result.Lsh(x, shift)
	case op == Shr && signed:
		return result.SRsh(x, shift)
	case op == Shr:
		return result.Rsh(x, shift)
	case op == BitAnd:
		return result.And(x, y)
	case op == BitOr:
		return result.Or(x, y)
	}
	return result.Xor(x, y)
}

// identity returns a simpler value that equals x op y, or nil.
func (b *Builder) identity(op Opcode, x, y *Value) *Value {
	switch {
	case y == b.False && op == Exp:
		return b.True
	case y == b.False && (op == Mul || op == Div || op == Mod || op == BitAnd),
		x == b.False && (op == Div || op == Mod || op == Shl || op == Shr),
		x == y && (op == Sub || op == BitXor):
		return b.False
	case y == b.False, y == b.True && (op == Mul || op == Div || op == Exp), x == y && (op == BitAnd || op == BitOr):
		return x
	case op == Sub && x.Op == Add:
		return x.Other(y)
	case op == Sub && y.Op == Sub && y.X == x:
		return y.Y
	case op == BitAnd && x.Bits == 1 && y.Bits == 1:
		return b.And(x, y)
	case op == BitOr && x.Bits == 1 && y.Bits == 1:
		return b.Or(x, y)
	case op == BitAnd && y.Op == Const && isMask(y):
		return b.Narrow(x, int(y.Bits))
	case op == Shr && x.Op == Shl && x.Y == y && y.Op == Const && y.Num.LtUint64(256):
		return b.Narrow(x.X, 256-int(y.Num.Uint64()))
	}
	return nil
}

func isMask(constant *Value) bool {
	var next uint256.Int
	return !constant.IsZero() && next.AddUint64(constant.Num, 1).And(&next, constant.Num).IsZero()
}

func widthOf(op Opcode, x, y *Value) uint16 {
	amount, known := y.Uint64()
	switch {
	case op == Add:
		return max(x.Bits, y.Bits) + 1
	case op == Mul:
		return x.Bits + y.Bits
	case op == Div && y.Op == Const:
		return max(x.Bits+1, y.Bits+1) - y.Bits
	case op == Shr && known:
		return uint16(max(int(x.Bits)-int(min(amount, 256)), 1))
	case op == Div, op == Shr:
		return x.Bits
	case op == Mod, op == BitAnd:
		return min(x.Bits, y.Bits)
	case op == BitOr, op == BitXor:
		return max(x.Bits, y.Bits)
	case op == Shl && known:
		return x.Bits + uint16(min(amount, 256))
	}
	return 256
}

// Narrow returns the low bits of x.
func (b *Builder) Narrow(x *Value, bits int) *Value {
	switch {
	case int(x.Bits) <= bits:
		return x
	case x.Op == Const:
		var low uint256.Int
		return b.Const(low.Lsh(x.Num, uint(256-bits)).Rsh(&low, uint(256-bits)))
	case x.Op == Narrow:
		x = x.X
	}
	return b.intern(node{op: Narrow, bits: uint16(bits), aux: int32(bits), x: x})
}

// BitNot returns x with every bit flipped.
func (b *Builder) BitNot(x *Value) *Value {
	return b.Binary(BitXor, x, b.Const(new(uint256.Int).SetAllOne()))
}
