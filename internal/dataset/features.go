package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"strings"

	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/dataset/features"
	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
)

// extracted is a line of a part of features. Its rows are packed, as they are read many times and JSON's lists are slow.
type extracted struct {
	Pre      string        `json:"pre"`
	Post     string        `json:"post"`
	Traits   record.Traits `json:"traits"`
	Problems []string      `json:"problems,omitempty"`
}

func pack(values row.Row) string {
	cells := make([]string, len(values))
	for index, value := range values {
		cells[index] = url.QueryEscape(value.String())
	}
	return strings.Join(cells, ",")
}

func unpack(packed string, columns []row.Column) (row.Row, error) {
	values := make(row.Row, 0, len(columns)+1) // with room for the contractID
	for cell := range strings.SplitSeq(packed, ",") {
		text, err := url.QueryUnescape(cell)
		if err != nil || len(values) == len(columns) {
			break
		}
		value, err := columns[len(values)].Type.Parse(text)
		if err != nil {
			break
		}
		values = append(values, value)
	}
	if len(values) != len(columns) {
		return nil, errors.New(`the stored features do not fit this assay's columns: run "assay dataset features" again`)
	}
	return values, nil
}

func extractFeatures(ctx context.Context, work string, args partArgs[[]string], out io.Writer) error {
	selection, err := features.Select(args.Settings...)
	if err != nil {
		return err
	}
	return eachEntry(ctx, work, args.Shard, out, func(e entry) (extracted, error) {
		result := selection.Extract(&e.Contract, nil)
		return extracted{pack(result.Pre), pack(result.Post), result.Traits, result.Problems}, nil
	})
}

// featureTable is one of the two tables of features, with the names of its files.
type featureTable struct {
	row.Table
	stage         features.Stage
	name, encoded string
}

// featureParts is the part folder for the present settings.
func (d *Dataset) featureParts() string {
	return stageFeatures + "-" + batch.Digest(d.options.Version, d.Settings.Features)
}

// featureTables leaves out a table of which no feature was selected.
func (d *Dataset) featureTables(ctx context.Context) (tables []featureTable, err error) {
	selection, err := features.Select(d.Settings.Features...)
	if err != nil {
		return nil, err
	}
	for _, table := range []featureTable{{stage: features.Pre, name: preTable, encoded: preEncodedTable}, {stage: features.Post, name: postTable, encoded: postEncodedTable}} {
		columns := selection.Columns(table.stage)
		table.Table = numbered(readParts[extracted](ctx, d, d.featureParts()), columns, func(line extracted) ([]row.Row, error) {
			packed := line.Pre
			if table.stage == features.Post {
				packed = line.Post
			}
			values, err := unpack(packed, columns)
			return []row.Row{values}, err
		})
		if len(columns) > 0 {
			tables = append(tables, table)
		}
	}
	return tables, nil
}

// needFeatures checks that the features are there, as the settings and this version of assay would give them.
func (d *Dataset) needFeatures() error {
	record, err := d.need(stageFeatures)
	if err == nil && record.Parts != d.featureParts() {
		return fmt.Errorf("the features are from other settings or another version: run \"assay dataset features --output %s\" first", d.dir)
	}
	return err
}

func (d *Dataset) traits(ctx context.Context, parts string) iter.Seq2[record.Traits, error] {
	type line struct{ Traits record.Traits }
	return transform(readParts[line](ctx, d, parts), func(_ int, l line) ([]record.Traits, error) { return []record.Traits{l.Traits}, nil })
}

// Features computes the selected features of each contract.
func (d *Dataset) Features(ctx context.Context) error {
	if _, err := d.need(stageCollect); err != nil {
		return err
	}
	selection, err := features.Select(d.Settings.Features...)
	if err != nil {
		return err
	}
	parts := d.featureParts()
	if err := d.runTasks(ctx, stageFeatures, parts, d.Settings.Features); err != nil {
		return err
	}
	return d.publish(ctx, stageFeatures, stageRecord{Parts: parts, Settings: asJSON(d.Settings.Features)}, nil, func(out *output) error {
		tables, err := d.featureTables(ctx)
		for index := 0; err == nil && index < len(tables); index++ {
			err = out.table(tables[index].name, tables[index].Table)
		}
		if err != nil {
			return err
		}
		if err := out.table(catalogueTable, selection.Catalogue()); err != nil {
			return err
		}
		return d.writeProblems(out, parts)
	})
}

func (d *Dataset) writeProblems(out *output, parts string) error {
	type line struct{ Problems []string }
	troubled := 0
	err := out.table(problemsTable, numbered(readParts[line](out.ctx, d, parts), []row.Column{{Name: "note", Type: row.Text}}, func(l line) (rows []row.Row, _ error) {
		for _, problem := range l.Problems {
			rows = append(rows, row.Row{row.TextValue(problem)})
		}
		troubled += min(len(rows), 1)
		return rows, nil
	}))
	out.warn(troubled, "some features could not be computed", problemsTable)
	return err
}
