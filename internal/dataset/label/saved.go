package label

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/project"
)

// saved is a voter that reads reports from an earlier run.
type saved struct {
	tool Tool
	// files has the path of each report, and rows the ballot for each row of SmartBugs' tables. Both are by reportKey.
	files map[string]string
	rows  map[string]Ballot
}

// findSaved indexes a folder of reports or one file. A contract's name only ever looks up this index, and is never opened.
func findSaved(tool Tool, root string) (*saved, error) {
	s := &saved{tool: tool, files: map[string]string{}, rows: map[string]Ballot{}}
	root, err := filepath.EvalSymlinks(root)
	if err == nil {
		err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			return s.add(root, file)
		})
	}
	if err == nil && len(s.files)+len(s.rows) == 0 {
		err = fmt.Errorf("%s has no %s file and no table of SmartBugs' with rows for it", root, strings.Join(tool.analyser().extensions, " or "))
	}
	if err != nil {
		return nil, fmt.Errorf("the reports of %s: %w", tool, err)
	}
	return s, nil
}

func (s *saved) add(root, file string) error {
	switch extension := strings.ToLower(filepath.Ext(file)); {
	case extension == ".csv" || extension == ".tsv":
		if err := s.addTable(file); err != nil && (file == root || !errors.Is(err, errNotSmartBugs)) {
			return fmt.Errorf("%s: %w", file, err)
		}
	case slices.Contains(s.tool.analyser().extensions, extension):
		name := filepath.Base(file)
		if file != root {
			name, _ = filepath.Rel(root, file) // it was found under root
		}
		key := reportKey(strings.TrimSuffix(name, filepath.Ext(name)))
		if other := s.files[key]; other != "" {
			return fmt.Errorf("%s and %s are for the same contract", other, file)
		}
		s.files[key] = file
	}
	return nil
}

// reportKey is a contract's address or path, in lower case and without the extension of its file.
func reportKey(name string) string {
	name = strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	if extension := path.Ext(name); slices.Contains([]string{".sol", ".hex", ".bin", ".bin-runtime", ".json"}, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// vote takes the report whose name matches the longest end of the contract's ID: chain:address, a path, or path#name.
func (s *saved) vote(_ context.Context, subject *subject) (Ballot, error) {
	id := strings.ReplaceAll(subject.contract.ID, ":", "/")
	for _, name := range []string{id, strings.TrimSuffix(id, "#"+subject.contract.Name)} {
		for key, more := reportKey(name), true; more; _, key, more = strings.Cut(key, "/") {
			if file := s.files[key]; file != "" {
				return s.read(file)
			}
			if ballot, listed := s.rows[key]; listed {
				return ballot, nil
			}
		}
	}
	return ballotOf(s.tool, report{}, errors.New("it has no report for this contract")), nil
}

func (s *saved) read(file string) (Ballot, error) {
	text, err := project.ReadFile(file)
	if _, isMachines := errors.AsType[*os.PathError](err); isMachines {
		return Ballot{}, err
	}
	var found report
	if err == nil {
		found, err = s.tool.analyser().read(text)
	}
	return ballotOf(s.tool, found, err), nil
}
