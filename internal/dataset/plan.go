package dataset

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/batch"
	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/dataset/collect"
)

const (
	planFile     = "plan.json"
	shardsFolder = "shards"
	// A small input is cut finer, so that every worker has a share of it.
	largestShard, fewestShards = 50, 32
)

// plan is the data set's shards, in the order of its rows. Shards are only added, so a contractID stays what it is.
type plan struct {
	FormatVersion int                       `json:"format_version"`
	Shards        []shardHead               `json:"shards"`
	Faults        map[string][]collect.Drop `json:"faults,omitempty"`
	Blocks        map[string][]uint64       `json:"blocks,omitempty"`
}

type shardHead struct {
	// Digest names the shard's file and its parts.
	Digest string `json:"digest"`
	Size   int    `json:"size"`
	// Again has the IDs of its drops that a later shard has taken over.
	Again []string `json:"again,omitempty"`
}

func (p *plan) digest() string { return batch.Digest(p) }

func shardPath(work, digest string) string { return filepath.Join(work, shardsFolder, digest+".json") }

func readShard(work, digest string) (shard collect.Shard, err error) {
	data, err := os.ReadFile(shardPath(work, digest))
	if err == nil {
		err = json.Unmarshal(data, &shard)
	}
	return shard, err
}

// planner extends a plan with what some inputs name, and with what is worth another try.
type planner struct {
	*Dataset
	client   *chain.Client
	settings collectSettings
	given    map[string]int // the index in fresh, by key
	fresh    []collect.Reference
	again    []collect.Reference
	stems    map[string]bool // in lower case, as some file systems compare them
	blocks   map[string]uint64
}

func (d *Dataset) extendPlan(ctx context.Context, client *chain.Client, found collect.Found, settings collectSettings) error {
	p := &planner{
		Dataset: d, client: client, settings: settings, fresh: found.References,
		given: make(map[string]int, len(found.References)), stems: map[string]bool{}, blocks: map[string]uint64{},
	}
	for index, reference := range p.fresh {
		p.given[reference.Key()] = index
	}
	for index := range d.plan.Shards {
		if err := p.review(&d.plan.Shards[index]); err != nil {
			return err
		}
	}
	p.fresh = slices.DeleteFunc(p.fresh, func(reference collect.Reference) bool { return reference.ID == "" })
	for index := range p.fresh {
		p.name(&p.fresh[index])
	}
	for _, references := range [][]collect.Reference{p.again, p.fresh} {
		if err := p.add(ctx, references); err != nil {
			return err
		}
	}
	if d.plan.Faults == nil {
		d.plan.Faults = map[string][]collect.Drop{}
	}
	maps.Copy(d.plan.Faults, found.Faults)
	maps.DeleteFunc(d.plan.Faults, func(_ string, faults []collect.Drop) bool { return len(faults) == 0 })
	return writeStored(d.workPath(planFile), &d.plan)
}

// review strikes a shard's references from the fresh ones, and renews the shard if its files have changed.
func (p *planner) review(head *shardHead) error {
	shard, err := readShard(p.work.Path, head.Digest)
	if err != nil {
		return err
	}
	changed := false
	for index, reference := range shard.References {
		p.stems[strings.ToLower(reference.Stem)] = true
		if at, given := p.given[reference.Key()]; given && p.fresh[at].ID != "" {
			if paths := p.fresh[at].Paths; !slices.Equal(paths, reference.Paths) && len(paths) >= len(reference.Paths) {
				shard.References[index].Paths, changed = paths, true
			}
			p.fresh[at].ID = ""
		}
	}
	if p.work.Has(partName(collectedFolder, head.Digest)) {
		summary, err := readSummary(p.work.Path, head.Digest)
		if err != nil {
			return err
		}
		changed = changed || slices.ContainsFunc(summary.Read, collect.Stamp.Changed)
		for _, drop := range summary.Drops {
			if drop.Paths == nil && (drop.Passing || summary.Settings != p.settings) && !slices.Contains(head.Again, drop.ID) {
				head.Again, p.again = append(head.Again, drop.ID), append(p.again, drop.Reference)
			}
		}
	}
	if changed {
		shard.Revision++
		*head, err = p.store(shard)
	}
	return err
}

// name gives a reference a stem that no other has.
func (p *planner) name(reference *collect.Reference) {
	if p.stems[strings.ToLower(reference.Stem)] {
		reference.Stem += "-" + batch.Digest(reference.ID)[:8]
	}
	for stem, number := reference.Stem, 2; p.stems[strings.ToLower(reference.Stem)]; number++ {
		reference.Stem = fmt.Sprint(stem, "-", number)
	}
	p.stems[strings.ToLower(reference.Stem)] = true
}

func (p *planner) add(ctx context.Context, references []collect.Reference) error {
	size := min(max(len(references)/fewestShards, 1), largestShard)
	for len(references) > 0 {
		shard, isAddress := collect.Shard{}, references[0].Paths == nil
		for len(references) > 0 && len(shard.References) < size && (references[0].Paths == nil) == isAddress {
			shard.References, references = append(shard.References, references[0]), references[1:]
		}
		if isAddress {
			if err := p.pin(ctx, &shard); err != nil {
				return err
			}
		}
		head, err := p.store(shard)
		if err != nil {
			return err
		}
		p.plan.Shards = append(p.plan.Shards, head)
	}
	return nil
}

// pin fixes each chain's last block once for the run, so that counts do not depend on when a shard's turn comes.
func (p *planner) pin(ctx context.Context, shard *collect.Shard) error {
	shard.Blocks, shard.Revision = map[string]uint64{}, len(p.plan.Shards) // another try is another shard
	for _, reference := range shard.References {
		target, err := chain.ParseTarget(reference.ID)
		if err != nil {
			return err
		}
		name := target.Network.Name
		if _, pinned := p.blocks[name]; !pinned {
			state, err := p.client.State(ctx, target.Network)
			if err != nil {
				return err
			}
			if p.blocks[name] = state.Block; p.plan.Blocks == nil {
				p.plan.Blocks = map[string][]uint64{}
			}
			p.plan.Blocks[name] = slices.Compact(append(p.plan.Blocks[name], state.Block))
		}
		shard.Blocks[name] = p.blocks[name]
	}
	return nil
}

func (p *planner) store(shard collect.Shard) (shardHead, error) {
	head := shardHead{Digest: batch.Digest(shard), Size: len(shard.References)}
	return head, writeStored(shardPath(p.work.Path, head.Digest), shard)
}
