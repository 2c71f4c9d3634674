// Package source holds source text and maps byte offsets in it to lines and columns.
package source

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// File is the text of one source file. It is safe for concurrent use.
type File struct {
	Path string // as shown to the user
	Text string

	indexOnce  sync.Once
	lineStarts []int32
	stopsOnce  sync.Once
	stops      []stop
}

// Span is a half-open range of bytes in a file.
type Span struct{ Start, End int32 }

// Contains reports whether inner lies wholly within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Slice returns the text of a span.
func (f *File) Slice(s Span) string { return f.Text[s.Start:s.End] }

// Position returns the line and the column, in characters, of an offset. Both count from 1.
func (f *File) Position(offset int32) (line, column int) {
	starts := f.lines()
	line, exact := slices.BinarySearch(starts, offset)
	if exact {
		line++
	}
	if start := starts[line-1]; offset-start > stopGap { // as in a file of one line
		return line, f.charactersBefore(offset) - f.charactersBefore(start) + 1
	}
	return line, utf8.RuneCountInString(f.Text[starts[line-1]:offset]) + 1
}

// stop is the start of a character, with the number of those before it. There is one for each stopGap bytes.
type stop struct{ offset, characters int }

const stopGap = 512

func (f *File) charactersBefore(offset int32) int {
	f.stopsOnce.Do(func() {
		last := stop{}
		for at := range f.Text {
			for at > len(f.stops)*stopGap {
				f.stops = append(f.stops, stop{last.offset, last.characters - 1})
			}
			last = stop{at, last.characters + 1}
		}
	})
	from := f.stops[min(int(offset)/stopGap, len(f.stops)-1)]
	return from.characters + utf8.RuneCountInString(f.Text[from.offset:offset])
}

// LineCount returns the number of lines.
func (f *File) LineCount() int { return len(f.lines()) }

// Line returns the text of a line, counted from 1, without its ending.
func (f *File) Line(line int) string {
	starts := f.lines()
	end := len(f.Text)
	if line < len(starts) {
		end = int(starts[line])
	}
	return strings.TrimRight(f.Text[starts[line-1]:end], "\r\n")
}

// lines is lazy because most files have nothing to report.
func (f *File) lines() []int32 {
	f.indexOnce.Do(func() {
		ending := byte('\n')
		if strings.IndexByte(f.Text, '\n') < 0 {
			ending = '\r' // classic Mac OS
		}
		f.lineStarts = []int32{0}
		for at := 0; ; {
			next := strings.IndexByte(f.Text[at:], ending)
			if next < 0 {
				return
			}
			at += next + 1
			f.lineStarts = append(f.lineStarts, int32(at))
		}
	})
	return f.lineStarts
}
