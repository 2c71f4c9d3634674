package input

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// finder expands inputs into targets, each file once.
type finder struct {
	disk    *project.Disk
	options Options
	seen    map[string]bool
	targets []*target
	leftOut int
}

func (f *finder) add(in Input) {
	if in.IsAddress {
		address, err := chain.ParseTarget(in.Name)
		f.append(addressTarget(address, chain.Redact(in.Name), err))
		return
	}
	named := &target{Entry: Entry{Name: in.Name, Named: true}, stream: in.Stream, sealed: in.Sealed}
	if in.Stream != nil {
		if !in.Sealed {
			named.key = f.disk.Key(fmt.Sprint("\x00", len(f.targets))) // no import can name it
		}
		f.append(named)
		return
	}
	info, err := os.Stat(in.Name)
	switch {
	case err != nil:
		named.err = project.Cause(err)
	case info.IsDir():
		if named.err = f.addFolder(in.Name); named.err == nil {
			return
		}
	default:
		named.Name, named.key = filepath.ToSlash(filepath.Clean(in.Name)), f.disk.Key(in.Name)
		named.pipe = !info.Mode().IsRegular()
	}
	f.append(named)
}

func (f *finder) append(t *target) {
	if t.key != "" && f.seen[t.key] {
		return
	}
	f.seen[t.key] = true
	f.targets = append(f.targets, t)
}

// addFolder says why, if the folder has nothing to scan.
func (f *finder) addFolder(dir string) error {
	var taken, filtered, leftOut int
	for _, found := range f.disk.Walk(dir, f.options.With) {
		switch {
		case found.Role != 0:
			leftOut++
		case f.options.Filter.excludes(dir, found.Path) || found.Err == nil && !f.options.Filter.includes(dir, found.Path):
			filtered++
		default:
			taken++
			f.append(&target{Entry: Entry{Name: found.Path}, key: found.Key, err: found.Err})
		}
	}
	f.leftOut += leftOut
	switch {
	case taken > 0:
		return nil
	case filtered > 0:
		return errors.New("nothing to scan: the patterns leave out every .sol file in this folder")
	case leftOut > 0:
		return errors.New("nothing to scan: the only .sol files in this folder are tests and scripts")
	}
	return errors.New("nothing to scan: this folder has no .sol files outside dependencies and hidden folders")
}
