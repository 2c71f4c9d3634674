package train

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/model"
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

// divide gives each example a split, and drops those that the split has no use for.
func (c *corpus) divide(perFamily int) error {
	c.draw()
	counts, kept := map[[2]string]int{}, c.examples[:0]
	for _, e := range c.examples {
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
			return fmt.Errorf("no file is in the %s split, of %d that were read: give more clone families, or put some there in the table's split column", split, len(kept))
		}
	}
	return nil
}

// draw keeps a table's own splits, which take the rest of their families with them, by either kind of family.
func (c *corpus) draw() {
	byCode, byTable := map[string]int{}, map[string]int{} // one more than the furthest split
	for _, e := range c.examples {
		if place := 1 + slices.Index(splits, e.split); place > 0 {
			byCode[e.family], byTable[e.listedFamily] = max(byCode[e.family], place), max(byTable[e.listedFamily], place)
		}
	}
	delete(byTable, "")
	for _, e := range c.examples {
		if e.drawn = e.split == ""; !e.drawn {
			continue
		}
		if given := max(byCode[e.family], byTable[e.listedFamily]); given > 0 {
			e.split = splits[given-1]
		} else {
			e.split = splits[max(0, 2-int(e.lot()/heldOut))]
		}
	}
	if len(c.in(validationSplit)) == 0 { // a table of only train and test
		for _, e := range c.in(trainSplit) {
			if !e.drawn && e.lot() < heldOut {
				e.split = validationSplit
			}
		}
	}
}

func (e *example) lot() float64 { return lot("split", cmp.Or(e.listedFamily, e.family)) }

// seen is for Manifest.Seen.
func (c *corpus) seen() (map[string]string, error) {
	seen := map[string]string{}
	for _, e := range c.examples {
		if !c.byRules && e.drawn && e.split != testSplit {
			key, err := model.FileKey(e.name)
			if err != nil {
				return nil, err
			}
			seen[key] = e.split
		}
	}
	return seen, nil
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
