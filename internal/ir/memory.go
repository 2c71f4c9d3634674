package ir

import (
	"cmp"
	"slices"

	"github.com/holiman/uint256"
)

// Memory follows the words that instructions store, far enough to tell what is hashed, sent or returned.
type Memory struct{ words []storedWord }

type storedWord struct {
	base   *Value // nil for an absolute address
	offset int64
	value  *Value
}

const (
	wordSize = 32
	// rememberedWords bounds the cost of each access.
	rememberedWords = 64
)

// address splits a pointer into a base and a constant distance from it.
func address(at *Value) (base *Value, offset int64) {
	for at.Op == Add && at.Y.Op == Const && at.Y.Bits < 32 {
		at, offset = at.X, offset+int64(at.Y.Num.Uint64())
	}
	if at.Op == Const && at.Bits < 32 {
		return nil, offset + int64(at.Num.Uint64())
	}
	return at, offset
}

// Reset forgets everything.
func (m *Memory) Reset() { m.words = m.words[:0] }

// Store writes a word.
func (m *Memory) Store(at, value *Value) {
	base, offset := address(at)
	m.words = slices.DeleteFunc(m.words, func(w storedWord) bool { return w.base == base && w.offset == offset })
	if len(m.words) == rememberedWords {
		m.words = slices.Delete(m.words, 0, 1)
	}
	m.words = append(m.words, storedWord{base, offset, value})
}

// Load returns the word stored at an address, or nil if none is known.
func (m *Memory) Load(at *Value) *Value {
	base, offset := address(at)
	for _, w := range m.words {
		if w.base == base && w.offset == offset {
			return w.value
		}
	}
	return nil
}

func (m *Memory) overlapping(at, size *Value) (words []storedWord, start int64) {
	base, start := address(at)
	length, known := size.Uint64()
	if !known || length > 1<<20 {
		length = 1 << 20
	}
	for _, w := range m.words {
		if w.base == base && w.offset+wordSize > start && w.offset < start+int64(length) && length > 0 {
			words = append(words, w)
		}
	}
	slices.SortFunc(words, func(a, b storedWord) int { return cmp.Compare(a.offset, b.offset) })
	return words, start
}

// Words returns, in order, the stored words that overlap a range.
func (m *Memory) Words(at, size *Value) []*Value {
	words, _ := m.overlapping(at, size)
	values := make([]*Value, len(words))
	for i, w := range words {
		values[i] = w.value
	}
	return values
}

// Input fills in a call's Selector and Args from a range, and reports whether it could.
func (m *Memory) Input(call *Call, at, size *Value) bool {
	words, start := m.overlapping(at, size)
	head := slices.IndexFunc(words, func(w storedWord) bool {
		return w.value.Op == Const && w.offset <= start && w.offset+wordSize >= start+4 && !w.value.IsZero()
	})
	if head < 0 {
		return false
	}
	var selector uint256.Int
	selector.Rsh(words[head].value.Num, uint(8*(words[head].offset+wordSize-start-4)))
	call.Selector, call.HasSelector = uint32(selector.Uint64()), true
	for _, w := range words[head+1:] {
		call.Args = append(call.Args, unshifted(w.value))
	}
	return true
}
