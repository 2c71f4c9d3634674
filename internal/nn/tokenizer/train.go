package tokenizer

import (
	"container/heap"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// TrainBPE learns a byte-level vocabulary like RoBERTa's, of at most size tokens.
func TrainBPE(texts iter.Seq[string], size int) (*Tokenizer, error) {
	spellings := byteSpellings()
	l := newLearner(slices.Concat(bpeSpecials, spellings[:]), "")
	l.count(texts, byteLevelWords, func(word string) (symbols []string) {
		for _, b := range []byte(word) {
			symbols = append(symbols, spellings[b])
		}
		return symbols
	})
	merges, err := l.learn(size)
	if err != nil {
		return nil, err
	}
	return bpeSpec(l.vocab, merges).build()
}

// TrainWordPiece learns a vocabulary like BERT's, of at most size tokens.
func TrainWordPiece(texts iter.Seq[string], size int, lowercase bool) (*Tokenizer, error) {
	l := newLearner(wordPieceSpecials, "##")
	s := wordPieceSpec(l.vocab, lowercase)
	words := func(text string) iter.Seq[string] { return bertWords(s.Normalizer.apply(text)) }
	l.count(texts, words, func(word string) []string {
		symbols := strings.Split(word, "")
		for i := 1; i < len(symbols); i++ {
			symbols[i] = l.prefix + symbols[i]
		}
		return symbols
	})
	if _, err := l.learn(size); err != nil {
		return nil, err
	}
	return s.build()
}

// learner joins the most frequent pair of neighbouring symbols, again and again.
type learner struct {
	prefix string // marks a symbol that does not start a word
	tokens []string
	vocab  vocabulary
	words  []word
	pairs  map[pair]*pairUse
}

type word struct {
	symbols []int32
	count   int64
}

type pairUse struct {
	count int64
	words []int // those that have held the pair
}

// longestLearned keeps blobs of data from taking up the vocabulary.
const longestLearned = 100

func newLearner(tokens []string, prefix string) *learner {
	l := &learner{prefix: prefix, vocab: vocabulary{}, pairs: map[pair]*pairUse{}}
	for _, token := range tokens {
		l.id(token)
	}
	return l
}

func (l *learner) id(token string) int32 {
	if _, known := l.vocab[token]; !known {
		l.vocab[token] = int32(len(l.tokens))
		l.tokens = append(l.tokens, token)
	}
	return l.vocab[token]
}

func (l *learner) count(texts iter.Seq[string], words func(string) iter.Seq[string], spell func(string) []string) {
	counts := map[string]*int64{}
	for text := range texts {
		for w := range words(text) {
			if count := counts[w]; count != nil {
				*count++
			} else if utf8.RuneCountInString(w) <= longestLearned {
				counts[strings.Clone(w)] = new(int64(1))
			}
		}
	}
	for i, text := range slices.Sorted(maps.Keys(counts)) {
		w := word{count: *counts[text]}
		for _, symbol := range spell(text) {
			w.symbols = append(w.symbols, l.id(symbol))
		}
		l.words = append(l.words, w)
		l.tally(i, 1, nil)
	}
}

// tally adds a word's pairs to the counts, or with a sign of -1 takes them away.
func (l *learner) tally(index int, sign int64, touched map[pair]bool) {
	w := l.words[index]
	for i := 1; i < len(w.symbols); i++ {
		p := pair{w.symbols[i-1], w.symbols[i]}
		use := l.pairs[p]
		if use == nil {
			use = new(pairUse)
			l.pairs[p] = use
		}
		use.count += sign * w.count
		if sign > 0 {
			use.words = append(use.words, index)
		}
		if touched != nil {
			touched[p] = true
		}
	}
}

func (l *learner) learn(size int) (merges []mergeRule, err error) {
	if len(l.tokens) > size {
		return nil, fmt.Errorf("a vocabulary of %d is too small: the characters and markers alone take %d", size, len(l.tokens))
	}
	var best queue
	for p, use := range l.pairs {
		heap.Push(&best, entry{-use.count, p})
	}
	for len(l.tokens) < size && len(best) > 0 {
		top := heap.Pop(&best).(entry)
		if count := l.pairs[top.pair].count; count != -top.priority || count < 2 {
			continue // out of date, or too rare to learn from
		}
		left, right := l.tokens[top.left], l.tokens[top.right]
		merges = append(merges, mergeRule{left, right})
		for p := range l.join(top.pair, l.id(left+strings.TrimPrefix(right, l.prefix))) {
			heap.Push(&best, entry{-l.pairs[p].count, p})
		}
	}
	return merges, nil
}

// join replaces a pair in every word, and returns the pairs whose counts may have changed.
func (l *learner) join(p pair, id int32) map[pair]bool {
	touched, holders := map[pair]bool{}, l.pairs[p].words
	l.pairs[p].words = nil
	slices.Sort(holders)
	for _, index := range slices.Compact(holders) {
		l.tally(index, -1, touched)
		w := &l.words[index]
		for i := 1; i < len(w.symbols); i++ {
			if (pair{w.symbols[i-1], w.symbols[i]}) == p {
				w.symbols = slices.Replace(w.symbols, i-1, i+1, id)
			}
		}
		l.tally(index, 1, touched)
	}
	return touched
}
