package project

import (
	"io/fs"
	"os"
	"path/filepath"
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
	folders    sync.Map    // absolute path -> *folder
	imports    sync.Map    // importFrom -> key, or "" if not found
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

// folder returns the one value that stands for a directory, by whichever path it is reached.
func (d *Disk) folder(path string) *folder {
	if known, ok := d.folders.Load(path); ok {
		return known.(*folder)
	}
	known, _ := d.folders.LoadOrStore(path, d.locate(path))
	return known.(*folder)
}

func (d *Disk) locate(path string) *folder {
	above, name := filepath.Dir(path), filepath.Base(path)
	if above == path {
		return newFolder(path, nil, true)
	}
	parent := d.folder(above)
	if parent.path != above {
		return d.folder(filepath.Join(parent.path, name))
	}
	mode := parent.ownMode(name)
	if mode&fs.ModeSymlink != 0 {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return d.folder(resolved)
		}
	}
	return newFolder(path, parent, mode.IsDir())
}
