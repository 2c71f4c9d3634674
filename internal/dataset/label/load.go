package label

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay-scan/assay/internal/dataset/collect"
	"github.com/assay-scan/assay/internal/dataset/record"
)

// load reads a labelled file as a data set would. Its labels speak of the whole file, so several contracts are judged as one.
func load(ctx context.Context, path string) (*record.Contract, error) {
	found, err := (&collect.Finder{}).Find(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	result, err := collect.Collect(ctx, nil, collect.Shard{References: found.References}, collect.Settings{})
	switch {
	case err != nil:
		return nil, err
	case len(result.Drops) > 0:
		return nil, errors.New(result.Drops[0].Reason)
	case len(result.Entries) == 1:
		return &result.Entries[0].Contract, nil
	case len(result.Entries) == 0 || len(result.Entries[0].Sources) == 0:
		return nil, fmt.Errorf("%s has %d contracts, not one", path, len(result.Entries))
	}
	first := result.Entries[0]
	return &record.Contract{ID: found.References[0].ID, Sources: first.Sources, Remappings: first.Remappings, Compiler: first.Compiler}, nil
}
