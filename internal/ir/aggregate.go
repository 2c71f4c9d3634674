package ir

import (
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/keccak"
)

// List returns a list of values, or nil for none.
func (b *Builder) List(items ...*Value) (list *Value) {
	for _, item := range slices.Backward(items) {
		list = b.intern(node{op: List, bits: 256, x: item, y: list})
	}
	return list
}

// Encode returns the ABI encoding of some values.
func (b *Builder) Encode(packed bool, items ...*Value) *Value {
	n := node{op: Encode, bits: 256, x: b.List(items...)}
	if packed {
		n.aux = Packed
	}
	return b.intern(n)
}

// Hash returns the hash of x. The Keccak-256 of a literal is a constant, as it is in compiled code.
func (b *Builder) Hash(x *Value) *Value {
	content := x
	if x.Op == Encode && x.Aux == Packed && x.X != nil && x.X.Y == nil {
		content = x.X.X
	}
	switch {
	case content.Op == Text:
		return b.digest([]byte(b.TextOf(content)))
	case x.Op == Encode && x.Aux != Packed && x.X != nil && x.X.Y == nil && x.X.X.Op == Const && x.X.X.Bits > 200:
		word := x.X.X.Num.Bytes32() // an ERC-7201 root; a small constant may be an array's slot, and stays visible
		return b.digest(word[:])
	}
	return b.intern(node{op: Hash, bits: 256, x: x})
}

func (b *Builder) digest(content []byte) *Value {
	digest := keccak.Sum(content)
	return b.Const(new(uint256.Int).SetBytes32(digest[:]))
}

// With returns a struct or an array with one member replaced.
func (b *Builder) With(aggregate, key, member *Value) *Value {
	return b.intern(node{op: With, bits: 256, x: aggregate, y: key, z: member})
}

// Get returns a member, of some width, of a struct or an array.
func (b *Builder) Get(aggregate, key *Value, bits int) *Value {
	budget := 64
	return b.get(aggregate, key, uint16(bits), &budget)
}

func (b *Builder) get(aggregate, key *Value, bits uint16, budget *int) *Value {
	for aggregate.Op == With && aggregate.Y != key && aggregate.Y.Op == Const && key.Op == Const {
		aggregate = aggregate.X
	}
	switch *budget--; {
	case aggregate == b.False, aggregate.Op == Array:
		return b.False
	case aggregate.Op == With && aggregate.Y == key:
		return aggregate.Z
	case *budget <= 0:
	case aggregate.Op == With:
		return b.Select(b.Equal(aggregate.Y, key), aggregate.Z, b.get(aggregate.X, key, bits, budget))
	case aggregate.Op == Select:
		return b.Select(aggregate.X, b.get(aggregate.Y, key, bits, budget), b.get(aggregate.Z, key, bits, budget))
	}
	return b.intern(node{op: Get, bits: bits, aux: int32(bits), x: aggregate, y: key})
}

// Len returns the length of an array that is not in storage.
func (b *Builder) Len(array *Value) *Value {
	for array.Op == With {
		array = array.X
	}
	switch array.Op {
	case Array:
		return array.X
	case Text:
		return b.Int(uint64(len(b.TextOf(array))))
	case Load:
		return b.Load(b.Length(array.X))
	}
	return b.intern(node{op: Len, bits: 64, x: array})
}
