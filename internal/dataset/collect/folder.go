package collect

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/project"
)

// companionRank orders the files that may go with a source, the most telling first. It is negative for any other.
func companionRank(name string) int {
	return slices.Index([]string{".json", ".bin", ".hex", ".bin-runtime", ".abi"}, strings.ToLower(filepath.Ext(name)))
}

// folder gives each source a reference. A compiled file joins the source of its name: that beside it, or else the
// only one so named. Those that are left stand by themselves, except in a project, where they are its dependencies'.
func (f *Finder) folder(name, path string) error {
	disk := project.NewDisk(nil)
	root, output := folderKey(disk, path), folderKey(disk, f.Output)
	if within, err := filepath.Rel(output, root); err == nil && filepath.IsLocal(within) {
		output = filepath.Join(output, SourcesFolder) // the input lies in the data set's folder, and not the other way round
	}
	f.found.Faults[path] = nil
	var references []Reference
	beside, named := map[string]int{}, map[string]int{}
	for _, found := range disk.Walk(name, 0) {
		switch {
		case found.Role != 0 || strings.HasPrefix(found.Key, output+string(filepath.Separator)):
		case found.Err != nil:
			f.fault(path, found.Path, found.Err)
		default:
			stem := strings.ToLower(stemOf(found.Key))
			if _, taken := named[stem]; taken {
				named[stem] = -1
			} else {
				named[stem] = len(references)
			}
			beside[withoutExtension(found.Key)] = len(references)
			references = append(references, fileReference(found.Path, found.Key))
		}
	}
	sources := len(references)
	for _, file := range compiledFiles(root, output) {
		index, joins := beside[withoutExtension(file.path)]
		if !joins {
			index, joins = named[strings.ToLower(stemOf(file.path))]
		}
		switch {
		case joins && index >= 0:
			references[index].Paths = append(references[index].Paths, file.path)
		case (!file.inProject || sources == 0) && !strings.EqualFold(filepath.Ext(file.path), ".abi"):
			beside[withoutExtension(file.path)] = len(references)
			references = append(references, fileReference(filepath.Join(name, strings.TrimPrefix(file.path, root)), file.path))
		}
	}
	if references == nil {
		return errors.New("this folder has no sources, artifacts or bytecode; name a list of addresses itself, not its folder")
	}
	for _, reference := range references {
		f.add(reference)
	}
	return nil
}

// folderKey resolves a link to the folder itself too.
func folderKey(disk *project.Disk, dir string) string {
	return filepath.Dir(disk.Key(filepath.Join(dir, "_")))
}

func withoutExtension(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

type compiledFile struct {
	path      string
	inProject bool
}

// compiledFiles leaves it to the walk for sources to report what cannot be read.
func compiledFiles(root, output string) (files []compiledFile) {
	inProject := map[string]bool{}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		name, within := filepath.Base(path), inProject[filepath.Dir(path)]
		switch {
		case entry == nil:
		case !entry.IsDir():
			if name[0] != '.' && companionRank(name) >= 0 && !strings.HasSuffix(name, ".dbg.json") && (entry.Type().IsRegular() || isRegular(path)) {
				files = append(files, compiledFile{path, within})
			}
		case path == output || path != root && (name[0] == '.' || name == "node_modules" || name == "build-info" || within && name == "lib"):
			return fs.SkipDir
		case within || isProject(path):
			inProject[path] = true
		}
		return nil
	})
	slices.SortStableFunc(files, func(a, b compiledFile) int {
		return cmp.Or(strings.Compare(withoutExtension(a.path), withoutExtension(b.path)), companionRank(a.path)-companionRank(b.path))
	})
	return files
}

func isProject(dir string) bool {
	return slices.ContainsFunc([]string{"foundry.toml", "package.json"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}
