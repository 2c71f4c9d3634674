package ir

// Truth returns the condition that x is not zero.
func (b *Builder) Truth(x *Value) *Value {
	if x.Bits == 1 {
		return x
	}
	return b.Not(b.Not(x))
}

// Not returns the condition that x is zero.
func (b *Builder) Not(x *Value) *Value {
	switch {
	case x.Op == Const:
		return b.Bool(x.IsZero())
	case x.Op == Not:
		return x.X
	case x.Bits > 1:
		return b.Equal(x, b.False)
	}
	return b.intern(node{op: Not, bits: 1, x: x})
}

func opposite(x, y *Value) bool { return x.Op == Not && x.X == y || y.Op == Not && y.X == x }

// And returns the condition that both hold.
func (b *Builder) And(x, y *Value) *Value { return b.connect(And, b.Truth(x), b.Truth(y), b.False) }

// Or returns the condition that either holds.
func (b *Builder) Or(x, y *Value) *Value { return b.connect(Or, b.Truth(x), b.Truth(y), b.True) }

// connect builds And or Or; decisive is the operand that settles it.
func (b *Builder) connect(op Opcode, x, y, decisive *Value) *Value {
	switch {
	case x == decisive || y == decisive || opposite(x, y):
		return decisive
	case x.Op == Const || x == y:
		return y
	case y.Op == Const:
		return x
	case x.Op == op && (opposite(x.X, y) || opposite(x.Y, y)), y.Op == op && (opposite(y.X, x) || opposite(y.Y, x)):
		return decisive
	case x.Op == op && x.Other(y) != nil:
		return x
	case y.Op == op && y.Other(x) != nil:
		return y
	}
	return b.intern(node{op: op, bits: 1, x: x, y: y})
}

// Equal returns the condition x == y.
func (b *Builder) Equal(x, y *Value) *Value {
	switch x, y = ordered(x, y); {
	case x == y:
		return b.True
	case y.Op != Const:
	case x.Op == Const, y.Bits > x.Bits, y == b.False && (x.Op == Self || x.Op == Deployer):
		return b.False
	case x.Bits == 1 && y == b.True:
		return x
	case x.Bits == 1:
		return b.Not(x)
	case x.Op == Select && (x.Y.Op == Const || x.Z.Op == Const):
		return b.Select(x.X, b.Equal(x.Y, y), b.Equal(x.Z, y))
	case y == b.False && (x.Op == Sub || x.Op == BitXor):
		return b.Equal(x.X, x.Y)
	}
	return b.intern(node{op: Equal, bits: 1, x: x, y: y})
}

// Less returns the condition x < y, on unsigned numbers.
func (b *Builder) Less(x, y *Value) *Value {
	switch {
	case x.Op == Const && y.Op == Const:
		return b.Bool(x.Num.Lt(y.Num))
	case x == y, y == b.False, x.Op == Const && (x.Bits > y.Bits || x.Bits == y.Bits && isMask(x)):
		return b.False
	case y.Op == Const && y.Bits > x.Bits:
		return b.True
	case x == b.False:
		return b.Truth(y)
	case y == b.True:
		return b.Not(x)
	}
	return b.intern(node{op: Less, bits: 1, x: x, y: y})
}

// SignedLess returns the condition x < y, on signed numbers.
func (b *Builder) SignedLess(x, y *Value) *Value {
	if x.Bits < 256 && y.Bits < 256 {
		return b.Less(x, y)
	}
	if x.Op == Const && y.Op == Const {
		return b.Bool(x.Num.Slt(y.Num))
	}
	return b.intern(node{op: Less, bits: 1, aux: Signed, x: x, y: y})
}

// Select returns cond ? yes : no.
func (b *Builder) Select(cond, yes, no *Value) *Value {
	if cond = b.Truth(cond); cond.Op == Not {
		cond, yes, no = cond.X, no, yes
	}
	if yes.Op == Select && yes.X == cond {
		yes = yes.Y
	}
	if no.Op == Select && no.X == cond {
		no = no.Z
	}
	switch flags := yes.Bits == 1 && no.Bits == 1; {
	case cond == b.True, yes == no:
		return yes
	case cond == b.False, yes == b.False && no.Op == Mul && cond.Op == Equal && cond.Y == b.False && no.Other(cond.X) != nil:
		return no // the second is SafeMath's short cut for a factor of zero
	case no.Op == Const && !flags && says(cond, yes, no):
		return no
	case flags && (yes == b.True || yes == cond):
		return b.Or(cond, no)
	case flags && (no == b.False || no == cond):
		return b.And(cond, yes)
	case flags && yes == b.False:
		return b.And(b.Not(cond), no)
	case flags && no == b.True:
		return b.Or(b.Not(cond), yes)
	}
	return b.intern(node{op: Select, bits: max(yes.Bits, no.Bits), x: cond, y: yes, z: no})
}

// says reports whether a condition holds only if v equals a constant, as in "if (a == 0 && b == 0) return; a = 0;".
func says(cond, v, constant *Value) bool {
	for ; cond.Op == And; cond = cond.X {
		if cond.Y.Op == Equal && cond.Y.X == v && cond.Y.Y == constant {
			return true
		}
	}
	return cond.Op == Equal && cond.X == v && cond.Y == constant
}

// Literals calls visit for each of the simple conditions that must have a certain outcome for cond to have the given one.
func Literals(cond *Value, holds bool, visit func(atom *Value, holds bool)) {
	const most = 256 // shared operands could make the tree far larger than the graph
	budget := most
	var walk func(*Value, bool)
	walk = func(cond *Value, holds bool) {
		switch budget--; {
		case budget < 0:
		case cond.Op == Not:
			walk(cond.X, !holds)
		case cond.Op == And && holds, cond.Op == Or && !holds:
			walk(cond.X, holds)
			walk(cond.Y, holds)
		default:
			visit(cond, holds)
		}
	}
	walk(cond, holds)
}
