package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// hidden reports whether a character acts on a terminal or on its neighbours instead of being seen:
// controls, direction marks, zero-width characters and line separators.
func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Escape makes hostile text safe for one line of a terminal, by spelling out all that is not plainly visible.
func Escape(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return hidden(r) || r == utf8.RuneError }) {
		return text
	}
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&safe, "<0x%02X>", text[0])
		case hidden(r):
			fmt.Fprintf(&safe, "<U+%04X>", r)
		default:
			safe.WriteRune(r)
		}
		text = text[size:]
	}
	return safe.String()
}

// EscapeJSON spells out the hidden characters that JSON allows raw, as it is often printed to a terminal.
// The values do not change.
func EscapeJSON(encoded []byte) []byte {
	var safe []byte
	copied := 0
	for at := 0; at < len(encoded); {
		if encoded[at] < 0x7f {
			at++
			continue
		}
		r, size := utf8.DecodeRune(encoded[at:])
		if hidden(r) {
			safe = append(safe, encoded[copied:at]...)
			for _, unit := range utf16.AppendRune(nil, r) {
				safe = fmt.Appendf(safe, `\u%04x`, unit)
			}
			copied = at + size
		}
		at += size
	}
	if safe == nil {
		return encoded
	}
	return append(safe, encoded[copied:]...)
}
