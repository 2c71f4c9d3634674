// Package dataset builds DIVE's data sets in a folder, stage by stage.
//
// The inputs are cut into shards. Each of the slow stages is a task for each shard, which leaves a part file in the
// work folder; the tables that users read are then written from the parts, as a stream.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/chain"
)

const workFolder = ".work"

// Options is what a data set is built with, apart from its Settings.
type Options struct {
	// Version is assay's.
	Version string
	// Run has tasks done, as [batch.Queue.Run] does. They count for total contracts.
	Run func(ctx context.Context, folder *batch.Folder, stage string, total int, tasks iter.Seq2[batch.Task, error]) error
	// Log hears what users should know.
	Log func(message string)
}

// Dataset is a folder that this process holds until Close.
type Dataset struct {
	// Settings are those of the last run. Change them before running a stage.
	Settings *Settings

	dir      string
	options  Options
	work     *batch.Folder
	manifest manifest
	plan     plan
}

// Open opens a data set. With create, a folder that holds none gets a new one.
func Open(dir string, create bool, options Options) (*Dataset, error) {
	d := &Dataset{dir: dir, options: options}
	if err := d.open(create); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return d, nil
}

func (d *Dataset) open(create bool) (err error) {
	if err := d.checkFolder(create); err != nil {
		return err
	}
	if d.work, err = batch.OpenFolder(d.path(workFolder)); err != nil {
		return err
	}
	d.manifest = manifest{FormatVersion: formatVersion, Settings: DefaultSettings()}
	d.Settings, d.plan = &d.manifest.Settings, plan{FormatVersion: formatVersion}
	if err = errors.Join(readStored(d.path(manifestFile), &d.manifest), readStored(d.workPath(planFile), &d.plan)); err != nil {
		d.Close()
	}
	if d.manifest.Stages == nil {
		d.manifest.Stages = map[string]*stageRecord{}
	}
	return err
}

// checkFolder keeps a new data set from overwriting someone's files.
func (d *Dataset) checkFolder(create bool) error {
	entries, err := os.ReadDir(d.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Unwrap(err)
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == workFolder }) {
		return nil
	}
	if !create {
		return fmt.Errorf("no data set is being built here, as there is no %s folder: start one with \"assay dataset build INPUT --output DIR\"", workFolder)
	}
	for _, entry := range entries {
		if isOutput(entry.Name()) {
			return fmt.Errorf("it already has %q, which would be overwritten: choose a new folder", entry.Name())
		}
	}
	return nil
}

// Close lets another process take the data set.
func (d *Dataset) Close() { d.work.Close() }

// QueuePath is where a data set keeps its queue, unless it is given one.
func (d *Dataset) QueuePath() string { return d.workPath("queue.db") }

// Counts returns how many contracts were collected and dropped, and how many of the latter another run may yet get.
func (d *Dataset) Counts() (contracts, dropped, passing int) {
	return d.manifest.Contracts, d.manifest.Dropped, d.manifest.Passing
}

func (d *Dataset) path(name string) string { return filepath.Join(d.dir, name) }

func (d *Dataset) workPath(name string) string { return filepath.Join(d.work.Path, name) }

// Handlers returns what a worker needs for a data set's tasks.
func Handlers(client *chain.Client) map[string]batch.Handler {
	return map[string]batch.Handler{
		stageCollect:  batch.Handle(collector{client}.do),
		stageFeatures: batch.Handle(extractFeatures),
		stageLabel:    batch.Handle(new(labellers).do),
	}
}

func isOutput(name string) bool {
	is := func(output string) bool { return strings.EqualFold(output, name) }
	return slices.ContainsFunc([]string{manifestFile, sourcesFolder, encodingFile, profileFile, inputListing, creationListing, runtimeListing}, is) ||
		slices.ContainsFunc(tableNames, func(table string) bool { return is(table+"."+CSV) || is(table+"."+Parquet) })
}
