package project

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Role marks code that is not a project's product. Roles combine as a set; a project's own code has none.
type Role uint8

// The roles.
const (
	Dependency Role = 1 << iota
	Test
	Script
)

// Found is a source in a folder, or something there that could not be read.
type Found struct {
	Path string // the folder as it was named, and the path within it
	Key  string
	Role Role // the roles for which it is left out
	Err  error
}

// Walk lists the sources below a folder, in order of name. Roles count only from that folder down,
// so a dependency or a folder of tests that is named is scanned. Dependencies are not entered unless wanted.
func (d *Disk) Walk(dir string, wanted Role) []Found {
	top := d.folder(under(d.workingDir, dir))
	_, _ = top.list() // it saves system calls below, and the walk reports any error
	for at := top; at != nil && at.layout() == nil; at = at.parent {
		wanted |= at.role() &^ Dependency
	}
	w := walker{disk: d, top: top, wanted: wanted, seen: map[*folder]bool{}}
	w.walk(top, filepath.ToSlash(filepath.Clean(dir)), 0)
	// Links come last, so that a folder is listed under its own name where it has one.
	for index := 0; index < len(w.links); index++ { //nolint:intrange // the walk appends more links
		w.links[index]()
	}
	return w.found
}

type walker struct {
	disk   *Disk
	top    *folder
	wanted Role
	seen   map[*folder]bool
	links  []func()
	found  []Found
}

func (w *walker) walk(at *folder, shown string, role Role) {
	if w.seen[at] {
		return
	}
	w.seen[at] = true
	entries, err := at.list()
	if project := at.layout(); err == nil && project != nil {
		err = project.err
	}
	if err != nil {
		w.found = append(w.found, Found{Path: shown, Key: at.path, Role: role, Err: err})
	}
	for _, entry := range entries {
		name, mode := entry.Name(), at.mode(entry.Name())
		if name[0] == '.' || !mode.IsDir() && !IsSource(name) {
			continue
		}
		key, inner := filepath.Join(at.path, name), path.Join(shown, name)
		if !mode.IsDir() {
			found := Found{Path: inner, Key: key, Role: (role | nameRole(name)) &^ w.wanted}
			if !mode.IsRegular() {
				found.Err = errors.New("not a regular file")
			}
			w.found = append(w.found, found)
			continue
		}
		project := at.project()
		innerRole := (role | folderRole(project, key)) &^ w.wanted
		switch {
		case innerRole&Dependency != 0 || project != nil && slices.Contains(project.outputs, key):
		case entry.Type()&fs.ModeSymlink == 0:
			w.walk(w.disk.folder(key), inner, innerRole)
		case !within(w.top.path, w.disk.folder(key).path): // a link upwards would take in the whole disk
			w.links = append(w.links, func() { w.walk(w.disk.folder(key), inner, innerRole) })
		}
	}
}

func (f *folder) role() Role { return folderRole(f.parent.project(), f.path) }

// folderRole trusts a folder's name only inside a project: elsewhere lib and test may be anything.
func folderRole(project *layout, dir string) Role {
	name := filepath.Base(dir)
	switch {
	case name == "node_modules":
		return Dependency
	case project == nil:
		return 0
	case slices.Contains(project.dependencies, dir):
		return Dependency
	case name == "test" || name == "tests" || slices.Contains(project.tests, dir):
		return Test
	case slices.Contains(project.scripts, dir):
		return Script
	}
	return 0
}

// nameRole follows Foundry's naming of tests and scripts.
func nameRole(name string) Role {
	switch {
	case strings.HasSuffix(name, ".t.sol"):
		return Test
	case strings.HasSuffix(name, ".s.sol"):
		return Script
	}
	return 0
}

// UnitRole returns the roles of a source that is known only by its name in a compiler's input.
func UnitRole(name string) Role {
	role := nameRole(name)
	switch first, _, _ := strings.Cut(name, "/"); {
	case strings.HasPrefix(first, "@") || strings.Contains("/"+name, "/node_modules/") ||
		slices.Contains([]string{"lib", "npm", "dependencies", "hardhat", "forge-std", "https"}, first):
		role |= Dependency
	case first == "test":
		role |= Test
	case first == "script":
		role |= Script
	}
	return role
}
