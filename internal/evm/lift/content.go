package lift

import (
	"cmp"
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
)

// mostWords bounds what is read of the arguments, results or log in a range of memory.
const mostWords = 24

// pointer splits an address into a constant and the rest, which is nil if there is none.
// A pointer that a loop moves counts from where it began.
func (l *lifter) pointer(at *ir.Value) (base int64, rest *ir.Value) {
	var walk func(v *ir.Value, depth int)
	walk = func(v *ir.Value, depth int) {
		switch offset, known := offsetOf(v); {
		case known:
			base += offset
		case v.Op == ir.Add && depth > 0:
			walk(v.X, depth-1)
			walk(v.Y, depth-1)
		case v.Op == ir.Sub && depth > 0 && v.Y.Op == ir.Const && v.Y.Bits < 32:
			base -= int64(v.Y.Num[0])
			walk(v.X, depth-1)
		default:
			if v.Op == ir.Varying && depth > 0 {
				start, _ := l.pointerStart(v.X)
				base += start
			}
			if rest != nil {
				v = l.Binary(ir.Add, rest, v)
			}
			rest = v
		}
	}
	walk(at, 5)
	return base, rest
}

func (l *lifter) pointerStart(v *ir.Value) (int64, bool) {
	for v.Op == ir.Varying {
		v = v.X
	}
	if v.Op == ir.Add {
		v = v.Y
	}
	return offsetOf(v)
}

// index turns a distance in bytes into the number of a word.
func (l *lifter) index(offset int64, rest *ir.Value) *ir.Value {
	words := l.Int(uint64(max(offset, 0) / wordSize))
	switch {
	case rest == nil:
		return words
	case rest.Op == ir.Mul && rest.Y == l.Int(wordSize), rest.Op == ir.Shl && rest.Y == l.Int(5):
		rest = rest.X
	}
	return l.Binary(ir.Add, rest, words)
}

func (l *lifter) load(at *ir.Value) *ir.Value { return l.loadChosen(at, deepestChoice) }

// deepestChoice bounds the Selects that an address is followed through.
const deepestChoice = 3

func (l *lifter) loadChosen(at *ir.Value, depth int) *ir.Value {
	base, rest := l.pointer(at)
	switch {
	case rest == nil:
		return l.word(base)
	case rest.Op == ir.Select && depth > 0:
		offset := l.Int(uint64(max(base, 0)))
		return l.Select(rest.X, l.loadChosen(l.Binary(ir.Add, rest.Y, offset), depth-1), l.loadChosen(l.Binary(ir.Add, rest.Z, offset), depth-1))
	}
	if s := l.spanAt(base); s != nil && !s.array.IsZero() {
		return l.Get(s.array, l.index(base-s.at, rest), 256)
	}
	return l.Get(l.literalAt(base), l.index(0, rest), 256)
}

// literalAt returns the words that were stored one by one from an address on, as an array.
func (l *lifter) literalAt(at int64) *ir.Value {
	const longest = 8
	count := int64(longest)
	if length, known := offsetOf(l.word(at - wordSize)); known && length > 0 {
		count = min(count, length)
	}
	var members []*ir.Value
	for _, c := range l.read(at, at+count*wordSize, nil) {
		members = append(members, c.value)
	}
	return l.Unknown(256, members...)
}

// word returns what lies at an address. One that is made of several words' bytes keeps them, for when it is stored again.
func (l *lifter) word(at int64) *ir.Value {
	if l.solidity && at == freePointer {
		return l.Int(uint64(l.free))
	}
	var buffer [4]cell
	cells := l.read(at, at+wordSize, buffer[:0])
	switch {
	case len(cells) == 1 && cells[0].size == wordSize:
		return cells[0].value
	case len(cells) > 0:
	case l.spanAt(at) != nil:
		s := l.spanAt(at)
		return l.Get(s.array, l.index(at-s.at, nil), 256)
	case at == zeroWord && l.solidity:
		return l.False
	default:
		return l.Unknown(256)
	}
	var content [wordSize]byte
	var parts []*ir.Value
	for i, c := range cells {
		if cells[i].at -= at; c.value.Op == ir.Const {
			bytes := c.value.Num.Bytes32()
			copy(content[c.at-at:], bytes[c.from:c.from+c.size])
		} else {
			parts = append(parts, c.value)
		}
	}
	if parts == nil {
		return l.Const(new(uint256.Int).SetBytes32(content[:]))
	}
	mixed := l.Unknown(256, parts...)
	l.mixed[mixed] = slices.Clone(cells)
	return mixed
}

