package dataset

import (
	"context"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/dataset/collect"
	"github.com/assay-scan/assay/internal/dataset/label"
	"github.com/assay-scan/assay/internal/dataset/row"
)

// labelSettings is all that labels depend on, beside the contracts and assay's version.
type labelSettings struct {
	label.Settings
	// Outside changes with the other tools' versions and with their saved reports.
	Outside string `json:"outside"`
}

// labellers keeps the last labeller, as making one may read many reports.
type labellers struct {
	mutex    sync.Mutex
	digest   string
	labeller *label.Labeller
}

func (l *labellers) get(settings labelSettings) (_ *label.Labeller, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if digest := batch.Digest(settings); digest != l.digest || l.labeller == nil {
		l.digest = digest
		l.labeller, err = label.New(settings.Settings)
	}
	return l.labeller, err
}

func (l *labellers) do(ctx context.Context, work string, args partArgs[labelSettings], out io.Writer) error {
	labeller, err := l.get(args.Settings)
	if err != nil {
		return err
	}
	return eachEntry(ctx, work, args.Shard, out, func(e entry) (label.Result, error) { return labeller.Label(ctx, &e.Contract) })
}

// Label has the tools vote on each contract.
func (d *Dataset) Label(ctx context.Context) error {
	if _, err := d.need(stageCollect); err != nil {
		return err
	}
	labeller, err := label.New(d.Settings.Label)
	if err != nil {
		return err
	}
	versions := labeller.Versions(ctx)
	settings := labelSettings{d.Settings.Label, batch.Digest(versions, stampReports(d.Settings.Label.Reports))}
	parts := stageLabel + "-" + batch.Digest(d.options.Version, settings)
	if err := d.runTasks(ctx, stageLabel, parts, settings); err != nil {
		return err
	}
	err = d.publish(ctx, stageLabel, stageRecord{Parts: parts, Settings: asJSON(d.Settings.Label), Tools: versions}, nil, func(out *output) error {
		if err := out.table(diveLabelsTable, d.labelTable(ctx, parts)); err != nil {
			return err
		}
		if err := out.table(votesTable, d.voteTable(ctx, parts)); err != nil {
			return err
		}
		unlabelled := 0
		err := out.table(notesTable, numbered(readParts[label.Result](ctx, d, parts), label.NoteColumns(), func(result label.Result) ([]row.Row, error) {
			if result.Unlabelled() != "" {
				unlabelled++
			}
			return result.NoteRows(), nil
		}))
		out.warn(unlabelled, "no tool voted, so the labels are empty", notesTable)
		return err
	})
	if err != nil {
		return err
	}
	return d.joinForTraining(ctx)
}

// stampReports changes when a report is added or replaced. What cannot be read is for the labeller to report.
func stampReports(reports map[label.Tool]string) (digest string) {
	for _, tool := range slices.Sorted(maps.Keys(reports)) {
		root, _ := filepath.EvalSymlinks(reports[tool])
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			digest = batch.Digest(digest, collect.StampOf(path))
			return nil
		})
	}
	return digest
}

func (d *Dataset) labelTable(ctx context.Context, parts string) row.Table {
	return numbered(readParts[label.Result](ctx, d, parts), label.Columns(), func(result label.Result) ([]row.Row, error) {
		return []row.Row{result.LabelRow()}, nil
	})
}

func (d *Dataset) voteTable(ctx context.Context, parts string) row.Table {
	return numbered(readParts[label.Result](ctx, d, parts), label.ToolColumns(), func(result label.Result) ([]row.Row, error) {
		return []row.Row{result.ToolRow()}, nil
	})
}
