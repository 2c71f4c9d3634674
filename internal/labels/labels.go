// Package labels reads tables that say which labels hold for which contracts.
package labels

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/table"
)

// ErrNoTable is in the error for a folder that has no table.
var ErrNoTable = errors.New("name the table of labels")

// Set is a labelled folder.
type Set struct {
	// Table is the path of the table that was read.
	Table string
	// Names are the labels, with other spellings of assay's categories turned into assay's own.
	// One such as "a|b" holds where either category does.
	Names []string
	Rows  []Row
	// Missing names the contracts that have a row in the table and no file. They are not in Rows: tell the user.
	Missing []string
}

// Row is one contract.
type Row struct {
	// File is a path that opens.
	File string
	// Family is shared by clones. Split is "train", "validation", "test", or the table's own word. Either may be empty.
	Family, Split string
	// Truth has 1, 0, or NaN for unknown, for each of the set's names.
	Truth []float32
}

// tableNames are looked for in this order.
var tableNames = []string{"labels.csv", "labels.tsv", "labels.parquet", "DIVE_Labels.csv"}

// Read reads the table at tablePath, or else the one in the folder. It has either a 0/1 column for each label,
// or the columns "label" and "holds". Contracts are named by path, by address or by DIVE's contractID.
func Read(folder, tablePath string) (*Set, error) {
	files, err := indexFolder(folder)
	if err != nil {
		return nil, err
	}
	if tablePath = cmp.Or(tablePath, files.labelTable()); tablePath == "" {
		return nil, fmt.Errorf("%s has no %s: %w", folder, strings.Join(tableNames, " or "), ErrNoTable)
	}
	set, err := read(tablePath, files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tablePath, err)
	}
	return set, nil
}

func read(path string, files *index) (*Set, error) {
	header, rows, err := readTable(path, func(h table.Header) bool { return len(h) > 1 && h.Column(keyHeadings...) >= 0 })
	if errors.Is(err, table.ErrNoHeader) {
		return nil, errors.New(`no header row: one column must be headed "file", "address" or "contractID", and others must hold labels`)
	}
	if err != nil {
		return nil, err
	}
	names, assessments, err := assess(header, rows)
	if err != nil {
		return nil, err
	}
	contracts, err := identify(header, rows, files, path)
	if err != nil {
		return nil, err
	}
	set := &Set{Table: path, Names: names}
	places := map[string]int{}
	for number, c := range contracts {
		file, err := files.find(c, filepath.Dir(path))
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", rows[number].Line, err)
		}
		if file == "" {
			set.Missing = append(set.Missing, c.name())
			continue
		}
		place, seen := places[file]
		if !seen {
			place, places[file] = len(set.Rows), len(set.Rows)
			set.Rows = append(set.Rows, Row{File: file, Truth: slices.Repeat([]float32{unknown()}, len(names))})
		}
		if err := set.Rows[place].merge(c, assessments[number], names); err != nil {
			return nil, fmt.Errorf("line %d: %w", rows[number].Line, err)
		}
	}
	if len(set.Rows) == 0 {
		return nil, fmt.Errorf("none of its contracts, such as %q, has a file in %s", set.Missing[0], files.folder)
	}
	slices.Sort(set.Missing)
	set.Missing = slices.Compact(set.Missing)
	return set, nil
}

func (r *Row) merge(c contract, assessments []assessment, names []string) error {
	split := SplitName(c.split)
	if r.Split != "" && split != "" && r.Split != split {
		return fmt.Errorf("%q is in the split %q here and in %q above", c.name(), split, r.Split)
	}
	r.Family, r.Split = cmp.Or(r.Family, c.family), cmp.Or(r.Split, split)
	for _, a := range assessments {
		if r.Truth[a.label] == 1-a.truth {
			return fmt.Errorf("%q is %v for %q here and %v above", names[a.label], a.truth, c.name(), 1-a.truth)
		}
		r.Truth[a.label] = a.truth
	}
	return nil
}

// SplitName gives the usual parts of a data set one spelling each.
func SplitName(word string) string {
	switch word = table.Fold(word); word {
	case "training":
		return "train"
	case "val", "valid", "dev":
		return "validation"
	case "testing":
		return "test"
	}
	return word
}

func unknown() float32 { return float32(math.NaN()) }

func readTable(path string, isHeader func(table.Header) bool) (table.Header, []table.Row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, errors.Unwrap(err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && strings.EqualFold(filepath.Ext(path), ".parquet") {
		return table.ReadParquet(file, info.Size(), isHeader)
	}
	reader, err := table.NewReader(file, isHeader)
	if err != nil {
		return nil, nil, err
	}
	var rows []table.Row
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, nil, err
		}
		rows = append(rows, row)
	}
	return reader.Header, rows, nil
}
