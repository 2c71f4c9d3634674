package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/dataset/collect"
	"github.com/assay-scan/assay/internal/dataset/row"
)

const collectedFolder = "collected"

// collectSettings is all that decides whether an address is kept.
type collectSettings struct {
	collect.Settings
	Services string `json:"services"`
}

// collected is a line of a collected part: the summary first, so that it can be read alone, and then each entry.
type collected struct {
	Summary *summary       `json:"summary,omitempty"`
	Entry   *collect.Entry `json:"entry,omitempty"`
}

type summary struct {
	Settings collectSettings `json:"settings"`
	// Files has each entry's file among the sources.
	Files []string        `json:"files"`
	Drops []collect.Drop  `json:"drops"`
	Read  []collect.Stamp `json:"read"`
}

// Collect adds what the inputs name, and finishes whatever an earlier run left. "-" among them is a list on stdin.
func (d *Dataset) Collect(ctx context.Context, client *chain.Client, inputs []string, stdin io.Reader) error {
	found, err := (&collect.Finder{Client: client, Stdin: stdin, Output: d.dir}).Find(ctx, inputs)
	if err != nil {
		return err
	}
	if len(found.References)+len(d.plan.Shards) == 0 {
		return errors.New("nothing to collect: name a list of addresses, or a folder of sources, artifacts or bytecode")
	}
	settings := collectSettings{d.Settings.Collect, client.Services()}
	if err := d.extendPlan(ctx, client, found, settings); err != nil {
		return err
	}
	if err := d.runTasks(ctx, stageCollect, collectedFolder, settings); err != nil {
		return err
	}
	if err := d.prune(shardsFolder, ".json"); err != nil {
		return err
	}
	d.removeDrafts()
	record := stageRecord{Parts: d.plan.digest(), Settings: asJSON(d.Settings.Collect)}
	if err := d.publish(ctx, stageCollect, record, d.Settings.NoListings, d.writeCollected); err != nil {
		return err
	}
	if d.manifest.Contracts == 0 {
		for drop, err := range d.drops() {
			return errors.Join(fmt.Errorf("every contract was dropped, the first (%s) because: %s", drop.ID, drop.Reason), err)
		}
	}
	return nil
}

// removeDrafts clears up after a process that was killed.
func (d *Dataset) removeDrafts() {
	for _, dir := range []string{d.dir, d.path(sourcesFolder)} {
		entries, _ := os.ReadDir(dir) // a draft only takes room
		for _, entry := range entries {
			if isDraft, _ := filepath.Match(".assay-*", entry.Name()); isDraft && !entry.IsDir() {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
}

type collector struct{ client *chain.Client }

func (c collector) do(ctx context.Context, work string, args partArgs[collectSettings], out io.Writer) error {
	shard, err := readShard(work, args.Shard)
	if err != nil {
		return err
	}
	if shard.Blocks != nil {
		if err := c.client.CheckServices(args.Settings.Services); err != nil {
			return err
		}
	}
	result, err := collect.Collect(ctx, c.client, shard, args.Settings.Settings)
	if err != nil {
		return err
	}
	files, err := saveSources(filepath.Dir(work), result.Entries)
	if err != nil {
		return err
	}
	lines := []collected{{Summary: &summary{args.Settings, files, result.Drops, result.Read}}}
	for _, entry := range result.Entries {
		lines = append(lines, collected{Entry: entry})
	}
	return batch.WritePart(out, lines)
}

func readSummary(work, shard string) (*summary, error) {
	path := filepath.Join(work, partName(collectedFolder, shard))
	for line, err := range batch.ReadPart[collected](path) {
		if err != nil || line.Summary != nil {
			return line.Summary, err
		}
	}
	return nil, fmt.Errorf("%s is damaged, so delete it and run again", path)
}

// entriesOf yields the entries among the lines of collected parts.
func entriesOf(lines iter.Seq2[collected, error]) iter.Seq2[*collect.Entry, error] {
	return transform(lines, func(_ int, line collected) ([]*collect.Entry, error) {
		if line.Entry == nil {
			return nil, nil
		}
		return []*collect.Entry{line.Entry}, nil
	})
}

// eachEntry is the task of a stage that makes one item of each of a shard's contracts.
func eachEntry[T any](ctx context.Context, work, shard string, out io.Writer, do func(*collect.Entry) (T, error)) error {
	var items []T
	for entry, err := range entriesOf(batch.ReadPart[collected](filepath.Join(work, partName(collectedFolder, shard)))) {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		item, err := do(entry)
		if err != nil {
			return err
		}
		items = append(items, item)
	}
	return batch.WritePart(out, items)
}

// summaries yields what choose takes from each shard's summary.
func summaries[T any](d *Dataset, choose func(shardHead, *summary) []T) iter.Seq2[T, error] {
	return transform(row.Of(d.plan.Shards...), func(_ int, head shardHead) ([]T, error) {
		summary, err := readSummary(d.work.Path, head.Digest)
		if err != nil {
			return nil, err
		}
		return choose(head, summary), nil
	})
}

func (d *Dataset) drops() iter.Seq2[collect.Drop, error] {
	return func(yield func(collect.Drop, error) bool) {
		for _, input := range slices.Sorted(maps.Keys(d.plan.Faults)) {
			for _, fault := range d.plan.Faults[input] {
				if !yield(fault, nil) {
					return
				}
			}
		}
		summaries(d, func(head shardHead, s *summary) []collect.Drop {
			return slices.DeleteFunc(s.Drops, func(drop collect.Drop) bool { return slices.Contains(head.Again, drop.ID) })
		})(yield)
	}
}
