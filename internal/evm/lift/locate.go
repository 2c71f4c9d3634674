package lift

import (
	"sync"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/keccak"
)

// location is a slot of storage: one of the contract's own, or of the element whose place is holder.
type location struct {
	*slot
	space    ir.Space
	holder   *ir.Value
	siblings record
	number   uint256.Int
	// inString is the place of the string that the slot is a piece of, if it is.
	inString *ir.Value
}

const deepestNesting = 8

// isSlotLike reports whether v is a hash, or lies near one.
func isSlotLike(v *ir.Value) bool {
	for depth := 0; v.Op == ir.Add && depth < 4; depth++ {
		if v.Y.Op == ir.Hash || v.Y.Op == ir.Const && v.Y.Bits > 200 {
			return true
		}
		v = v.X
	}
	return v.Op == ir.Hash || v.Op == ir.Const && v.Bits > 200
}

// sum is a slot's number, taken apart.
type sum struct {
	constant    uint256.Int
	hash, index *ir.Value
}

func (l *lifter) addTo(s *sum, v *ir.Value, depth int) {
	switch {
	case v.Op == ir.Const:
		s.constant.Add(&s.constant, v.Num)
	case v.Op == ir.Hash && s.hash == nil:
		s.hash = v
	case v.Op == ir.Add && depth > 0 && (v.Y.Op == ir.Const || isSlotLike(v.X) || isSlotLike(v.Y)):
		l.addTo(s, v.X, depth-1)
		l.addTo(s, v.Y, depth-1)
	case v.Op == ir.Sub && depth > 0 && v.Y.Op == ir.Const && isSlotLike(v.X):
		s.constant.Sub(&s.constant, v.Y.Num)
		l.addTo(s, v.X, depth-1)
	case s.index == nil:
		s.index = v
	default:
		s.index = l.Binary(ir.Add, s.index, v)
	}
}

// chosen splits the number of a slot that a Select chooses.
func (l *lifter) chosen(number *ir.Value) (cond, yes, no *ir.Value) {
	offset := l.False
	if number.Op == ir.Add && number.Y.Op == ir.Const && number.Y.Bits < 32 {
		number, offset = number.X, number.Y
	}
	if number.Op != ir.Select {
		return nil, nil, nil
	}
	return number.X, l.Binary(ir.Add, number.Y, offset), l.Binary(ir.Add, number.Z, offset)
}

// locate undoes the compilers' layout: the hash of a key and a slot is an element of a mapping,
// the hash of a slot begins an array, and a small distance from either is a field.
func (l *lifter) locate(space ir.Space, number *ir.Value, depth int) location {
	var s sum
	l.addTo(&s, number, 6)
	if s.hash == nil && s.index != nil && s.index.Op == ir.Varying { // a loop steps through the slots
		if start := l.FindData(s.index, ir.FromAnything, isSlotLike); start != nil {
			l.addTo(&s, start, 6)
		}
	}
	if s.hash == nil && s.constant.BitLen() > 200 {
		l.unfold(&s)
	}
	switch {
	case depth == 0:
	case s.hash == nil && s.index == nil:
		return l.root(space, &s.constant)
	case s.hash == nil && s.index.Op == ir.Select && s.constant.IsZero():
		yes, no := l.locate(space, s.index.Y, depth/2), l.locate(space, s.index.Z, depth/2)
		yes.holder, yes.siblings = l.Select(s.index.X, l.placeOf(yes, 0), l.placeOf(no, 0)), nil
		yes.number.Clear()
		return yes
	case s.hash == nil && (!s.constant.IsZero() || s.index.Op == ir.Varying && s.index.X.IsZero()):
		return l.member(l.root(space, &s.constant), s.index, &uint256.Int{})
	case s.hash != nil && s.hash.X.Op == ir.Encode && s.hash.X.X != nil:
		if at, ok := l.hashed(space, &s, depth); ok {
			return at
		}
	}
	place := l.PlaceAt(space, number) // which knows the layouts that are written by hand, and name a mapping by a seed
	if place.Op != ir.Place || place.Var.Root().Slot.IsZero() {
		place = l.Element(l.Place(l.Root(ir.Foreign, &uint256.Int{}, 0)), number)
	}
	return location{slot: &slot{}, space: space, holder: place}
}

func (l *lifter) root(space ir.Space, number *uint256.Int) location {
	return location{slot: l.storage[space].slot(number), space: space, number: *number}
}

