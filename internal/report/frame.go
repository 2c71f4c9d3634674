package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/assay-scan/assay/internal/finding"
)

const (
	frameLines   = 4
	frameColumns = 140 // of a longer line, only this many characters around the place are shown
	frameLeadIn  = 40
)

// frame prints the code of a place, with marks under its part of the first line.
func (s Style) frame(out io.Writer, place finding.Location, gutter int, mark string, color ink, note string) {
	lines := place.Code[:min(len(place.Code), frameLines, max(place.EndLine-place.Line+1, 1))]
	indent := commonIndent(lines)
	margin := func(label string) string { return s.paint(faint, fmt.Sprintf("  %*s │", gutter, label)) }
	for index, line := range lines {
		start, end := 0, 0
		if index == 0 {
			start, end = place.Column-1-indent, utf8.RuneCountInString(line)
			if place.EndLine <= place.Line && place.EndColumn > 0 {
				end = place.EndColumn - 1 - indent
			}
		}
		before, marked, after := excerpt(line[min(indent, len(line)):], start, end)
		fmt.Fprintln(out, margin(strconv.Itoa(place.Line+index))+strings.TrimRight(" "+before+marked+after, " "))
		if index == 0 {
			marks := strings.Repeat(mark, max(cells(strings.TrimRight(marked, " ")), 1))
			fmt.Fprintln(out, margin(""), strings.Repeat(" ", cells(before))+s.paint(color, strings.TrimSpace(marks+" "+note)))
		}
	}
}

func commonIndent(lines []string) int {
	indent := -1
	for _, line := range lines {
		if code := strings.TrimLeft(line, " \t"); code != "" && (indent < 0 || len(line)-len(code) < indent) {
			indent = len(line) - len(code)
		}
	}
	return max(indent, 0)
}

// excerpt cuts a line around the characters from start to end, and makes each part safe to print.
func excerpt(line string, start, end int) (before, marked, after string) {
	start = max(start, 0)
	first := 0
	if start > frameLeadIn && utf8.RuneCountInString(line) > frameColumns {
		first = start - frameLeadIn
	}
	take := func(count int) string {
		size := 0
		for ; count > 0 && size < len(line); count-- {
			_, next := utf8.DecodeRuneInString(line[size:])
			size += next
		}
		part := line[:size]
		line = line[size:]
		return part
	}
	show := func(count int) string { return Escape(strings.ReplaceAll(take(count), "\t", "    ")) }
	if take(first) != "" {
		before = "…"
	}
	end = min(max(end, start), first+frameColumns)
	before += show(start - first)
	marked = show(end - start)
	after = show(first + frameColumns - end)
	if line != "" {
		after += "…"
	}
	return before, marked, after
}

// cells returns how many columns of a terminal the text fills.
func cells(text string) int {
	count := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			count += 2
		case !unicode.Is(unicode.Mn, r):
			count++
		}
	}
	return count
}

// where names a place as editors and terminals expect it.
func where(place finding.Location) string {
	text := Escape(place.File)
	switch {
	case place.PC != nil:
		return fmt.Sprintf("%s pc 0x%x", text, *place.PC)
	case place.Column > 0:
		return fmt.Sprintf("%s:%d:%d", text, place.Line, place.Column)
	case place.Line > 0:
		return fmt.Sprintf("%s:%d", text, place.Line)
	}
	return text
}

// scope names the function around a place, as far as it is known.
func scope(place finding.Location) string {
	name := strings.Trim(place.Contract+"."+place.Function, ".")
	if place.Selector != "" && place.Function != place.Selector {
		name = strings.TrimSpace(name + " " + place.Selector)
	}
	return name
}
