// Package table reads CSV and TSV files as spreadsheets, Windows and people save them:
// with any usual separator, a byte order mark, UTF-16, a title above the header, and empty rows. It reads Parquet too.
package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	separators = ",;\t|"
	// headerWithin is how far into a file its header must end.
	headerWithin = 256 << 10
)

// ErrNoHeader says that no row near the top has the columns that were asked for.
var ErrNoHeader = errors.New("no header row")

// Reader streams the rows under a table's header.
type Reader struct {
	Header  Header
	records *csv.Reader
}

// Header holds the headings of the columns.
type Header []string

// Row is one row, with a cell for each heading. Cells have no space around them.
type Row struct {
	Line  int
	Cells []string
}

// Cell is empty for the column -1, so that optional columns need no check.
func (r Row) Cell(column int) string {
	if column < 0 {
		return ""
	}
	return r.Cells[column]
}

// Column finds the first of the names that heads a column, whatever its letter case, spaces and punctuation, or returns -1.
func (h Header) Column(names ...string) int {
	for _, name := range names {
		if column := slices.IndexFunc(h, func(heading string) bool { return Fold(heading) == Fold(name) }); column >= 0 {
			return column
		}
	}
	return -1
}

// Fold keeps the letters and digits of a name, in lower case.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// NewReader takes as the header the first row that isHeader accepts, under the separator that gives it the most columns.
func NewReader(stream io.Reader, isHeader func(Header) bool) (*Reader, error) {
	text := bufio.NewReaderSize(transform.NewReader(stream, encoding.BOMOverride(transform.Nop)), headerWithin)
	top, err := text.Peek(headerWithin)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	lines := func(r io.Reader) io.Reader { return r }
	if !bytes.ContainsRune(top, '\n') { // Excel for Mac can end lines with a lone carriage return
		lines = func(r io.Reader) io.Reader { return transform.NewReader(r, runes.Map(returnToNewline)) }
	}
	best, widest := rune(0), 0
	for _, separator := range separators {
		if trial, err := findHeader(lines(bytes.NewReader(top)), separator, isHeader); err == nil && len(trial.Header) > widest {
			best, widest = separator, len(trial.Header)
		}
	}
	if widest == 0 {
		return nil, ErrNoHeader
	}
	return findHeader(lines(text), best, isHeader)
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func findHeader(text io.Reader, separator rune, isHeader func(Header) bool) (*Reader, error) {
	r := &Reader{records: csv.NewReader(text)}
	r.records.Comma, r.records.FieldsPerRecord = separator, -1
	r.records.TrimLeadingSpace = separator != '\t'
	for {
		row, err := r.next()
		if errors.Is(err, csv.ErrBareQuote) || errors.Is(err, csv.ErrQuote) { // a title may have any quotes
			continue
		}
		if err != nil {
			return nil, err
		}
		if isHeader(row.Cells) {
			r.Header = row.Cells
			return r, nil
		}
	}
}

// next passes over empty rows, and drops the empty cells at the end of a row.
func (r *Reader) next() (Row, error) {
	for {
		cells, err := r.records.Read()
		if err != nil {
			return Row{}, err
		}
		used := 0
		for index, cell := range cells {
			if cells[index] = strings.TrimFunc(cell, isBlank); cells[index] != "" {
				used = index + 1
			}
		}
		if used > 0 {
			line, _ := r.records.FieldPos(0)
			return Row{line, cells[:used]}, nil
		}
	}
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '\x1a' }

// Rows yields the rows that are left, but for repeats of the header, as in joined files. It stops after an error.
func (r *Reader) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for {
			row, err := r.next()
			switch {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(Row{}, err)
				return
			case len(row.Cells) > len(r.Header):
				yield(Row{}, fmt.Errorf("line %d has %d cells under %d headings: put quotes around a cell that holds %q",
					row.Line, len(row.Cells), len(r.Header), r.records.Comma))
				return
			case slices.Equal(row.Cells, r.Header):
				continue
			}
			row.Cells = append(row.Cells, make([]string, len(r.Header)-len(row.Cells))...)
			if !yield(row, nil) {
				return
			}
		}
	}
}
