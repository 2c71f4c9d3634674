package dataset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/assay-scan/assay/internal/batch"
)

const (
	stageCollect  = "collect"
	stageFeatures = "features"
	stageLabel    = "label"
	stageEncode   = "encode"
	stageSplit    = "split"
	stageProfile  = "profile"
	// stageTraining is no command: it follows label and split, whose results it joins.
	stageTraining = "training"
)

// restingOn lists the stages whose files are out of date once a stage's have changed.
var restingOn = map[string][]string{
	stageCollect:  {stageFeatures, stageLabel, stageEncode, stageSplit, stageProfile, stageTraining},
	stageFeatures: {stageEncode, stageSplit, stageProfile},
	stageLabel:    {stageProfile, stageTraining},
}

// need returns the record of an earlier stage.
func (d *Dataset) need(stage string) (*stageRecord, error) {
	record := d.manifest.Stages[stage]
	if record == nil || d.manifest.Stages[stageCollect] == nil || d.manifest.Stages[stageCollect].Parts != d.plan.digest() {
		if record != nil || d.manifest.Stages[stageCollect] == nil {
			stage = stageCollect
		}
		return nil, fmt.Errorf("the stage %q has not been run to its end: run \"assay dataset %s --output %s\" first", stage, stage, d.dir)
	}
	return record, nil
}

// publish has write make a stage's files, unless they are there already. inputs is all that they depend on,
// beyond the record and the earlier stages. The manifest never vouches for a file that is being replaced.
func (d *Dataset) publish(ctx context.Context, stage string, record stageRecord, inputs any, write func(*output) error) error {
	record.Assay = d.options.Version
	record.Digest = batch.Digest(record, inputs, d.Settings.Formats)
	old, outdated := d.manifest.Stages[stage], []string{stage}
	if old != nil && old.Digest == record.Digest && !slices.ContainsFunc(old.Files, d.lacks) {
		return d.saveManifest()
	}
	if old == nil || old.Parts != record.Parts {
		outdated = append(outdated, restingOn[stage]...)
	}
	if err := d.withdraw(outdated...); err != nil {
		return err
	}
	out := &output{ctx: ctx, dir: d.dir, formats: d.Settings.Formats, record: &record}
	if err := out.write(write); err != nil {
		return err
	}
	for _, warning := range record.Warnings {
		d.options.Log(warning)
	}
	d.manifest.Stages[stage] = &record
	return d.saveManifest()
}

func (d *Dataset) lacks(name string) bool {
	_, err := os.Stat(d.path(name))
	return err != nil
}

// withdraw removes stages' files, which their parts can give again. The encoding stays, as it may be wanted for reuse.
func (d *Dataset) withdraw(stages ...string) error {
	var files []string
	for _, stage := range stages {
		if record := d.manifest.Stages[stage]; record != nil {
			files = append(files, record.Files...)
			delete(d.manifest.Stages, stage)
		}
	}
	if err := d.saveManifest(); err != nil {
		return err
	}
	for _, name := range files {
		if !isOutput(name) || name == encodingFile {
			continue
		}
		if err := os.Remove(d.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// partArgs is what a task is told: its shard's digest, and its stage's settings.
type partArgs[Settings any] struct {
	Shard    string   `json:"shard"`
	Settings Settings `json:"settings"`
}

func partName(folder, shard string) string { return path.Join(folder, shard+".zst") }

// runTasks makes sure that each shard has its part in a folder.
func (d *Dataset) runTasks(ctx context.Context, stage, parts string, settings any) error {
	if err := d.saveManifest(); err != nil { // so that a run that is cut short continues with these settings
		return err
	}
	total := 0
	for _, shard := range d.plan.Shards {
		total += shard.Size
	}
	err := d.options.Run(ctx, d.work, stage, total, func(yield func(batch.Task, error) bool) {
		for _, shard := range d.plan.Shards {
			if !yield(batch.Task{Kind: stage, Output: partName(parts, shard.Digest), Args: partArgs[any]{shard.Digest, settings}, Size: shard.Size}, nil) {
				return
			}
		}
	})
	if err != nil {
		return fmt.Errorf("%s: %w", stage, err)
	}
	return d.prune(parts, ".zst")
}

// prune removes from a folder the files of shards that have been replaced, and the drafts of workers that were killed.
func (d *Dataset) prune(folder, extension string) error {
	wanted := make(map[string]bool, len(d.plan.Shards))
	for _, shard := range d.plan.Shards {
		wanted[shard.Digest+extension] = true
	}
	entries, err := os.ReadDir(d.workPath(folder))
	for _, entry := range entries {
		if !wanted[entry.Name()] {
			_ = os.Remove(filepath.Join(d.workPath(folder), entry.Name())) // it only takes room
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// readParts yields the items of every shard's part in a folder, in the order of the data set's rows.
func readParts[T any](ctx context.Context, d *Dataset, folder string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, shard := range d.plan.Shards {
			for item, err := range batch.ReadPart[T](d.workPath(partName(folder, shard.Digest))) {
				if err == nil {
					err = ctx.Err()
				}
				if !yield(item, err) || err != nil {
					return
				}
			}
		}
	}
}

// transform yields what change makes of each item, and stops after the first error.
func transform[From, To any](items iter.Seq2[From, error], change func(id int, item From) ([]To, error)) iter.Seq2[To, error] {
	return func(yield func(To, error) bool) {
		id := 0
		for item, err := range items {
			var changed []To
			if id++; err == nil {
				changed, err = change(id, item)
			}
			if err != nil {
				var none To
				yield(none, err)
				return
			}
			for _, each := range changed {
				if !yield(each, nil) {
					return
				}
			}
		}
	}
}
