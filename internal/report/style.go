package report

import (
	"strings"
	"unicode/utf8"

	"github.com/assay-scan/assay/internal/finding"
)

// Style is how text is laid out. The zero Style is plain, and wrapped at the widest measure.
type Style struct {
	Color bool
	Width int // of the terminal
}

// ink is the parameters of a terminal's "select graphic rendition". Only the sixteen colours are used,
// which every theme makes legible, so the terminal need not be asked about its background.
type ink string

const (
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "1;31"
	green  ink = "1;32"
	yellow ink = "1;33"
	blue   ink = "1;34"
	purple ink = "1;35"
	cyan   ink = "1;36"
)

var levelInks = [...]ink{finding.Info: blue, finding.Low: cyan, finding.Medium: yellow, finding.High: red}

func (s Style) paint(color ink, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

func (s Style) width() int {
	const narrowest, widest = 50, 100
	if s.Width == 0 {
		return widest
	}
	return min(max(s.Width, narrowest), widest)
}

// wrap breaks text that starts at a column into lines that hang from that column.
func (s Style) wrap(text string, column int) string {
	var lines strings.Builder
	at := column
	for word := range strings.FieldsSeq(text) {
		length := utf8.RuneCountInString(word)
		switch {
		case at == column:
		case at+1+length > s.width():
			lines.WriteString("\n" + strings.Repeat(" ", column))
			at = column
		default:
			lines.WriteByte(' ')
			at++
		}
		lines.WriteString(word)
		at += length
	}
	return lines.String()
}

// pad fills text out to a number of characters. Pad before painting: colour codes take no room.
func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-utf8.RuneCountInString(text), 0))
}
