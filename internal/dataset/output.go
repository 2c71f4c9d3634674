package dataset

import (
	"bufio"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"

	"github.com/assay-scan/assay/internal/atomicfile"
	"github.com/assay-scan/assay/internal/dataset/row"
	"github.com/assay-scan/assay/internal/report"
)

var idColumn = row.Column{Name: "contractID", Type: row.Int}

// output is the files of one stage. They take their places together, when all are written.
type output struct {
	ctx     context.Context
	dir     string
	formats []string
	record  *stageRecord

	drafts []*atomicfile.Draft
	ends   []func() error // run from the last to the first
}

// write runs produce, and leaves either all of its files or none.
func (o *output) write(produce func(*output) error) error {
	defer func() {
		for _, draft := range o.drafts {
			draft.Discard()
		}
	}()
	if err := produce(o); err != nil {
		return err
	}
	for _, end := range slices.Backward(o.ends) {
		if err := end(); err != nil {
			return err
		}
	}
	for _, draft := range o.drafts {
		if err := draft.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) startFile(name string) (io.Writer, error) {
	draft, err := atomicfile.Create(filepath.Join(o.dir, name))
	if err != nil {
		return nil, err
	}
	buffer := bufio.NewWriterSize(draft, 64<<10)
	o.drafts, o.ends, o.record.Files = append(o.drafts, draft), append(o.ends, buffer.Flush), append(o.record.Files, name)
	return buffer, nil
}

// warn tells of something that holds for count contracts, if for any.
func (o *output) warn(count int, what, table string) {
	if count > 0 {
		o.record.Warnings = append(o.record.Warnings, fmt.Sprintf("for %d of the contracts, %s: see %s.%s", count, what, table, o.formats[0]))
	}
}

// tableWriter writes a table in one format.
type tableWriter interface {
	add(row.Row) error
	end() error
}

// startTable returns a function that adds a row in each format.
func (o *output) startTable(name string, columns []row.Column) (add func(row.Row) error, err error) {
	var writers []tableWriter
	for _, format := range []string{CSV, Parquet} {
		if !slices.Contains(o.formats, format) && (format != CSV || name != trainingTable) { // training reads CSV
			continue
		}
		out, err := o.startFile(name + "." + format)
		if err != nil {
			return nil, err
		}
		start := startCSV
		if format == Parquet {
			start = startParquet
		}
		writer := start(out, columns)
		writers, o.ends = append(writers, writer), append(o.ends, writer.end)
	}
	return func(values row.Row) error {
		for _, writer := range writers {
			if err := writer.add(values); err != nil {
				return err
			}
		}
		return o.ctx.Err()
	}, nil
}

func (o *output) table(name string, table row.Table) error {
	add, err := o.startTable(name, table.Columns)
	if err != nil {
		return err
	}
	for values, err := range table.Rows {
		if err == nil {
			err = add(values)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// numbered makes a table, led by contractID, of items that run parallel to the contracts. Each may give any number of rows.
func numbered[T any](items iter.Seq2[T, error], columns []row.Column, rows func(T) ([]row.Row, error)) row.Table {
	return row.Table{
		Columns: append([]row.Column{idColumn}, columns...),
		Rows: transform(items, func(id int, item T) ([]row.Row, error) {
			made, err := rows(item)
			for index := range made {
				made[index] = slices.Insert(made[index], 0, row.IntValue(id))
			}
			return made, err
		}),
	}
}

type csvWriter struct {
	rows    *csv.Writer
	columns []row.Column
	cells   []string
}

func startCSV(out io.Writer, columns []row.Column) tableWriter {
	w := &csvWriter{csv.NewWriter(out), columns, make([]string, len(columns))}
	for index, column := range columns {
		w.cells[index] = column.Name
	}
	_ = w.rows.Write(w.cells) // end reports it
	return w
}

func (w *csvWriter) add(values row.Row) error {
	for index, value := range values {
		if w.cells[index] = value.String(); w.columns[index].Type.IsText() {
			w.cells[index] = report.Cell(value.Text())
		}
	}
	return w.rows.Write(w.cells)
}

func (w *csvWriter) end() error {
	w.rows.Flush()
	return w.rows.Error()
}
