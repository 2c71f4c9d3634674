package dataset

import (
	"context"
	"path/filepath"

	"github.com/assay-scan/assay/internal/dataset/encode"
	"github.com/assay-scan/assay/internal/dataset/profile"
	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
	"github.com/assay-scan/assay/internal/dataset/split"
)

// Encode cleans the tables of features and numbers their categories, as a saved encoding does if one is given.
func (d *Dataset) Encode(ctx context.Context, saved *encode.Encoding) error {
	if err := d.needFeatures(); err != nil {
		return err
	}
	encoding, settings := saved, map[string]bool{"fill": d.Settings.Fill, "reused": saved != nil}
	if saved == nil {
		encoding = encode.New()
	}
	return d.publish(ctx, stageEncode, stageRecord{Settings: asJSON(settings)}, saved, func(out *output) error {
		tables, err := d.featureTables(ctx)
		if err != nil {
			return err
		}
		for _, table := range tables {
			if err := encoding.Fit(string(table.stage), table.Table); err != nil {
				return err
			}
			encoded, err := encoding.Apply(string(table.stage), table.Table, encode.Options{Fill: d.Settings.Fill})
			if err == nil {
				err = out.table(table.encoded, encoded)
			}
			if err != nil {
				return err
			}
		}
		file, err := out.startFile(encodingFile)
		if err != nil {
			return err
		}
		return encoding.Write(file)
	})
}

// Split puts each contract in the training, the validation or the test part.
func (d *Dataset) Split(ctx context.Context) error {
	if _, err := d.need(stageFeatures); err != nil {
		return err
	}
	err := d.publish(ctx, stageSplit, stageRecord{Settings: asJSON(d.Settings.Split)}, nil, func(out *output) error {
		table, warnings, err := d.splitTable(ctx)
		if err != nil {
			return err
		}
		out.record.Warnings = warnings
		return out.table(splitsTable, table)
	})
	if err != nil {
		return err
	}
	return d.joinForTraining(ctx)
}

func (d *Dataset) splitTable(ctx context.Context) (table row.Table, warnings []string, err error) {
	traits := d.traits(ctx, d.manifest.Stages[stageFeatures].Parts)
	splitter, err := split.Plan(traits, d.Settings.Split)
	if err != nil {
		return table, nil, err
	}
	columns := []row.Column{{Name: "split", Type: row.Category}, {Name: "family", Type: row.Text}, {Name: "template", Type: row.Text}, {Name: "compiler", Type: row.Category}}
	return numbered(traits, columns, func(t record.Traits) ([]row.Row, error) {
		return []row.Row{{row.TextValue(splitter.Part(t)), hashValue(t.Family), hashValue(t.Template), row.TextValue(t.Compiler)}}, nil
	}), splitter.Warnings(), nil
}

// hashValue has a 0x for the reason that hexText has.
func hashValue(digits string) row.Value {
	if digits == "" {
		return row.Value{}
	}
	return row.TextValue("0x" + digits)
}

// Profile describes the features, and the labels if there are any, on one page.
func (d *Dataset) Profile(ctx context.Context) error {
	if err := d.needFeatures(); err != nil {
		return err
	}
	return d.publish(ctx, stageProfile, stageRecord{}, nil, func(out *output) error {
		tables, err := d.featureTables(ctx)
		if err != nil {
			return err
		}
		in := profile.Input{Title: filepath.Base(filepath.Dir(d.work.Path)), Traits: d.traits(ctx, d.featureParts())}
		for _, table := range tables {
			in.Tables = append(in.Tables, profile.Table{Name: string(table.stage), Table: table.Table})
		}
		if labelled := d.manifest.Stages[stageLabel]; labelled != nil {
			in.Labels, in.Votes = d.labelTable(ctx, labelled.Parts), d.voteTable(ctx, labelled.Parts)
		}
		file, err := out.startFile(profileFile)
		if err != nil {
			return err
		}
		return profile.Write(file, in)
	})
}
