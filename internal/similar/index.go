// Package similar ranks files and functions by their likeness to a target, whatever the names in them.
package similar

import (
	"context"
	"strings"

	"github.com/assay-scan/assay/internal/finding"
)

// Function is a function's place and its source.
type Function struct {
	finding.Location
	Text string
}

// HasBody tells what does something from events and bare declarations.
func (f Function) HasBody() bool { return strings.HasSuffix(f.Text, "}") }

// Encoder returns a vector for each text. The index does not change them.
type Encoder func(ctx context.Context, texts []string) ([][]float32, error)

// Index holds the functions of many files. Those that differ only in names and constants share a shape, which is encoded once.
type Index struct {
	encode  Encoder
	shapes  map[string]int
	waiting []string    // the last shapes, which have no vector yet
	vectors [][]float32 // by shape
	sizes   []int       // by shape, in bytes
	holders []int       // by shape, how many files have it
	files   []file
}

type file struct {
	name    string
	members []member
}

// member is a function in less room than a Location takes, as an index may hold a million.
type member struct {
	file, contract, function string
	line, endLine, shape     int32
}

func (m member) location() finding.Location {
	return finding.Location{File: m.file, Line: int(m.line), EndLine: int(m.endLine), Contract: m.contract, Function: m.function}
}

// NewIndex returns an empty index.
func NewIndex(encode Encoder) *Index { return &Index{encode: encode, shapes: map[string]int{}} }

// batch is how many shapes are encoded together: enough to keep every core busy.
const batch = 256

// Add takes in the functions of one file.
func (x *Index) Add(ctx context.Context, name string, functions []Function) error {
	added := file{name, x.members(functions)}
	for _, m := range distinct(added.members) {
		x.holders[m.shape]++
	}
	x.files = append(x.files, added)
	if len(x.waiting) < batch {
		return ctx.Err()
	}
	return x.flush(ctx)
}

func (x *Index) members(functions []Function) (members []member) {
	for _, f := range functions {
		if !f.HasBody() {
			continue
		}
		text := blind(f.Text)
		shape, known := x.shapes[text]
		if !known {
			shape, x.shapes[text] = len(x.shapes), len(x.shapes)
			x.waiting, x.sizes, x.holders = append(x.waiting, text), append(x.sizes, len(text)), append(x.holders, 0)
		}
		// The names are copied so that the file's text can be freed.
		members = append(members, member{f.File, strings.Clone(f.Contract), strings.Clone(f.Function), int32(f.Line), int32(f.EndLine), int32(shape)})
	}
	return members
}

func (x *Index) flush(ctx context.Context) error {
	vectors, err := x.encode(ctx, x.waiting)
	if err == nil {
		x.vectors, x.waiting = append(x.vectors, vectors...), nil
	}
	return err
}

// distinct keeps the first function of each shape.
func distinct(members []member) (first []member) {
	seen := make(map[int32]bool, len(members))
	for _, m := range members {
		if !seen[m.shape] {
			seen[m.shape], first = true, append(first, m)
		}
	}
	return first
}
