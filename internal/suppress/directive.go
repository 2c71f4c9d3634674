package suppress

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/solidity/lexical"
	"github.com/assay-scan/assay/internal/source"
)

// directive is one name in one comment, and the lines that it covers.
type directive struct {
	name              string
	line, first, last int
	slither, isRange  bool
	used              bool
}

func (d *directive) covers(line int) bool { return d.first <= line && line <= d.last }

// mostDirectives bounds the work of matching each with each finding.
const mostDirectives = 5000

type reader struct {
	file       *source.File
	directives []*directive
	waiting    []*directive // for the next line with code
	open       []*directive // for their end
	warnings   []finding.Diagnostic
}

func read(file *source.File) ([]*directive, []finding.Diagnostic) {
	r := &reader{file: file}
	for piece := range lexical.Pieces(file.Text) {
		switch {
		case piece.Kind == lexical.Comment && strings.Contains(piece.Text, "-disable"):
			line, _ := file.Position(int32(piece.Offset))
			r.comment(piece.Text, line)
		case piece.Kind != lexical.Comment && len(r.waiting) > 0 && piece.Text[0] > ' ':
			if line, _ := file.Position(int32(piece.Offset)); line > r.waiting[0].line {
				for _, d := range r.waiting {
					d.first, d.last = line, line
				}
				r.waiting = nil
			}
		}
	}
	return r.directives, r.warnings
}

func (r *reader) comment(text string, line int) {
	text, _, _ = strings.Cut(strings.TrimSuffix(strings.TrimLeft(text, "/*"), "*/"), " --") // a reason may follow
	words := strings.FieldsFunc(text, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	if len(words) == 0 {
		return
	}
	tool, verb, _ := strings.Cut(words[0], "-disable")
	if tool != "assay" && tool != "slither" {
		return
	}
	slither, names := tool == "slither", words[1:]
	if slither { // its names are joined by commas, and any prose may follow
		_, list, _ := strings.Cut(text, words[0])
		list, _, _ = strings.Cut(strings.TrimSpace(strings.ReplaceAll(list, ", ", ",")), " ")
		names = names[:min(len(names), strings.Count(list, ",")+1)]
	}
	warn := func(reason string) {
		if !slither {
			r.warnings = append(r.warnings, finding.Diagnostic{File: r.file.Path, Line: line, Message: "this comment does nothing: " + reason})
		}
	}
	switch {
	case verb == "-end":
		if !r.end(slither, names, line) {
			warn("no assay-disable-start is open for it")
		}
	case verb != "-next-line" && verb != "-start":
		warn("use assay-disable-next-line, assay-disable-start or assay-disable-end")
	case len(names) == 0:
		warn("it names no rule")
	case len(r.directives)+len(names) > mostDirectives:
		warn(fmt.Sprintf("a file's comments may name at most %d rules", mostDirectives))
	default:
		for _, name := range names {
			d := &directive{name: fold(name), line: line, first: line, slither: slither, isRange: verb == "-start"}
			if r.directives = append(r.directives, d); d.isRange {
				d.last, r.open = math.MaxInt, append(r.open, d)
			} else {
				r.waiting = append(r.waiting, d)
			}
		}
	}
}

// end closes the named ranges, or all of the tool's if it names none.
func (r *reader) end(slither bool, names []string, line int) (closed bool) {
	stillOpen := r.open[:0]
	for _, d := range r.open {
		named := len(names) == 0
		for _, name := range names {
			named = named || fold(name) == d.name
		}
		if named && d.slither == slither {
			d.last, closed = line, true
		} else {
			stillOpen = append(stillOpen, d)
		}
	}
	r.open = stillOpen
	return closed
}
