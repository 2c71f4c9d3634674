package dataset

import (
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/assay-scan/assay/internal/dataset/row"
)

// A row group is held in memory until it is written, so it is bounded in rows and in the bytes of its text.
const (
	groupRows = 1024
	groupText = 4 << 20
	pageBytes = 32 << 10
)

// orderedGroup keeps its columns in DIVE's order, where parquet.Group would sort them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

type parquetWriter struct {
	writer     *parquet.GenericWriter[any]
	columns    []row.Column
	values     parquet.Row
	rows, text int
}

func startParquet(out io.Writer, columns []row.Column) tableWriter {
	group := orderedGroup{Group: parquet.Group{}}
	options := []parquet.WriterOption{parquet.Compression(&parquet.Snappy), parquet.PageBufferSize(pageBytes)}
	for _, column := range columns {
		node := parquet.Int(64)
		switch column.Type {
		case row.Float:
			node = parquet.Leaf(parquet.DoubleType)
		case row.Category:
			node = parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
		case row.Text:
			node, options = parquet.Encoded(parquet.String(), &parquet.Plain), append(options, parquet.SkipPageBounds(column.Name))
		}
		group.Group[column.Name] = parquet.Optional(node)
	}
	sorted := group.Group.Fields()
	for _, column := range columns {
		group.fields = append(group.fields, sorted[slices.IndexFunc(sorted, func(f parquet.Field) bool { return f.Name() == column.Name })])
	}
	return &parquetWriter{writer: parquet.NewGenericWriter[any](out, append(options, parquet.NewSchema("row", group))...), columns: columns}
}

func (w *parquetWriter) add(values row.Row) error {
	w.values = w.values[:0]
	for index, value := range values {
		cell, present := parquet.NullValue(), 1
		switch kind := w.columns[index].Type; {
		case value.Missing():
			present = 0
		case kind.IsText():
			cell = parquet.ByteArrayValue([]byte(strings.ToValidUTF8(value.Text(), "\uFFFD")))
			w.text += len(value.Text())
		case kind == row.Float:
			cell = parquet.DoubleValue(value.Float())
		default:
			cell = parquet.Int64Value(value.Int())
		}
		w.values = append(w.values, cell.Level(0, present, index))
	}
	if _, err := w.writer.WriteRows([]parquet.Row{w.values}); err != nil {
		return err
	}
	if w.rows++; w.rows < groupRows && w.text < groupText {
		return nil
	}
	w.rows, w.text = 0, 0
	return w.writer.Flush()
}

func (w *parquetWriter) end() error { return w.writer.Close() }
