// Package tokenizer turns text into the ids that Hugging Face's WordPiece and byte-level BPE
// tokenizers give, and learns new vocabularies.
package tokenizer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	// Start and End enclose each sequence that an encoder reads.
	Start, End int32
	// Pad, Mask and Unknown are -1 if the vocabulary has none.
	Pad, Mask, Unknown int32

	spec    *spec
	tokens  []string
	special []bool
	// Added tokens are found whole, some before the text is normalised and some after.
	raw, normalised addedTokens
	normalise       func(string) string
	appendWords     func(ids []int32, text string) []int32
}

// Size bounds the ids.
func (t *Tokenizer) Size() int { return len(t.tokens) }

// Token is the vocabulary's spelling of an id.
func (t *Tokenizer) Token(id int32) string { return t.tokens[id] }

// IsSpecial reports whether an id is a marker, such as Start, rather than text.
func (t *Tokenizer) IsSpecial(id int32) bool { return t.special[id] }

// Encode returns the ids of a text, without Start and End.
func (t *Tokenizer) Encode(text string) []int32 {
	return t.raw.split(make([]int32, 0, len(text)/3), text, func(ids []int32, text string) []int32 {
		return t.normalised.split(ids, t.normalise(text), t.appendWords)
	})
}

// Windows encodes a text as one or more sequences of at most limit ids, each between Start and End.
// They are of nearly equal length, so that none is a scrap without context.
func (t *Tokenizer) Windows(text string, limit int) [][]int32 {
	ids := t.Encode(text)
	windows := make([][]int32, max(1, (len(ids)+limit-3)/(limit-2)))
	for i := range windows {
		part := ids[i*len(ids)/len(windows) : (i+1)*len(ids)/len(windows)]
		windows[i] = slices.Concat([]int32{t.Start}, part, []int32{t.End})
	}
	return windows
}

// addedTokens lists tokens by their first byte, longest first.
type addedTokens [256][]addedToken

func (a *addedTokens) add(token addedToken) {
	if token.Content == "" {
		return
	}
	list := &a[token.Content[0]]
	*list = append(*list, token)
	slices.SortStableFunc(*list, func(x, y addedToken) int { return cmp.Compare(len(y.Content), len(x.Content)) })
}

// split appends the ids of the added tokens in text, and leaves what lies between them to rest.
func (a *addedTokens) split(ids []int32, text string, rest func([]int32, string) []int32) []int32 {
	for at := 0; at < len(text); at++ {
		for _, token := range a[text[at]] {
			after, found := strings.CutPrefix(text[at:], token.Content)
			if !found {
				continue
			}
			before := text[:at]
			if token.StripLeft {
				before = strings.TrimRightFunc(before, unicode.IsSpace)
			}
			if token.StripRight {
				after = strings.TrimLeftFunc(after, unicode.IsSpace)
			}
			ids, text, at = append(rest(ids, before), token.ID), after, -1
			break
		}
	}
	return rest(ids, text)
}
