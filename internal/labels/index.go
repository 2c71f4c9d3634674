package labels

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// index knows the files under a folder.
type index struct {
	folder string
	tables []string // the nearest to the top first
	// byStem has the contracts' files by their names, in lower case and without extension.
	byStem map[string][]string
}

// contractExtensions is in order of preference.
var contractExtensions = []string{".sol", ".json", ".hex", ".bin"}

func indexFolder(folder string) (*index, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder that can be read", folder)
	}
	files := &index{folder: folder, byStem: map[string][]string{}}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		switch file, extension := filepath.Join(folder, name), strings.ToLower(path.Ext(name)); {
		case extension == ".csv" || extension == ".tsv" || extension == ".parquet":
			files.tables = append(files.tables, file)
		case slices.Contains(contractExtensions, extension):
			files.byStem[stem(name)] = append(files.byStem[stem(name)], file)
		}
		return nil
	})
	slices.SortStableFunc(files.tables, func(a, b string) int { return depth(a) - depth(b) })
	return files, err
}

func stem(name string) string {
	name = strings.ToLower(path.Base(name))
	if slices.Contains(contractExtensions, path.Ext(name)) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// table returns the table nearest to the top that has one of the names, in any letter case, or nothing. Earlier names come first.
func (x *index) table(names ...string) (best string) {
	for _, name := range names {
		place := slices.IndexFunc(x.tables, func(file string) bool { return strings.EqualFold(name, filepath.Base(file)) })
		if place >= 0 && (best == "" || depth(x.tables[place]) < depth(best)) {
			best = x.tables[place]
		}
	}
	return best
}

// labelTable looks below the top only for DIVE's, whose release keeps it there. Another would speak for a part as if for the whole.
func (x *index) labelTable() string {
	if found := x.table(tableNames...); found != "" && filepath.Dir(found) == filepath.Clean(x.folder) {
		return found
	}
	return x.table("DIVE_Labels.csv")
}

func depth(file string) int { return strings.Count(file, string(filepath.Separator)) }

// find takes a path from the folder or from the table's own, and looks for a bare name, an address or an ID at any depth.
// It returns nothing for a contract that has no file.
func (x *index) find(c contract, tableFolder string) (string, error) {
	given := strings.ReplaceAll(c.file, `\`, "/")
	if given == "" {
		file, err := x.named(c.address)
		if file == "" && err == nil {
			return x.named(c.id)
		}
		return file, err
	}
	candidates := []string{filepath.Join(x.folder, given), filepath.Join(tableFolder, given)}
	if filepath.IsAbs(given) {
		candidates = []string{given}
	}
	for _, file := range candidates {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			return file, nil
		}
	}
	if !strings.Contains(given, "/") {
		return x.named(given)
	}
	for _, file := range x.byStem[stem(given)] { // Windows and macOS open a path in any letter case
		if slices.ContainsFunc(candidates, func(candidate string) bool { return strings.EqualFold(candidate, file) }) {
			return file, nil
		}
	}
	return "", nil
}

func (x *index) named(name string) (string, error) {
	found := x.byStem[stem(name)]
	if len(found) == 0 {
		return "", nil
	}
	rank := func(file string) int { return slices.Index(contractExtensions, strings.ToLower(filepath.Ext(file))) }
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	if len(found) > 1 && rank(found[0]) == rank(found[1]) {
		return "", fmt.Errorf(`%q may be %s or %s: give its path in a column "file"`, name, found[0], found[1])
	}
	return found[0], nil
}
