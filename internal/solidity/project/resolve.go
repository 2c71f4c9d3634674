package project

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

type importFrom struct{ importer, imported string }

// Resolve returns the key of the file that an import names, or "" if there is none.
// Only .sol files are found, so that hostile source cannot pull other files into a report.
func (d *Disk) Resolve(importer, imported string) string {
	if !IsSource(imported) {
		return ""
	}
	home := d.folder(filepath.Dir(importer))
	projects := home.projects()
	// The answer is the same for the whole folder, unless a remapping's context names one file.
	memo := importFrom{home.path, imported}
	if hasContext(d.remappings) || slices.ContainsFunc(projects, func(l *layout) bool { return hasContext(l.remappings) }) {
		memo.importer = importer
	}
	if key, known := d.imports.Load(memo); known {
		return key.(string)
	}
	var key string
	for candidate := range d.candidates(home, projects, importer, strings.ReplaceAll(imported, `\`, "/")) {
		if dir, name := d.folder(filepath.Dir(candidate)), filepath.Base(candidate); IsSource(name) && dir.holdsFile(name) {
			key = filepath.Join(dir.path, name)
			break
		}
	}
	memo.imported = strings.Clone(imported) // or the memo would keep the importer's whole text alive
	d.imports.Store(memo, key)
	return key
}

func hasContext(remappings []Remapping) bool {
	return slices.ContainsFunc(remappings, func(r Remapping) bool { return r.Context != "" })
}

// projects lists the projects around a folder, in the order that their settings apply:
// a project before its dependencies, as it is the one compiled, and otherwise the nearest first.
func (f *folder) projects() []*layout {
	var projects []*layout
	for at := f; at != nil; at = at.parent {
		switch {
		case at.layout == nil:
		case at.layout.vendors(f.path):
			projects = slices.Insert(projects, 0, at.layout)
		default:
			projects = append(projects, at.layout)
		}
	}
	return projects
}

// candidates yields the places where an import may be, likeliest first.
func (d *Disk) candidates(home *folder, projects []*layout, importer, imported string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if isRelative(imported) || filepath.IsAbs(imported) {
			yield(under(home.path, imported))
			return
		}
		places := remapped(nil, d.remappings, d.workingDir, importer, imported)
		for _, project := range projects {
			places = remapped(places, project.remappings, project.root, importer, imported)
			places = append(places, filepath.Join(project.root, imported))
		}
		for _, place := range places {
			if !yield(place) {
				return
			}
		}
		for _, project := range projects {
			if !d.searchLibraries(project.dependencies, imported, yield) {
				return
			}
		}
		for at := home; at != nil; at = at.parent {
			if at.holdsFolder("node_modules") && !yield(filepath.Join(at.path, "node_modules", imported)) {
				return
			}
		}
		// Without a build tool, any folder above may have been the compiler's base path.
		for at := home; at != nil && yield(filepath.Join(at.path, imported)); at = at.parent {
			if at.layout != nil || !strings.Contains(imported, "/") {
				return
			}
		}
	}
}

func remapped(places []string, remappings []Remapping, root, importer, imported string) []string {
	if target, ok := remap(remappings, filepath.ToSlash(strings.TrimPrefix(importer, root+separator)), imported); ok {
		return append(places, under(root, target))
	}
	return places
}

// searchLibraries mirrors the remappings that forge detects by itself: each installed library under its
// own name, then the remappings that it declares, then the same for its libraries, shallowest first.
// It returns false once yield has.
func (d *Disk) searchLibraries(folders []string, imported string, yield func(string) bool) bool {
	name, rest, _ := strings.Cut(imported, "/")
	queue, seen := slices.Clone(folders), map[*folder]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		shelf := d.folder(queue[0])
		if seen[shelf] || filepath.Base(shelf.path) == "node_modules" {
			continue
		}
		seen[shelf] = true
		var places []string
		if shelf.holdsFolder(name) {
			for _, sources := range []string{"src", "contracts", ""} {
				places = append(places, filepath.Join(shelf.path, name, sources, rest))
			}
		}
		for _, entry := range shelf.entries {
			if !shelf.mode(entry).IsDir() {
				continue
			}
			library := d.folder(filepath.Join(shelf.path, entry.Name()))
			if library.layout != nil {
				places = remapped(places, library.layout.remappings, library.path, "", imported)
			}
			if library.holdsFolder("lib") {
				queue = append(queue, filepath.Join(library.path, "lib"))
			}
		}
		if slices.ContainsFunc(places, func(place string) bool { return !yield(place) }) {
			return false
		}
	}
	return true
}