func (l *lifter) store(at, value *ir.Value) {
	base, rest := l.pointer(at)
	switch {
	case base < 0:
	case rest != nil:
		l.storeMember(base, rest, value)
	case l.solidity && base == freePointer:
		if free, known := offsetOf(value); known {
			l.free = free
		} else {
			l.free += region
		}
	case l.solidity && (base == 0 || base == wordSize):
		l.scratch[base/wordSize] = value
	default:
		if l.solidity && base == l.free && isSelector(value) { // a call's input begins, and what was left beyond is stale
			l.replace(base, base+region)
			l.addSpan(base, nil, l.False)
		}
		l.storeWord(base, value)
	}
}

func isSelector(v *ir.Value) bool {
	return v.Op == ir.Const && v.Num[3] != 0 && v.Num[0]|v.Num[1]|v.Num[2]|v.Num[3]<<32 == 0
}

// storeWord also knows how compilers write only the first bytes of a word: they mask them, and add the rest of what is there.
func (l *lifter) storeWord(at int64, value *ir.Value) {
	size := int64(wordSize)
	if value.Op == ir.BitOr {
		for _, low := range [...]*ir.Value{value.X, value.Y} {
			if low.Op == ir.Narrow && low.Aux%8 == 0 && l.liesAt(at, low.X) {
				value, size = value.Other(low), wordSize-int64(low.Aux/8)
				break
			}
			if from, kept := maskRun(cmp.Or(low.Y, low)); low.Op == ir.BitAnd && from+kept == wordSize && l.mixed[low.X] != nil {
				value, size = low, int64(kept)
				break
			}
		}
	}
	if value.Op == ir.BitAnd && value.Y.Op == ir.Const && (size < wordSize || l.mixed[value.X] != nil) {
		value = value.X
	}
	if value.Op != ir.Unknown || l.mixed[value] == nil {
		l.put(cell{at: at, size: int32(size), value: value})
		return
	}
	l.spill(at)
	l.replace(at, at+size)
	for _, c := range l.mixed[value] {
		if c.at < size {
			c = c.clipped(0, size)
			c.at += at
			l.put(c)
		}
	}
}

func (l *lifter) liesAt(at int64, v *ir.Value) bool {
	return v.Op == ir.Unknown || v == l.word(at)
}

// storeMember stores a word at a computed place in an array. A loop that copies an array leaves that array.
func (l *lifter) storeMember(base int64, rest, value *ir.Value) {
	l.loose = value
	isLength := func(v *ir.Value) bool { return v.Op == ir.Len }
	if rest.Any&ir.FromLoop == 0 && (rest.Op != ir.Mul || value.IsZero()) && l.FindData(rest, ir.FromInput|ir.FromCall, isLength) != nil { // past the end of something: padding, or the next part of an encoding
		return
	}
	if copied := value.Bare(); copied.Op == ir.Get && copied.Y.Any&ir.FromLoop != 0 {
		l.replace(base, min(l.addSpan(base, nil, copied.X), base+wordSize))
		return
	}
	var array *ir.Value
	at := base
	if s := l.spanAt(base); s != nil && !s.array.IsZero() {
		array, at = s.array, s.at
	} else {
		array = l.literalAt(base)
	}
	l.addSpan(at, nil, l.With(array, l.index(base-at, rest), value))
}

// fill puts an array, or zeros, in a range.
func (l *lifter) fill(at, size, array *ir.Value) {
	if base, known := offsetOf(at); known && !size.IsZero() {
		l.spill(base)
		end := l.addSpan(base, size, array)
		if size.Op != ir.Const && !l.solidity { // Vyper's next variable may be near
			end = base + wordSize
		}
		l.replace(base, end)
	}
}

func (l *lifter) copyMemory(to, from, size *ir.Value) {
	target, hasTarget := offsetOf(to)
	origin, hasOrigin := offsetOf(from)
	length, hasLength := offsetOf(size)
	if !hasTarget || !hasOrigin || !hasLength {
		l.fill(to, size, l.bytes(from, size))
		return
	}
	cells := l.read(origin, origin+length, nil)
	if s := l.spanAt(origin); s != nil {
		l.addSpan(target, size, s.array)
	}
	for i := range cells {
		cells[i].at += target - origin
	}
	l.spill(target)
	l.replace(target, target+length, cells...)
}

