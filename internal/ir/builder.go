package ir

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/slab"
)

// Builder makes the values and variables of one contract. It is not safe for concurrent use.
type Builder struct {
	True, False *Value // also 1 and 0
	Variables   []*Variable

	table     []*Value // open addressing
	moved     []*Value // while the table grows
	count     int32
	small     [257]*Value
	roots     map[rootKey]*Variable
	texts     []string
	textIndex map[string]int32
	fresh     int32
	allowance int
	walks     []*marks // not in use

	values    slab.Arena[Value]
	numbers   slab.Arena[uint256.Int]
	ops       slab.Arena[Op]
	blocks    slab.Arena[Block]
	preds     slab.Arena[*Block]
	frames    slab.Arena[Frame]
	variables slab.Arena[Variable]
	pairs     slab.Arena[pair]
	flow      flowBuffers
}

const firstTable = 1024

var spareBuilders = sync.Pool{New: func() any {
	return &Builder{table: make([]*Value, firstTable), roots: map[rootKey]*Variable{}, textIndex: map[string]int32{}}
}}

// NewBuilder returns an empty Builder.
func NewBuilder() *Builder {
	b, _ := spareBuilders.Get().(*Builder)
	b.False, b.True = b.Int(0), b.Int(1)
	return b
}

// Release lets a later Builder use this one's memory. Nothing that it made may be used afterwards.
// Calling it is optional.
func (b *Builder) Release() {
	const mostWorthKeeping = 1 << 17
	if b.count > mostWorthKeeping {
		return
	}
	clear(b.table)
	clear(b.small[:])
	clear(b.roots)
	clear(b.textIndex)
	b.table, b.Variables, b.texts, b.count, b.fresh = b.table[:firstTable], nil, nil, 0, 0
	b.allowance = 0
	b.values.Reset()
	b.numbers.Reset()
	b.ops.Reset()
	b.blocks.Reset()
	b.preds.Reset()
	b.frames.Reset()
	b.variables.Reset()
	b.pairs.Reset()
	spareBuilders.Put(b)
}

// NewFrame returns a copy of frame, allocated with the contract.
func (b *Builder) NewFrame(frame Frame) *Frame {
	kept := b.frames.New()
	*kept = frame
	return kept
}

func idOf(v *Value) uint64 {
	if v == nil {
		return 0
	}
	return uint64(v.ID)
}

func mix(h, x uint64) uint64 {
	h = (h ^ x) * 0x9E3779B97F4A7C15
	return h ^ h>>32
}

// node is what tells one value from another.
type node struct {
	op      Opcode
	bits    uint16
	aux     int32
	x, y, z *Value
	v       *Variable
	source  *Op
}

// intern returns the one value that n describes.
func (b *Builder) intern(n node) *Value {
	key := mix(mix(uint64(n.op)<<32|uint64(uint32(n.aux)), idOf(n.x)<<32|idOf(n.y)), idOf(n.z))
	if n.v != nil {
		key = mix(key, uint64(n.v.ID))
	} else if n.source != nil { // calls that are alike but for their place would all collide
		key = mix(key, uint64(uintptr(unsafe.Pointer(n.source))))
	}
	hash, mask := uint32(key), uint32(len(b.table)-1)
	slot := hash & mask
	for ; b.table[slot] != nil; slot = (slot + 1) & mask {
		if v := b.table[slot]; v.hash == hash && v.Op == n.op && v.X == n.x && v.Y == n.y && v.Z == n.z &&
			v.Aux == n.aux && v.Var == n.v && v.Source == n.source {
			return v
		}
	}
	v := b.values.New()
	v.Op, v.Bits, v.Aux, v.X, v.Y, v.Z, v.Var, v.Source = n.op, n.bits, n.aux, n.x, n.y, n.z, n.v, n.source
	v.inherit()
	b.insert(v, hash, slot)
	return v
}

// inherit works out what a value draws on from its operands.
func (v *Value) inherit() {
	var data Origin
	for _, operand := range [...]*Value{v.X, v.Y, v.Z} {
		if operand != nil {
			data |= operand.Data
			v.Any |= operand.Any
			v.variables |= operand.variables
		}
	}
	switch v.Op {
	case Select:
		data, v.Ref = v.Y.Data|v.Z.Data, v.Y.Ref && v.Z.Ref
	case Get:
		data = v.X.Data
	case With:
		data = v.X.Data | v.Z.Data
	case Place:
		data, v.Ref = 0, true
		v.variables |= v.Var.bit()
	case Load, Result, Success, Balance, CodeSize, BlockHash, Signer:
		data = 0
	}
	v.Data = data | ownOrigin[v.Op]
	v.Any |= v.Data
}

