package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// folder is a directory. It is listed only when it is walked, as one file may lie among many thousands;
// from then on, questions about it need no system call.
type folder struct {
	path    string
	parent  *folder
	exists  bool
	entries atomic.Pointer[[]fs.DirEntry] // sorted by name
	layout  func() *layout                // nil unless it is a project's root
}

func newFolder(path string, parent *folder, exists bool) *folder {
	f := &folder{path: path, parent: parent, exists: exists}
	f.layout = sync.OnceValue(func() *layout { return readLayout(path, f.holdsFile) })
	return f
}

func (f *folder) list() ([]fs.DirEntry, error) {
	if entries := f.entries.Load(); entries != nil {
		return *entries, nil
	}
	entries, err := os.ReadDir(f.path)
	if err == nil {
		f.entries.Store(&entries)
	}
	return entries, Cause(err)
}

// ownMode returns the type of an entry, which is irregular if there is none.
func (f *folder) ownMode(name string) fs.FileMode {
	if entries := f.entries.Load(); entries != nil {
		byName := func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) }
		if index, found := slices.BinarySearchFunc(*entries, name, byName); found {
			return (*entries)[index].Type()
		}
	} else if f.exists {
		if info, err := os.Lstat(filepath.Join(f.path, name)); err == nil {
			return info.Mode().Type()
		}
	}
	return fs.ModeIrregular
}

// mode is ownMode through any symbolic link that is not broken.
func (f *folder) mode(name string) fs.FileMode {
	mode := f.ownMode(name)
	if mode&fs.ModeSymlink != 0 {
		if info, err := os.Stat(filepath.Join(f.path, name)); err == nil {
			return info.Mode().Type()
		}
	}
	return mode
}

// holdsFile reports whether name is a regular file here. An import never opens a pipe or a device.
func (f *folder) holdsFile(name string) bool { return f.mode(name).IsRegular() }

// project returns the layout of the nearest project around a folder, or nil.
func (f *folder) project() *layout {
	for ; f != nil; f = f.parent {
		if project := f.layout(); project != nil {
			return project
		}
	}
	return nil
}
