package lift

import (
	"slices"
	"sort"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
)

const (
	wordSize = 32
	// Solidity keeps two words of scratch space, the pointer to free memory, and a word that stays zero.
	freePointer = 0x40
	zeroWord    = 0x60
	// region is the room given to an allocation whose size is not known, so that every pointer stays a constant.
	region = 1 << 16
	// mostCells and mostSpans bound the cost of each access.
	mostCells = 512
	mostSpans = 32
)

// cell is some bytes of a word, from its byte number from on, where they lie in memory.
type cell struct {
	at         int64
	size, from int32
	value      *ir.Value
}

func (c cell) end() int64 { return c.at + int64(c.size) }

// span is a range of memory that holds an array, whose words are its members. Cells lie over it.
type span struct {
	at, end int64
	array   *ir.Value
}

// memory is what a path has stored. Paths share it until one writes.
type memory struct {
	cells  []cell // in order, and apart
	spans  []span // oldest first
	shared bool
	// free is Solidity's pointer, and scratch the two words below it. They change most, so they are kept out of the cells.
	free    int64
	scratch [2]*ir.Value
	// loose is the last word stored at an address that is not a constant.
	loose *ir.Value
}

func offsetOf(v *ir.Value) (int64, bool) {
	if v.Op != ir.Const || v.Bits > 48 {
		return 0, false
	}
	return int64(v.Num[0]), true
}

func (m *memory) own() {
	if m.shared {
		m.cells, m.spans, m.shared = append(make([]cell, 0, len(m.cells)+8), m.cells...), slices.Clone(m.spans), false
	}
}

// overlapping returns the bounds of the cells that have bytes in a range.
func (m *memory) overlapping(at, end int64) (first, last int) {
	first = sort.Search(len(m.cells), func(i int) bool { return m.cells[i].end() > at })
	for last = first; last < len(m.cells) && m.cells[last].at < end; {
		last++
	}
	return first, last
}

func (c cell) clipped(at, end int64) cell {
	if c.at < at {
		c.at, c.size, c.from = at, c.size-int32(at-c.at), c.from+int32(at-c.at)
	}
	c.size = int32(min(c.end(), end) - c.at)
	return c
}

// spill makes cells of the scratch space, before an access that does not keep to its two words.
func (m *memory) spill(at int64) {
	if at >= freePointer {
		return
	}
	for i, value := range m.scratch {
		if value != nil {
			m.replace(int64(i)*wordSize, int64(i+1)*wordSize, cell{at: int64(i) * wordSize, size: wordSize, value: value})
		}
	}
	m.scratch = [2]*ir.Value{}
}

// replace puts cells, or nothing, in place of a range.
func (m *memory) replace(at, end int64, cells ...cell) {
	first, last := m.overlapping(at, end)
	if first == last && len(cells) == 0 {
		return
	}
	m.own()
	var buffer [4]cell
	kept := buffer[:0]
	if first < last && m.cells[first].at < at {
		kept = append(kept, m.cells[first].clipped(0, at))
	}
	kept = append(kept, cells...)
	if first < last && m.cells[last-1].end() > end {
		kept = append(kept, m.cells[last-1].clipped(end, end+wordSize))
	}
	if m.cells = slices.Replace(m.cells, first, last, kept...); len(m.cells) > mostCells {
		m.cells = slices.Delete(m.cells, mostCells/4, mostCells/2) // the first are Vyper's variables, and the last are in use
	}
}

func (m *memory) put(c cell) {
	m.spill(c.at)
	m.replace(c.at, c.end(), c)
}

// read returns the cells of a range, with the parts of one word made whole again.
func (m *memory) read(at, end int64, into []cell) []cell {
	if at == 0 && end <= freePointer && end%wordSize == 0 && m.scratch[0] != nil && (end == wordSize || m.scratch[1] != nil) {
		for i := range end / wordSize {
			into = append(into, cell{at: i * wordSize, size: wordSize, value: m.scratch[i]})
		}
		return into
	}
	m.spill(at)
	first, last := m.overlapping(at, end)
	for _, c := range m.cells[first:last] {
		c = c.clipped(at, end)
		if n := len(into) - 1; n >= 0 && into[n].value == c.value && into[n].end() == c.at && into[n].from+into[n].size == c.from {
			into[n].size += c.size
		} else {
			into = append(into, c)
		}
	}
	return into
}

func (m *memory) spanAt(at int64) *span {
	for i, s := range slices.Backward(m.spans) {
		if s.at <= at && at < s.end {
			return &m.spans[i]
		}
	}
	return nil
}

// addSpan lays an array at an address. If its size is not known, it ends with its allocation.
func (m *memory) addSpan(at int64, size, array *ir.Value) (end int64) {
	length, known := int64(0), false
	if size != nil {
		length, known = offsetOf(size)
	}
	if end = at + length; !known {
		if end = at + region/2; at < m.free {
			end = min(end, m.free)
		}
	}
	m.own()
	if m.spans = slices.DeleteFunc(m.spans, func(s span) bool { return s.at == at }); len(m.spans) == mostSpans {
		m.spans = slices.Delete(m.spans, 0, 1)
	}
	m.spans = append(m.spans, span{at, end, array})
	return end
}

// mergeMemory makes b what either path may have stored, and calls differ with each pair of words to choose between.
// What only one has stored is kept: the other cannot point there.
func (l *lifter) mergeMemory(a, b *memory, differ func(from *ir.Value, into **ir.Value)) {
	b.free = max(a.free, b.free)
	for i, value := range a.scratch {
		if b.scratch[i] == nil {
			b.scratch[i] = value
		} else if value != nil && value != b.scratch[i] && l.node.readsScratch(l.code) {
			differ(value, &b.scratch[i])
		}
	}
	for _, s := range a.spans {
		if !slices.ContainsFunc(b.spans, func(known span) bool { return known.at == s.at }) && len(b.spans) < mostSpans {
			b.own()
			b.spans = append(b.spans, s)
		}
	}
	if len(a.cells) == 0 || len(a.cells) == len(b.cells) && &a.cells[0] == &b.cells[0] {
		return
	}
	merged, rest := make([]cell, 0, len(a.cells)+len(b.cells)), a.cells
	for _, c := range b.cells {
		for ; len(rest) > 0 && rest[0].at < c.at; rest = rest[1:] {
			if rest[0].end() <= c.at && (len(merged) == 0 || merged[len(merged)-1].end() <= rest[0].at) {
				merged = append(merged, rest[0])
			}
		}
		merged = append(merged, c)
		if len(rest) == 0 || rest[0].at != c.at || rest[0].value == c.value || rest[0].size != c.size || rest[0].from != c.from {
			continue
		}
		if !l.solidity || c.at >= freePointer {
			differ(rest[0].value, &merged[len(merged)-1].value)
		}
	}
	for _, c := range rest {
		if len(merged) == 0 || merged[len(merged)-1].end() <= c.at {
			merged = append(merged, c)
		}
	}
	if b.shared {
		b.spans = slices.Clone(b.spans)
	}
	b.cells, b.shared = merged, false
}

// readsScratch reports whether a block hashes before it has filled the scratch space, as the optimiser's shared tails do.
func (b *block) readsScratch(code []byte) bool {
	stores := 0
	for pc := b.start; pc <= b.last && stores < 2; {
		instruction := evm.At(code, pc)
		switch pc = instruction.Next(); instruction.Op {
		case evm.MSTORE:
			stores++
		case evm.KECCAK256:
			return true
		}
	}
	return false
}
