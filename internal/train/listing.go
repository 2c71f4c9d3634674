package train

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/labels"
)

// listing is the files of the folders, with what their tables say of them.
type listing struct {
	// names is nil if the rules give the labels.
	names   []string
	rows    []labels.Row
	missing []string
}

func (t *training) list(ctx context.Context, folders []string) (*listing, error) {
	all, table := &listing{}, t.recipe.Labels
	byRules := table == RuleLabels || t.recipe.Pretrain != nil
	if table == RuleLabels {
		table = ""
	} else if table != "" && len(folders) > 1 {
		return nil, errors.New("a named table of labels serves one folder: give each folder a labels.csv instead")
	}
	for i, folder := range folders {
		if _, err := os.Stat(folder); err != nil {
			return nil, err
		}
		set, err := labels.Read(folder, table)
		if errors.Is(err, labels.ErrNoTable) {
			set, err = t.listFiles(ctx, folder)
		}
		if err != nil {
			return nil, err
		}
		if byRules {
			if set, err = t.withUnlisted(ctx, set, folder); err != nil {
				return nil, err
			}
		}
		for _, row := range set.Rows {
			if row.Split != "" && !slices.Contains(splits, row.Split) {
				return nil, fmt.Errorf("%s: %s is in the split %q: use train, validation or test", set.Table, filepath.Base(row.File), row.Split)
			}
		}
		if i > 0 && !slices.Equal(set.Names, all.names) {
			return nil, fmt.Errorf("%s and %s do not have the same labels: use --labels rules to label both by the rules", folders[0], folder)
		}
		for _, name := range set.Missing {
			all.missing = append(all.missing, name+": it is in the table, and has no file")
		}
		all.names, all.rows = set.Names, append(all.rows, t.sample(set.Rows)...)
	}
	return all, nil
}

func (t *training) listFiles(ctx context.Context, folder string) (*labels.Set, error) {
	plan, err := input.Prepare(ctx, []input.Input{{Name: folder}}, input.Options{Workers: t.workers})
	if err != nil {
		return nil, err
	}
	set := &labels.Set{Rows: make([]labels.Row, plan.Entries)}
	for _, unit := range plan.Units {
		if unit.Err != nil && plan.Entries == 1 {
			return nil, fmt.Errorf("%s: %w", folder, unit.Err)
		}
		for _, entry := range unit.Entries {
			set.Rows[entry.Place].File = entry.Name
		}
	}
	return set, nil
}

// withUnlisted keeps a table's splits and families for a training that needs none of its labels, and adds the files that it lacks.
func (t *training) withUnlisted(ctx context.Context, set *labels.Set, folder string) (*labels.Set, error) {
	if set.Names = nil; set.Table == "" {
		return set, nil
	}
	all, err := t.listFiles(ctx, folder)
	if err != nil { // the table's files need not be .sol
		return set, ctx.Err()
	}
	listed := map[string]bool{}
	for _, row := range set.Rows {
		listed[filepath.Clean(row.File)] = true
	}
	set.Rows = append(set.Rows, slices.DeleteFunc(all.Rows, func(row labels.Row) bool { return listed[filepath.Clean(row.File)] })...)
	return set, nil
}

func (t *training) sample(rows []labels.Row) []labels.Row {
	if t.recipe.Sample == 0 || t.recipe.Sample >= len(rows) {
		return rows
	}
	lots := map[string]float64{}
	for _, row := range rows {
		lots[row.File] = lot("sample", filepath.Base(row.File))
	}
	slices.SortStableFunc(rows, func(a, b labels.Row) int { return cmp.Compare(lots[a.File], lots[b.File]) })
	return rows[:t.recipe.Sample]
}

// lot is a number from 0 to below 1 that depends on nothing else, so that every run and every recipe draws alike.
func lot(use, key string) float64 {
	digest := sha256.Sum256([]byte(use + "\x00" + key))
	return float64(binary.BigEndian.Uint64(digest[:])>>11) / (1 << 53)
}
