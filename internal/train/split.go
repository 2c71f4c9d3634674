package train

import (
	"fmt"
	"slices"
)

// The splits, from the one that is learnt from to the one that is looked at last.
const (
	trainSplit      = "train"
	validationSplit = "validation"
	testSplit       = "test"
)

var splits = []string{trainSplit, validationSplit, testSplit}

// heldOut is the share of the families in each of validation and test, where no table splits them.
const heldOut = 0.1

// divide gives each example a split. A table's own is kept, and draws the rest of the family with it.
func (c *corpus) divide(perFamily int) error {
	furthest := map[string]int{}
	for _, e := range c.examples {
		if e.split != "" {
			furthest[e.family] = max(furthest[e.family], 1+slices.Index(splits, e.split))
		}
	}
	counts, kept := map[[2]string]int{}, c.examples[:0]
	for _, e := range c.examples {
		if given := furthest[e.family]; e.split == "" && given > 0 {
			e.split = splits[given-1]
		} else if e.split == "" {
			e.split = splits[max(0, 2-int(lot("split", e.family)/heldOut))]
		}
		group := [2]string{e.family, e.split}
		if !e.renamed {
			counts[group]++
		}
		if (perFamily == 0 || counts[group] <= perFamily) && (!e.renamed || e.split == trainSplit) {
			kept = append(kept, e)
		}
	}
	c.examples = kept
	for _, split := range splits[:2] {
		if len(c.in(split)) == 0 {
			return fmt.Errorf("no file is in the %s split, of %d that were read: give more clone families, or a split column", split, len(kept))
		}
	}
	return nil
}

func (c *corpus) in(split string) (examples []*example) {
	for _, e := range c.examples {
		if e.split == split {
			examples = append(examples, e)
		}
	}
	return examples
}

// textsOf returns the IDs of the distinct texts of some examples, in order.
func (c *corpus) textsOf(examples []*example) (ids []int) {
	used := make([]bool, len(c.texts))
	for _, e := range examples {
		for _, p := range e.passages {
			used[p.id] = true
		}
	}
	for id := range used {
		if used[id] {
			ids = append(ids, id)
		}
	}
	return ids
}
