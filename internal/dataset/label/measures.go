package label

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/table"
)

// ReadMeasures reads a table with the columns dasp_rank, tool, tp, fp, fn and tn, and overlap_pct_TOOL for each tool.
// A tool and rank may have a row for each of several labelled sets, whose overlaps are then averaged.
func ReadMeasures(stream io.Reader) (measures []Measure, err error) {
	required := []string{"dasp_rank", "tool", "tp", "fp", "fn", "tn"}
	reader, err := table.NewReader(stream, func(h table.Header) bool {
		return !slices.ContainsFunc(required, func(name string) bool { return h.Column(name) < 0 })
	})
	if errors.Is(err, table.ErrNoHeader) {
		return nil, fmt.Errorf("a table of measures needs the columns %s", strings.Join(required, ", "))
	} else if err != nil {
		return nil, err
	}
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, err
		}
		measure, err := measureIn(row, reader.Header)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
		if index := slices.IndexFunc(measures, func(m Measure) bool { return m.Category == measure.Category && m.Tool == measure.Tool }); index >= 0 {
			measures[index].join(measure)
		} else {
			measures = append(measures, measure)
		}
	}
	if len(measures) == 0 {
		return nil, errors.New("the table of measures has no rows")
	}
	for _, measure := range measures {
		if column := "overlap_pct_" + string(measure.Tool); reader.Header.Column(column) < 0 {
			return nil, fmt.Errorf("the table of measures lacks the column %s", column)
		}
	}
	return measures, nil
}

func (m *Measure) join(set Measure) {
	m.Counts = append(m.Counts, set.Counts...)
	for peer, overlap := range set.Overlap {
		m.Overlap[peer] += (overlap - m.Overlap[peer]) / float64(len(m.Counts))
	}
}

func measureIn(row table.Row, header table.Header) (Measure, error) {
	measure := Measure{Overlap: map[Tool]float64{}}
	if err := measure.Tool.UnmarshalText([]byte(row.Cell(header.Column("tool")))); err != nil {
		return measure, err
	}
	var rank int
	var counts Counts
	for index, into := range []*int{&rank, &counts.TP, &counts.FP, &counts.FN, &counts.TN} {
		name := []string{"dasp_rank", "tp", "fp", "fn", "tn"}[index]
		number, err := strconv.ParseUint(strings.TrimSuffix(row.Cell(header.Column(name)), ".0"), 10, 30) // as pandas may write it
		if err != nil {
			return measure, fmt.Errorf("%s is %q, which is not a count", name, row.Cell(header.Column(name)))
		}
		*into = int(number)
	}
	if rank < 1 || rank > int(categoryCount) {
		return measure, fmt.Errorf("dasp_rank is %d, and labels have the ranks 1 to %d", rank, categoryCount)
	}
	measure.Category, measure.Counts = Category(rank-1), []Counts{counts}
	for _, peer := range Tools() {
		cell := row.Cell(header.Column("overlap_pct_" + string(peer)))
		if cell == "" || peer == measure.Tool {
			continue
		}
		// Spreadsheets add a per cent sign, and in many countries write a decimal comma.
		overlap, err := strconv.ParseFloat(strings.Replace(strings.TrimRight(cell, "% "), ",", ".", 1), 64)
		if isPercentage := overlap >= 0 && overlap <= 100; err != nil || !isPercentage {
			return measure, fmt.Errorf("the overlap with %s is %q, which is not a percentage", peer, cell)
		}
		measure.Overlap[peer] = overlap
	}
	return measure, nil
}
