package report

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/solidity/lexical"
	"github.com/assay-scan/assay/internal/source"
)

const (
	// A file of more lines than this shows only those near its findings, as a browser would choke on it.
	wholeListingLines = 5000
	listingContext    = 20
)

// listing is a source file in the HTML report, with the lines that findings point at.
type listing struct {
	number int
	file   *source.File
	marks  map[int]*mark // by line
}

// mark is a highlighted line. Its tone is that of the first finding on it, which is the gravest; evidence has none.
type mark struct {
	tone  string
	notes bytes.Buffer
}

type listings []*listing

// of compares texts too, as the contracts behind a proxy may each have a file by one name.
func (all listings) of(at finding.Location) *listing {
	index := slices.IndexFunc(all, func(l *listing) bool { return l.file.Path == at.File && l.file.Text == at.FileText })
	if index < 0 {
		return nil
	}
	return all[index]
}

func (h *htmlFormat) listings(findings []finding.Finding, result *finding.Result) (all listings) {
	markAt := func(at finding.Location, line int) *mark {
		l := all.of(at)
		if l == nil {
			l = &listing{number: h.files, file: &source.File{Path: at.File, Text: at.FileText}, marks: map[int]*mark{}}
			all, h.files = append(all, l), h.files+1
		}
		if l.marks[line] == nil {
			l.marks[line] = &mark{}
		}
		return l.marks[line]
	}
	for index, f := range findings {
		if at := f.Location; at.FileText != "" {
			for offset := range at.Code {
				m := markAt(at, at.Line+offset)
				m.tone = cmp.Or(m.tone, toneOf(&f))
			}
			emit(&markAt(at, at.Line).notes, `<a class="note %s" href="#finding-%d">%s</a>`, toneOf(&f), h.findings+index, f.Message)
		}
		for _, at := range f.Related {
			if at.FileText != "" {
				markAt(at, at.Line)
			}
		}
	}
	weighsIn := map[*mark][]string{}
	likely, _ := scoresOf(result)
	for _, s := range likely {
		for _, w := range s.weighed {
			if at := w.Location; at.FileText != "" {
				m := markAt(at, at.Line)
				m.tone, weighsIn[m] = cmp.Or(m.tone, "model weighs"), append(weighsIn[m], strings.ToLower(categoryName(s.label)))
			}
		}
	}
	for m, labels := range weighsIn {
		emit(&m.notes, `<a class="note model weighs" href="#scores-%d">Weighs in the model's score for: %s</a>`, h.results, strings.Join(labels, ", "))
	}
	return all
}

func (all listings) write(out *bytes.Buffer) {
	if len(all) == 0 {
		return
	}
	out.WriteString(`<div class="sources" tabindex="0" role="region" aria-label="Source code">`)
	for _, l := range all {
		emit(out, `<section><h3>%s</h3><ol class="listing">`, l.file.Path)
		l.write(out)
		out.WriteString(`</ol></section>`)
	}
	out.WriteString(`</div>`)
}

func (l *listing) write(out *bytes.Buffer) {
	near := map[int]bool{}
	for marked := range l.marks {
		for line := marked - listingContext; line <= marked+listingContext; line++ {
			near[line] = true
		}
	}
	whole := l.file.LineCount() <= wholeListingLines
	line, shown := 0, false
	endLine := func() {
		if m := l.marks[line]; m != nil {
			out.Write(m.notes.Bytes())
		}
	}
	nextLine := func() {
		endLine()
		line++
		resumes := !shown && line > 1
		switch shown = whole || near[line]; {
		case l.marks[line] != nil:
			emit(out, "<li class=\"marked %s\" id=\"source-%d-%d\" data-line=\"%[3]d\" tabindex=\"-1\">", l.marks[line].tone, l.number, line)
		case shown && resumes:
			emit(out, `<li class="resumes" data-line="%d">`, line)
		case shown:
			emit(out, `<li data-line="%d">`, line)
		}
	}
	nextLine()
	text := strings.ReplaceAll(l.file.Text, "\r\n", "\n")
	if !strings.Contains(text, "\n") { // as source.File counts lines
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	for piece := range lexical.Pieces(strings.TrimSuffix(text, "\n")) {
		class := classOf(piece)
		for part := range strings.Lines(piece.Text) {
			code, ends := strings.CutSuffix(part, "\n")
			if shown {
				writeCode(out, class, code)
			}
			if ends {
				nextLine()
			}
		}
	}
	endLine()
}

func writeCode(out *bytes.Buffer, class, code string) {
	code = html.EscapeString(Escape(strings.ReplaceAll(code, "\t", "    ")))
	if class == "" {
		out.WriteString(code)
	} else {
		out.WriteString(`<i class="` + class + `">` + code + `</i>`)
	}
}

// classOf is short, as a listing has thousands: comment, string, number or keyword.
func classOf(piece lexical.Piece) string {
	switch piece.Kind {
	case lexical.Comment:
		return "c"
	case lexical.String:
		return "s"
	case lexical.Word:
		switch piece.Text {
		case "abstract", "assembly", "break", "calldata", "catch", "constant", "constructor", "continue", "contract", "delete", "do", "else",
			"emit", "enum", "event", "external", "for", "function", "if", "immutable", "import", "interface", "internal", "is", "library",
			"mapping", "memory", "modifier", "new", "override", "payable", "pragma", "private", "public", "pure", "require", "return",
			"returns", "revert", "storage", "struct", "try", "unchecked", "using", "view", "virtual", "while":
			return "k"
		}
		if first := piece.Text[0]; first >= '0' && first <= '9' {
			return "n"
		}
	}
	return ""
}