func (b *Builder) insert(v *Value, hash, slot uint32) {
	b.count++
	v.ID, v.hash, b.table[slot] = b.count, hash, v
	if 2*int(b.count) < len(b.table) {
		return
	}
	b.moved = b.moved[:0]
	for _, v := range b.table {
		if v != nil {
			b.moved = append(b.moved, v)
		}
	}
	clear(b.table)
	b.table = slices.Grow(b.table, 3*len(b.table))[:4*len(b.table)]
	mask := uint32(len(b.table) - 1)
	for _, v := range b.moved {
		for slot = v.hash & mask; b.table[slot] != nil; {
			slot = (slot + 1) & mask
		}
		b.table[slot] = v
	}
}

// Size returns the number of values made so far.
func (b *Builder) Size() int { return int(b.count) }

// Const returns a constant.
func (b *Builder) Const(n *uint256.Int) *Value {
	hash, mask := uint32(mix(mix(mix(mix(1, n[0]), n[1]), n[2]), n[3])), uint32(len(b.table)-1)
	slot := hash & mask
	for ; b.table[slot] != nil; slot = (slot + 1) & mask {
		if v := b.table[slot]; v.hash == hash && v.Op == Const && *v.Num == *n {
			return v
		}
	}
	v := b.values.New()
	v.Num, v.Bits = b.numbers.New().Set(n), uint16(max(n.BitLen(), 1))
	b.insert(v, hash, slot)
	return v
}

// Int returns a small constant.
func (b *Builder) Int(n uint64) *Value {
	if n >= uint64(len(b.small)) {
		return b.Const(&uint256.Int{n})
	}
	if b.small[n] == nil {
		b.small[n] = b.Const(&uint256.Int{n})
	}
	return b.small[n]
}

// Bool returns True or False.
func (b *Builder) Bool(holds bool) *Value {
	if holds {
		return b.True
	}
	return b.False
}

// Text returns a literal string.
func (b *Builder) Text(text string) *Value {
	index, known := b.textIndex[text]
	if !known {
		index = int32(len(b.texts))
		b.texts, b.textIndex[text] = append(b.texts, text), index
	}
	return b.intern(node{op: Text, bits: 256, aux: index})
}

// TextOf returns the content of a Text.
func (b *Builder) TextOf(v *Value) string { return b.texts[v.Aux] }

// Env returns something that the transaction or its block provides, from Caller to ChainID.
func (b *Builder) Env(op Opcode) *Value {
	bits := uint16(256)
	switch op {
	case Caller, TxOrigin, Deployer, Self, Coinbase:
		bits = 160
	case Timestamp, BlockNumber, GasLimit, GasLeft, ChainID:
		bits = 64
	case CallValue, GasPrice, BaseFee:
		bits = 128 // more than all the ether there is
	}
	return b.intern(node{op: op, bits: bits})
}

// Apply returns a value of one operand that needs no folding: BlockHash, CodeSize, Signer or Array.
func (b *Builder) Apply(op Opcode, x *Value) *Value {
	if op == Signer {
		return b.intern(node{op: op, bits: 160, x: x})
	}
	return b.intern(node{op: op, bits: 256, x: x})
}

// Func returns a pointer to the internal function that the front end knows by a number.
func (b *Builder) Func(number int) *Value {
	return b.intern(node{op: Func, bits: 64, aux: int32(number)})
}

// Unknown returns a new value that equals no other and may depend on the given ones.
func (b *Builder) Unknown(bits int, inputs ...*Value) *Value {
	b.fresh++
	return b.intern(node{op: Unknown, bits: uint16(bits), aux: b.fresh, x: b.List(inputs...)})
}

// Varying returns a new value for a local that a loop changes.
func (b *Builder) Varying(bits int, before *Value) *Value {
	b.fresh++
	return b.intern(node{op: Varying, bits: uint16(bits), aux: b.fresh, x: before})
}

// Param returns a new argument.
func (b *Builder) Param(index, bits int) *Value { return b.leaf(Param, int32(index), bits, FromInput) }

// Symbol returns a new stand-in for an account (FromActor) or a number (FromQuantity).
func (b *Builder) Symbol(origin Origin) *Value {
	b.fresh++
	if origin == FromActor {
		return b.leaf(Symbol, b.fresh, 160, origin)
	}
	return b.leaf(Symbol, b.fresh, 256, origin)
}

func (b *Builder) leaf(op Opcode, aux int32, bits int, origin Origin) *Value {
	v := b.values.New()
	b.count++
	v.Op, v.Aux, v.Bits, v.ID, v.Data, v.Any = op, aux, uint16(bits), b.count, origin, origin
	return v
}