func (l *lifter) hashed(space ir.Space, s *sum, depth int) (at location, ok bool) {
	words := s.hash.X.X
	switch {
	case words.Y == nil && words.X.Op != ir.BitOr:
		array := l.locate(space, words.X, depth-1)
		array.sequence = true
		if s.index == nil {
			return l.member(array, l.Const(&s.constant), &uint256.Int{}), true
		}
		return l.member(array, s.index, &s.constant), true
	case words.Y == nil || words.Y.Y != nil:
		return at, false
	}
	key, base := words.X, words.Y.X
	if !l.solidity {
		key, base = base, key
	}
	if base.Op != ir.Const && base.Op != ir.Select && !isSlotLike(base) {
		return at, false
	}
	if at = l.element(l.locate(space, base, depth-1), ir.Map, key, &s.constant); s.index != nil {
		at = l.member(at, s.index, &uint256.Int{})
	}
	return at, true
}

// member returns a slot of an array's element. A multiplied index shows that elements take several slots.
func (l *lifter) member(array location, index *ir.Value, distance *uint256.Int) location {
	switch wide := (index.Op == ir.Mul || index.Op == ir.Shl) && index.Y.Op == ir.Const && index.Y.Bits <= 8; {
	case wide && distance.BitLen() <= 8:
		return l.element(array, ir.Sequence, index.X, distance)
	case distance.Sign() < 0:
		index = l.Binary(ir.Sub, index, l.Const(new(uint256.Int).Neg(distance)))
	default:
		index = l.Binary(ir.Add, index, l.Const(distance))
	}
	return l.element(array, ir.Sequence, index, &uint256.Int{})
}

func (l *lifter) element(container location, shape ir.Shape, key *ir.Value, number *uint256.Int) location {
	if container.element == nil {
		container.element = record{}
	}
	place := l.placeOf(container, 0)
	at := location{slot: container.element.slot(number), space: container.space, siblings: container.element, number: *number}
	if container.shape == ir.Blob {
		shape, at.inString = ir.Blob, place
	}
	if container.sequence || shape == ir.Map { // the first slot of an array of fixed size is also its first element
		describe(place, shape, 256)
	}
	at.holder = l.Element(place, key)
	return at
}

// preimage is what the optimiser hashed ahead of time: an array's slot, or a mapping's with a constant key.
type preimage struct {
	digest, slot uint256.Int
	key          *uint256.Int
}

// nearby is all but the lowest bits of a digest, which fields and constant indexes change.
type nearby [3]uint64

func digestOf(words ...*uint256.Int) (digest uint256.Int) {
	var content []byte
	for _, word := range words {
		bytes := word.Bytes32()
		content = append(content, bytes[:]...)
	}
	sum := keccak.Sum(content)
	return *digest.SetBytes32(sum[:])
}

var arrayStarts = sync.OnceValue(func() map[nearby]preimage {
	const slots = 512 // upgradeable contracts leave gaps of 50
	starts := make(map[nearby]preimage, slots)
	for number := range uint64(slots) {
		digest := digestOf(uint256.NewInt(number))
		starts[nearby(digest[1:])] = preimage{digest: digest, slot: uint256.Int{number}}
	}
	return starts
})

// unfold turns a constant back into the hash that it is, if that is known.
func (l *lifter) unfold(s *sum) {
	from, known := arrayStarts()[nearby(s.constant[1:])]
	if !known {
		if from, known = l.preimages[nearby(s.constant[1:])]; !known {
			return
		}
	}
	if s.constant.Sub(&s.constant, &from.digest); from.key == nil {
		s.hash = l.Hash(l.Encode(false, l.Const(&from.slot)))
	} else {
		s.hash = l.Hash(l.Encode(false, l.Const(from.key), l.Const(&from.slot)))
	}
}

// findPreimages tries the constants of the code as keys of each mapping, if some slots look like hashes.
// It reports whether it explained any.
func (l *lifter) findPreimages() bool {
	const mostHashes = 4096
	wanted := map[nearby]bool{}
	var mappings []uint256.Int
	for number, s := range l.storage[ir.Persistent] {
		if number.BitLen() > 200 {
			wanted[nearby(number[1:])] = true
		} else if s.element != nil && !s.sequence {
			mappings = append(mappings, number)
		}
	}
	if len(wanted) == 0 || len(mappings) == 0 || !l.solidity {
		return false
	}
	keys := []uint256.Int{{0}, {1}, {2}, {3}, {4}, {0xdead}}
	seen := map[uint256.Int]bool{}
	for instruction := range evm.Disassemble(l.code) {
		if value := instruction.Value(); len(instruction.Data) >= 18 && !seen[value] && len(keys)*len(mappings) < mostHashes {
			seen[value], keys = true, append(keys, value)
		}
	}
	for _, mapping := range mappings {
		for i := range keys {
			if digest := digestOf(&keys[i], &mapping); wanted[nearby(digest[1:])] {
				l.preimages[nearby(digest[1:])] = preimage{digest, mapping, &keys[i]}
			}
		}
	}
	return len(l.preimages) > 0
}
