package table

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// ReadParquet returns a whole Parquet table as text, with nulls as empty cells and rows numbered from 1.
// If isHeader does not accept its columns, no row is read and the error is [ErrNoHeader].
func ReadParquet(file io.ReaderAt, size int64, isHeader func(Header) bool) (header Header, rows []Row, err error) {
	defer func() {
		if fault := recover(); fault != nil { // the library panics on some damage
			err = fmt.Errorf("damaged Parquet: %v", fault)
		}
	}()
	opened, err := parquet.OpenFile(file, size)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range opened.Schema().Columns() {
		header = append(header, strings.Join(path, "."))
	}
	if !isHeader(header) {
		return nil, nil, ErrNoHeader
	}
	reader, batch := parquet.NewReader(opened), make([]parquet.Row, 256)
	defer reader.Close()
	for {
		count, err := reader.ReadRows(batch)
		for _, values := range batch[:count] {
			row := Row{Line: len(rows) + 1, Cells: make([]string, len(header))}
			for _, value := range values {
				if !value.IsNull() {
					row.Cells[value.Column()] = value.String()
				}
			}
			rows = append(rows, row)
		}
		if errors.Is(err, io.EOF) {
			return header, rows, nil
		}
		if err != nil {
			return nil, nil, err
		}
	}
}
