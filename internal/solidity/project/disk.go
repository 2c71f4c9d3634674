package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Disk finds sources in the file system. It remembers what it has seen, so use one for each scan.
// It is safe for concurrent use.
//
// A file is known by its key: its absolute path, with symbolic links to folders resolved.
type Disk struct {
	workingDir string
	remappings []Remapping // the user's, relative to workingDir
	folders    sync.Map    // absolute path -> func() *folder
	imports    sync.Map    // importFrom -> key, or "" if not found
}

// folder is one listed directory.
type folder struct {
	path    string
	entries []fs.DirEntry // sorted by name
	err     error
	parent  *folder
	layout  *layout // nil unless it is a project's root
}

// NewDisk returns a Disk that tries these remappings before a project's own.
func NewDisk(remappings []Remapping) *Disk {
	workingDir, _ := os.Getwd()
	if resolved, err := filepath.EvalSymlinks(workingDir); err == nil {
		workingDir = resolved
	}
	return &Disk{workingDir: workingDir, remappings: remappings}
}

// Key returns the key of a file, which need not exist.
func (d *Disk) Key(path string) string {
	dir, name := filepath.Split(under(d.workingDir, path))
	return filepath.Join(d.folder(filepath.Clean(dir)).path, name)
}

// Show returns a key as users would write it: relative where it lies in the working directory.
func (d *Disk) Show(key string) string {
	return filepath.ToSlash(strings.TrimPrefix(key, d.workingDir+separator))
}

// folder lists each directory once. Most candidates for an import are then refused with no system call.
func (d *Disk) folder(path string) *folder {
	load, known := d.folders.Load(path)
	if !known {
		load, _ = d.folders.LoadOrStore(path, sync.OnceValue(func() *folder { return d.list(path) }))
	}
	return load.(func() *folder)()
}

func (d *Disk) list(path string) *folder {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return &folder{path: path, err: Cause(err)}
	}
	if resolved != path {
		return d.folder(resolved)
	}
	listed := &folder{path: path}
	listed.entries, err = os.ReadDir(path)
	listed.err = Cause(err)
	if above := filepath.Dir(path); above != path {
		listed.parent = d.folder(above)
	}
	var names []string
	for _, entry := range listed.entries {
		if !IsSource(entry.Name()) && listed.mode(entry).IsRegular() {
			names = append(names, entry.Name())
		}
	}
	listed.layout = readLayout(path, names)
	return listed
}

// mode returns the type of an entry, through any symbolic link that is not broken.
func (f *folder) mode(entry fs.DirEntry) fs.FileMode {
	if entry.Type()&fs.ModeSymlink != 0 {
		if info, err := os.Stat(filepath.Join(f.path, entry.Name())); err == nil {
			return info.Mode().Type()
		}
	}
	return entry.Type()
}

// holdsFile reports whether name is a regular file here. An import never opens a pipe or a device.
func (f *folder) holdsFile(name string) bool { return f.modeOf(name).IsRegular() }

func (f *folder) holdsFolder(name string) bool { return f.modeOf(name).IsDir() }

func (f *folder) modeOf(name string) fs.FileMode {
	index, found := slices.BinarySearchFunc(f.entries, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	if !found {
		return fs.ModeIrregular
	}
	return f.mode(f.entries[index])
}

// project returns the layout of the nearest project around a folder, or nil.
func (f *folder) project() *layout {
	for ; f != nil; f = f.parent {
		if f.layout != nil {
			return f.layout
		}
	}
	return nil
}
