package dataset

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/assay-scan/assay/internal/dataset/row"
)

// joinForTraining writes the one table that "assay train" and "assay eval" need: each contract's file and labels and,
// once the data set is split, its family and part.
func (d *Dataset) joinForTraining(ctx context.Context) error {
	labelled, parted := d.manifest.Stages[stageLabel], d.manifest.Stages[stageSplit]
	if labelled == nil {
		return nil
	}
	inputs := []string{labelled.Digest}
	if parted != nil {
		inputs = append(inputs, parted.Digest)
	}
	return d.publish(ctx, stageTraining, stageRecord{}, inputs, func(out *output) error {
		files := summaries(d, func(_ shardHead, s *summary) []string { return s.Files })
		table := numbered(files, []row.Column{{Name: "file", Type: row.Text}}, func(file string) ([]row.Row, error) {
			return []row.Row{{row.TextValue(file)}}, nil
		})
		if parted != nil {
			splits, _, err := d.splitTable(ctx)
			if err != nil {
				return err
			}
			table = beside(table, splits, 3) // contractID, split and family
		}
		labels := d.labelTable(ctx, labelled.Parts)
		return out.table(trainingTable, beside(table, labels, len(labels.Columns)))
	})
}

// beside joins to a table the first columns of another of the same contracts, less its contractID.
func beside(left, right row.Table, columns int) row.Table {
	return row.Table{Columns: slices.Concat(left.Columns, right.Columns[1:columns]), Rows: func(yield func(row.Row, error) bool) {
		next, stop := iter.Pull2(right.Rows)
		defer stop()
		transform(left.Rows, func(_ int, values row.Row) ([]row.Row, error) {
			others, err, more := next()
			if !more {
				err = errors.New("the stages' parts disagree on the number of contracts")
			}
			if err != nil {
				return nil, err
			}
			return []row.Row{slices.Concat(values, others[1:columns])}, nil
		})(yield)
	}}
}
