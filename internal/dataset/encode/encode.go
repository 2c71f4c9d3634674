// Package encode makes tables ready for learning: it drops the columns that say nothing, and numbers the categories.
// An Encoding can be saved, so that other contracts get the same columns and the same numbers.
package encode

import (
	"fmt"
	"maps"
	"slices"

	"github.com/assay-scan/assay/internal/dataset/row"
)

// key is the column that joins the tables of a data set.
const key = "contractID"

// Encoding says, for each of some named tables, what is kept and how it is numbered.
type Encoding struct {
	FormatVersion int                       `json:"format_version"`
	Tables        map[string]*TableEncoding `json:"tables"`
}

// TableEncoding is the encoding of one table.
type TableEncoding struct {
	// Columns are those that are kept, in order.
	Columns []string `json:"columns"`
	// Dropped gives the reason for each of the others.
	Dropped map[string]string `json:"dropped"`
	// Codes holds the number for each value of each category that is kept.
	Codes map[string]map[string]int `json:"codes"`
}

// New returns an encoding that knows no table.
func New() *Encoding {
	return &Encoding{FormatVersion: formatVersion, Tables: map[string]*TableEncoding{}}
}

// survey is what one pass learns of a column.
type survey struct {
	first      row.Value
	varies     bool
	categories map[string]bool
}

func surveyOf(t row.Table) (columns []survey, rows int, err error) {
	columns = make([]survey, len(t.Columns))
	for index, column := range t.Columns {
		if column.Type == row.Category {
			columns[index].categories = map[string]bool{}
		}
	}
	for values, err := range t.Rows {
		if err != nil {
			return nil, 0, err
		}
		for index, value := range values {
			column := &columns[index]
			if rows == 0 {
				column.first = value
			}
			column.varies = column.varies || value != column.first
			if column.categories != nil && !value.Missing() {
				column.categories[value.Text()] = true
			}
		}
		rows++
	}
	return columns, rows, nil
}

// Fit learns a table in one pass. Categories are numbered from 0, in sorted order.
// A table that the encoding already knows keeps its columns and its codes, and new values get the next numbers.
func (e *Encoding) Fit(name string, t row.Table) error {
	surveys, rows, err := surveyOf(t)
	if err != nil {
		return err
	}
	encoding := e.Tables[name]
	if encoding == nil {
		encoding = choose(t.Columns, surveys, rows)
	}
	places, err := encoding.places(name, t.Columns)
	if err != nil {
		return err
	}
	for _, place := range places {
		codes := encoding.Codes[t.Columns[place].Name]
		for _, value := range slices.Sorted(maps.Keys(surveys[place].categories)) {
			if _, known := codes[value]; !known {
				codes[value] = len(codes)
			}
		}
	}
	e.Tables[name] = encoding
	return nil
}

func choose(columns []row.Column, surveys []survey, rows int) *TableEncoding {
	encoding := &TableEncoding{Columns: []string{}, Dropped: map[string]string{}, Codes: map[string]map[string]int{}}
	for index, column := range columns {
		_, dropped := encoding.Dropped[column.Name]
		switch seen := surveys[index]; {
		case dropped || slices.Contains(encoding.Columns, column.Name): // the first of a repeated name decides
		case seen.varies || rows < 2 || column.Name == key || column.Type == row.Text:
			encoding.Columns = append(encoding.Columns, column.Name)
			if column.Type == row.Category {
				encoding.Codes[column.Name] = map[string]int{}
			}
		case seen.first.Missing():
			encoding.Dropped[column.Name] = "always missing"
		default:
			encoding.Dropped[column.Name] = "always " + seen.first.String()
		}
	}
	return encoding
}

// places finds each kept column among those of a table.
func (e *TableEncoding) places(table string, columns []row.Column) ([]int, error) {
	places := make([]int, len(e.Columns))
	for index, name := range e.Columns {
		places[index] = slices.IndexFunc(columns, func(c row.Column) bool { return c.Name == name })
		if places[index] < 0 {
			return nil, fmt.Errorf("the encoding needs the column %q, which the table %s lacks: select the features that it was made with", name, table)
		}
		if (e.Codes[name] != nil) != (columns[places[index]].Type == row.Category) {
			return nil, fmt.Errorf("the encoding and the table %s disagree on whether %q is a category", table, name)
		}
	}
	return places, nil
}

// Options say how Apply treats what is missing.
type Options struct {
	// Fill puts 0 for a missing number, as DIVE does, and -1 for a missing category or receipt status, where 0 means something.
	Fill bool
}

// Apply returns a table's kept columns, with numbers for categories. It reads the rows only as they are asked for.
// A value that the encoding has not been fitted to counts as missing.
func (e *Encoding) Apply(name string, t row.Table, options Options) (row.Table, error) {
	encoding := e.Tables[name]
	if encoding == nil {
		return row.Table{}, fmt.Errorf("the encoding has no table %s", name)
	}
	places, err := encoding.places(name, t.Columns)
	if err != nil {
		return row.Table{}, err
	}
	columns, codes, fillers := make([]row.Column, len(places)), make([]map[string]int, len(places)), make(row.Row, len(places))
	for index, place := range places {
		columns[index] = t.Columns[place]
		if options.Fill {
			fillers[index] = filler(columns[index])
		}
		if codes[index] = encoding.Codes[columns[index].Name]; codes[index] != nil {
			columns[index].Type = row.Int
		}
	}
	return row.Table{Columns: columns, Rows: func(yield func(row.Row, error) bool) {
		encoded := make(row.Row, len(places))
		for values, err := range t.Rows {
			if err != nil {
				yield(nil, err)
				return
			}
			for index, place := range places {
				if encoded[index] = number(values[place], codes[index]); encoded[index].Missing() {
					encoded[index] = fillers[index]
				}
			}
			if !yield(encoded, nil) {
				return
			}
		}
	}}, nil
}

func number(value row.Value, codes map[string]int) row.Value {
	if codes == nil {
		return value
	}
	if code, known := codes[value.Text()]; known {
		return row.IntValue(code)
	}
	return row.Value{}
}

func filler(column row.Column) row.Value {
	switch {
	case column.Type == row.Category || column.Name == "txreceipt_status":
		return row.IntValue(-1)
	case column.Type == row.Float:
		return row.FloatValue(0)
	case column.Type == row.Text:
		return row.Value{}
	}
	return row.IntValue(0)
}
