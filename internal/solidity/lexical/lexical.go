// Package lexical cuts Solidity into comments, strings and words, for what needs the text that the parser drops.
package lexical

import (
	"iter"
	"strings"
)

// Kind is a kind of piece.
type Kind uint8

// The kinds. A Word is a name, a keyword or a number; Other is one byte.
const (
	Other Kind = iota
	Word
	String
	Comment
)

// Piece is a stretch of the text.
type Piece struct {
	Kind   Kind
	Offset int
	Text   string
}

// Pieces yields all of a text, in order.
func Pieces(text string) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for at := 0; at < len(text); {
			kind, length := measure(text[at:])
			if !yield(Piece{kind, at, text[at : at+length]}) {
				return
			}
			at += length
		}
	}
}

func measure(rest string) (kind Kind, length int) {
	switch first := rest[0]; {
	case strings.HasPrefix(rest, "//"):
		if end := strings.IndexAny(rest, "\r\n"); end >= 0 { // the compiler ends it at a lone carriage return too
			return Comment, end
		}
		return Comment, len(rest)
	case strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest[2:], "*/")
		return Comment, len(rest) - len(after)
	case first == '"' || first == '\'':
		for length = 1; length < len(rest) && rest[length] != first && rest[length] != '\n'; length++ {
			if rest[length] == '\\' {
				length++
			}
		}
		return String, min(length+1, len(rest))
	}
	for length < len(rest) && inWord(rest[length]) {
		length++
	}
	if length == 0 {
		return Other, 1
	}
	return Word, length
}

// inWord takes in all beyond ASCII, so that no character is cut in two.
func inWord(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}
