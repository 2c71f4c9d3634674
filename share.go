package assay

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/input"
)

// Share is a part of a plan that another process can scan, from the same working directory. It survives JSON.
type Share struct {
	Entries []ShareEntry `json:"entries"`
	// Stamps has the size and time of each file that it reads, so that it differs once any has changed.
	Stamps [][2]int64 `json:"stamps,omitempty"`
}

// ShareEntry is one result that a share owes.
type ShareEntry struct {
	Name string `json:"name"`
	// Place counts from 0 in the order of the plan's results.
	Place     int  `json:"place"`
	Named     bool `json:"named,omitempty"`
	IsAddress bool `json:"is_address,omitempty"`
	// Fault is why it cannot be scanned, if that is known already.
	Fault string `json:"fault,omitempty"`
}

// Shares cuts the plan into parts of about size results. Files that are linked by imports stay together.
// The error is ctx's, or that of a node which had to tell its chain.
func (p *Plan) Shares(ctx context.Context, size int) (shares []Share, err error) {
	for _, unit := range p.work.Units {
		if len(shares) == 0 || len(shares[len(shares)-1].Entries) >= size {
			shares = append(shares, Share{})
		}
		share, fault := &shares[len(shares)-1], unit.Err
		if unit.Address != nil {
			target, err := p.scanner.chains.Place(ctx, *unit.Address)
			if fault = err; err != nil && target.UnknownHost == "" {
				return nil, err
			}
			unit.Entries = []input.Entry{{Name: target.String(), Place: unit.Entries[0].Place}}
		} else if fault == nil {
			fault = share.stamp(unit)
		}
		for _, entry := range unit.Entries {
			owed := ShareEntry{Name: entry.Name, Place: entry.Place, Named: entry.Named, IsAddress: unit.Address != nil}
			if fault != nil {
				owed.Fault = fault.Error()
			}
			share.Entries = append(share.Entries, owed)
		}
	}
	return shares, nil
}

func (s *Share) stamp(unit input.Unit) error {
	paths := []string{unit.Entries[0].Name}
	for _, source := range unit.Program {
		paths = append(paths, source.Path)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return errors.New("only addresses and files on disk can be scanned through a queue")
		}
		s.Stamps = append(s.Stamps, [2]int64{info.Size(), info.ModTime().UnixNano()})
	}
	return nil
}

// ScanShare returns a result for each of a share's entries. Beside ctx's error, it returns that of an explorer or
// a node that is down or has refused its key: the results would then speak of that, and not of the contracts.
func (s *Scanner) ScanShare(ctx context.Context, share Share) ([]Result, error) {
	var files []Input
	for _, entry := range share.Entries {
		if entry.Fault == "" && !entry.IsAddress {
			files = append(files, Path(entry.Name))
		}
	}
	plan, err := s.Plan(ctx, files...)
	if err != nil {
		return nil, err
	}
	plan.work.Units, plan.work.Entries = share.units(plan.work.Units), len(share.Entries)
	var results []Result
	err = plan.Run(ctx, func(result Result) error {
		if result.Status != OK && share.Entries[len(results)].IsAddress && s.chains.Outage() != nil {
			return s.chains.Outage()
		}
		results = append(results, result)
		return nil
	})
	return results, err
}

// units gives the units of a share's files their entries' places, and adds those of its other entries.
func (s Share) units(units []input.Unit) []input.Unit {
	owed := map[string]input.Entry{}
	for place, entry := range s.Entries {
		owed[entry.Name] = input.Entry{Name: entry.Name, Place: place, Named: entry.Named}
	}
	planned := make([]bool, len(s.Entries))
	units = slices.DeleteFunc(units, func(unit input.Unit) bool {
		return slices.ContainsFunc(unit.Entries, func(entry input.Entry) bool { return owed[entry.Name].Name == "" })
	})
	for _, unit := range units {
		for index, entry := range unit.Entries {
			unit.Entries[index] = owed[entry.Name]
			planned[owed[entry.Name].Place] = true
		}
	}
	for place, entry := range s.Entries {
		unit := input.Unit{Entries: []input.Entry{{Name: entry.Name, Place: place}}}
		switch target, err := chain.ParseTarget(entry.Name); {
		case planned[place]:
			continue
		case entry.Fault != "":
			unit.Err = errors.New(entry.Fault)
		case entry.IsAddress && err == nil:
			unit.Address = &target
		default:
			unit.Err = errors.New("it has changed since the scan began")
		}
		units = append(units, unit)
	}
	return units
}