func (l *lifter) copyCode(to, from, size *ir.Value) {
	target, hasTarget := offsetOf(to)
	origin, hasOrigin := offsetOf(from)
	length, hasLength := offsetOf(size)
	switch {
	case hasOrigin && origin >= int64(len(l.code)) && l.solidity:
		l.fill(to, size, l.False)
	case !hasTarget || !hasOrigin || !hasLength || length == 0 || length > wordSize:
		l.fill(to, size, l.Unknown(256))
	case origin >= int64(len(l.code)): // Vyper's immutable variables follow the code once it is deployed
		l.put(cell{at: target, size: int32(length), value: l.immutable(int(origin))})
	default:
		var content [wordSize]byte
		copy(content[:length], l.code[origin:])
		l.put(cell{at: target, size: int32(length), value: l.Const(new(uint256.Int).SetBytes32(content[:]))})
	}
}

// words returns the words of a range. If its size is not known, they are those that were stored in a row.
func (l *lifter) words(at, size *ir.Value) (words []*ir.Value) {
	base, known := offsetOf(at)
	if !known {
		return []*ir.Value{l.Unknown(256, at)}
	}
	length, known := offsetOf(size)
	for offset := int64(0); len(words) < mostWords && (!known || offset < length); offset += wordSize {
		if first, last := l.overlapping(base+offset, base+offset+wordSize); !known && first == last {
			if s := l.spanAt(base + offset); s != nil && !s.array.IsZero() {
				words = append(words, s.array)
			}
			break
		}
		words = append(words, l.word(base+offset))
	}
	return words
}

// bytes returns the content of a range as one value: an array that lies there, or an encoding.
func (l *lifter) bytes(at, size *ir.Value) *ir.Value {
	base, hasBase := offsetOf(at)
	length, hasLength := offsetOf(size)
	if !hasBase || !hasLength || length > mostWords*wordSize {
		words := l.words(at, size)
		if len(words) == 1 {
			return words[0]
		}
		return l.Encode(true, words...)
	}
	var buffer [4]cell
	var items []*ir.Value
	packed, covered := false, int64(0)
	for _, c := range l.read(base, base+length, buffer[:0]) {
		if c.size < wordSize && c.value.Op == ir.Shl && c.value.Y.Op == ir.Const {
			c.value = c.value.X
		} else if c.size < wordSize && c.from == 0 && c.value.Op == ir.Const {
			c.value = l.Text(string(constantBytes([]cell{c})))
		}
		items, packed, covered = append(items, c.value), packed || c.size < wordSize, covered+int64(c.size)
	}
	if s := l.spanAt(base + length - 1); covered < length && s != nil {
		items = append(items, s.array)
	} else if covered < length {
		items = append(items, l.Unknown(256))
	}
	return l.Encode(packed, items...)
}

func (l *lifter) hash(at, size *ir.Value) *ir.Value {
	if text, isText := l.text(at, size); isText {
		return l.Hash(l.Text(text))
	}
	content := l.bytes(at, size)
	if slot := l.loose; size.Op != ir.Const && slot != nil && (isSlotLike(slot) || slot.Op == ir.Const && slot.Bits <= 10) {
		content = l.Encode(false, content, slot) // a mapping with a string for its key
	}
	return l.Hash(content)
}

// text returns a range that holds only constants, such as a signature that old compilers hash at run time.
// One or two words are left out, since they may be a slot and a key.
func (l *lifter) text(at, size *ir.Value) (string, bool) {
	base, hasBase := offsetOf(at)
	length, hasLength := offsetOf(size)
	if !hasBase || !hasLength || length == wordSize || length == 2*wordSize || length > mostWords*wordSize {
		return "", false
	}
	content := constantBytes(l.read(base, base+length, nil))
	return string(content), len(content) == int(length)
}

// constantBytes returns the bytes of those cells that are constants.
func constantBytes(cells []cell) (content []byte) {
	for _, c := range cells {
		if c.value.Op == ir.Const {
			word := c.value.Num.Bytes32()
			content = append(content, word[c.from:c.from+c.size]...)
		}
	}
	return content
}
