package tokenizer

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// normalizer is BERT's.
type normalizer struct {
	Type         string `json:"type"`
	Clean        bool   `json:"clean_text"`
	SpaceChinese bool   `json:"handle_chinese_chars"`
	StripAccents *bool  `json:"strip_accents"` // nil follows Lowercase
	Lowercase    bool   `json:"lowercase"`
}

func (n *normalizer) apply(text string) string {
	if n == nil {
		return text
	}
	var cleaned strings.Builder
	cleaned.Grow(len(text))
	ascii := true
	for _, r := range text {
		ascii = ascii && r < utf8.RuneSelf
		switch {
		case r >= ' ' && r < unicode.MaxASCII:
			cleaned.WriteByte(byte(r))
		case n.Clean && isDropped(r):
		case n.Clean && unicode.IsSpace(r):
			cleaned.WriteByte(' ')
		case n.SpaceChinese && unicode.Is(chinese, r):
			cleaned.WriteString(" " + string(r) + " ")
		default:
			cleaned.WriteRune(r)
		}
	}
	text = cleaned.String()
	if !ascii && (n.StripAccents == nil && n.Lowercase || n.StripAccents != nil && *n.StripAccents) {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if n.Lowercase {
		// This is the one letter whose lower case is two characters.
		text = strings.ToLower(strings.ReplaceAll(text, "\u0130", "i\u0307"))
	}
	return text
}

// known reports whether a character is in Unicode 8, from which the reference takes BERT's categories.
func known(r rune) bool { return unicode.Is(rangetable.Assigned("8.0.0"), r) }

func dropAccent(r rune) rune {
	if r >= utf8.RuneSelf && isAccent(r) {
		return -1
	}
	return r
}

func isAccent(r rune) bool {
	switch r { // these have changed category since
	case 0x1734, 0x1171e:
		return true
	case 0x1885, 0x1886, 0xa9bd, 0x111c9:
		return false
	}
	return unicode.Is(unicode.Mn, r) && known(r)
}

func isDropped(r rune) bool {
	return r != '\t' && r != '\n' && r != '\r' && (r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && known(r))
}

// chinese has the ideographs that BERT takes one at a time.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.IsPunct(r) && known(r) || r == 0x166d || r == 0x111c9 // those two have changed category since
}

// bertWords splits at spaces, and around each punctuation mark.
func bertWords(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsSeq(text) {
			for field != "" {
				end := strings.IndexFunc(field, isPunctuation)
				if end == 0 {
					_, end = utf8.DecodeRuneInString(field)
				} else if end < 0 {
					end = len(field)
				}
				if !yield(field[:end]) {
					return
				}
				field = field[end:]
			}
		}
	}
}

type wordPiece struct {
	first, later map[string]int32 // later without its prefix
	unknown      int32
	longestWord  int
}

func newWordPiece(m *model, unknown int32) *wordPiece {
	w := &wordPiece{first: m.Vocab, later: map[string]int32{}, unknown: unknown, longestWord: m.LongestWord}
	for token, id := range m.Vocab {
		if rest, found := strings.CutPrefix(token, m.Prefix); found {
			w.later[rest] = id
		}
	}
	return w
}

func (w *wordPiece) appendWords(ids []int32, text string) []int32 {
	for word := range bertWords(text) {
		ids = w.appendWord(ids, word)
	}
	return ids
}

// appendWord takes the longest piece that fits, again and again. A word that cannot be spelled is unknown as a whole.
func (w *wordPiece) appendWord(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > w.longestWord {
		return append(ids, w.unknown)
	}
	before, pieces := len(ids), w.first
	for end := len(word); word != ""; {
		if id, found := pieces[word[:end]]; found {
			ids, word, pieces = append(ids, id), word[end:], w.later
			end = len(word)
		} else if end--; end == 0 {
			return append(ids[:before], w.unknown)
		}
	}
	return ids
}
