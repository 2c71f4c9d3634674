package tokenizer

import (
	"container/heap"
	"fmt"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// byteSpellings gives each byte a visible character, in which a vocabulary is written.
func byteSpellings() (spellings [256]string) {
	next := rune(256)
	for b := range rune(256) {
		spellings[b] = string(b)
		if b <= ' ' || b >= 0x7f && b <= 0xa0 || b == 0xad {
			spellings[b] = string(next)
			next++
		}
	}
	return spellings
}

type class uint8

const (
	other class = iota
	letter
	number
	space
)

func classify(r rune) class {
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsSpace(r):
		return space
	case unicode.IsNumber(r):
		return number
	}
	return other
}

// byteLevelWords splits as GPT-2's pattern does:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func byteLevelWords(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			n := firstWordLength(text)
			if !yield(text[:n]) {
				return
			}
			text = text[n:]
		}
	}
}

func firstWordLength(text string) int {
	if text[0] == '\'' {
		for _, contraction := range []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
			if strings.HasPrefix(text, contraction) {
				return len(contraction)
			}
		}
	}
	start := 0
	if text[0] == ' ' && len(text) > 1 {
		start = 1
	}
	first, _ := utf8.DecodeRuneInString(text[start:])
	kind := classify(first)
	length := strings.IndexFunc(text[start:], func(r rune) bool { return classify(r) != kind })
	if length < 0 {
		return len(text)
	}
	end := start + length
	if _, last := utf8.DecodeLastRuneInString(text[:end]); kind == space && end > last {
		return end - last // the last space goes with the next word, or stands alone
	}
	return end
}

type pair struct{ left, right int32 }

type merge struct{ rank, id int32 }

type bpe struct {
	bytes       [256]int32
	merges      map[pair]merge
	prefixSpace bool
	caches      sync.Pool // of map[string][]int32
}

const (
	cachedWords  = 1 << 16
	cachedLength = 128
)

func newBPE(m *model, prefixSpace bool) (*bpe, error) {
	b := &bpe{merges: make(map[pair]merge, len(m.Merges)), prefixSpace: prefixSpace}
	b.caches.New = func() any { return map[string][]int32{} }
	for value, spelling := range byteSpellings() {
		id, found := m.Vocab[spelling]
		if !found {
			id = -1 // the reference leaves such a byte out
		}
		b.bytes[value] = id
	}
	for rank, rule := range m.Merges {
		left, hasLeft := m.Vocab[rule[0]]
		right, hasRight := m.Vocab[rule[1]]
		id, hasBoth := m.Vocab[rule[0]+rule[1]]
		if !hasLeft || !hasRight || !hasBoth {
			return nil, fmt.Errorf("the merge of %q and %q does not fit the vocabulary", rule[0], rule[1])
		}
		b.merges[pair{left, right}] = merge{int32(rank), id}
	}
	return b, nil
}

func (b *bpe) appendWords(ids []int32, text string) []int32 {
	if b.prefixSpace && text != "" && text[0] != ' ' {
		text = " " + text
	}
	cache := b.caches.Get().(map[string][]int32)
	defer b.caches.Put(cache)
	for word := range byteLevelWords(text) {
		pieces, cached := cache[word]
		if !cached {
			pieces = b.encodeWord(word)
			if len(cache) == cachedWords {
				clear(cache)
			}
			if len(word) <= cachedLength {
				cache[strings.Clone(word)] = pieces
			}
		}
		ids = append(ids, pieces...)
	}
	return ids
}

// encodeWord applies the earliest-learned merge, leftmost first, until none applies.
func (b *bpe) encodeWord(word string) []int32 {
	type symbol struct{ id, previous, next int32 }
	symbols := make([]symbol, 0, len(word))
	for _, value := range []byte(word) {
		if at := int32(len(symbols)); b.bytes[value] >= 0 {
			symbols = append(symbols, symbol{b.bytes[value], at - 1, at + 1})
		}
	}
	end := int32(len(symbols))
	mergeAt := func(at int32) (m merge, found bool) {
		if at >= 0 && symbols[at].next < end {
			m, found = b.merges[pair{symbols[at].id, symbols[symbols[at].next].id}]
		}
		return m, found
	}
	var pending queue
	offer := func(at int32) {
		if m, found := mergeAt(at); found {
			heap.Push(&pending, entry{int64(m.rank), pair{left: at}})
		}
	}
	for at := range end {
		offer(at)
	}
	for len(pending) > 0 {
		next := heap.Pop(&pending).(entry)
		at := next.left
		m, found := mergeAt(at)
		if !found || int64(m.rank) != next.priority {
			continue // a neighbour was merged first
		}
		absorbed := &symbols[symbols[at].next]
		symbols[at].id, symbols[at].next, absorbed.id = m.id, absorbed.next, -1
		if absorbed.next < end {
			symbols[absorbed.next].previous = at
		}
		offer(symbols[at].previous)
		offer(at)
	}
	var ids []int32
	for at := int32(0); at < end; at = symbols[at].next {
		ids = append(ids, symbols[at].id)
	}
	return ids
}

type entry struct {
	priority int64
	pair
}

// queue is a heap that gives the lowest priority first, and breaks ties by the pair.
type queue []entry

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)   { *q = append(*q, x.(entry)) }

func (q queue) Less(i, j int) bool {
	a, b := q[i], q[j]
	if a.priority != b.priority {
		return a.priority < b.priority
	}
	return a.left < b.left || a.left == b.left && a.right < b.right
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
