package project

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// maxPath is the longest path that Linux opens. It bounds the work that one import can cause.
const maxPath = 4096

type importFrom struct{ importer, imported string }

// Resolve returns the key of the file that an import names, or "" if there is none.
// Only .sol files are found, so that hostile source cannot pull other files into a report.
func (d *Disk) Resolve(importer, imported string) string {
	if !IsSource(imported) || len(imported) > maxPath {
		return ""
	}
	home := d.folder(filepath.Dir(importer))
	imported = strings.ReplaceAll(imported, `\`, "/")
	if isRelative(imported) || filepath.IsAbs(imported) {
		return d.find(under(home.path, imported))
	}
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
	for candidate := range d.candidates(home, projects, importer, imported) {
		if key = d.find(candidate); key != "" {
			break
		}
	}
	memo.imported = strings.Clone(imported) // or the memo would keep the importer's whole text alive
	d.imports.Store(memo, key)
	return key
}

// find returns the key of the source at a path, or "".
func (d *Disk) find(path string) string {
	if dir, name := d.folder(filepath.Dir(path)), filepath.Base(path); IsSource(name) && dir.holdsFile(name) {
		return filepath.Join(dir.path, name)
	}
	return ""
}

func hasContext(remappings []Remapping) bool {
	return slices.ContainsFunc(remappings, func(r Remapping) bool { return r.Context != "" })
}

// projects lists the projects around a folder, in the order that their settings apply:
// a project before its dependencies, as it is the one compiled, and otherwise the nearest first.
func (f *folder) projects() []*layout {
	var projects []*layout
	for at := f; at != nil; at = at.parent {
		switch project := at.layout(); {
		case project == nil:
		case project.vendors(f.path):
			projects = slices.Insert(projects, 0, project)
		default:
			projects = append(projects, project)
		}
	}
	return projects
}

// candidates yields the places where an import may be, likeliest first.
func (d *Disk) candidates(home *folder, projects []*layout, importer, imported string) iter.Seq[string] {
	return func(yield func(string) bool) {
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
			if !yield(filepath.Join(at.path, "node_modules", imported)) {
				return
			}
		}
		// Without a build tool, any folder above may have been the compiler's base path.
		for at := home; at != nil && yield(filepath.Join(at.path, imported)); at = at.parent {
			if at.layout() != nil || !strings.Contains(imported, "/") {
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
		if !shelf.exists || seen[shelf] || filepath.Base(shelf.path) == "node_modules" {
			continue
		}
		seen[shelf] = true
		var places []string
		entries, _ := shelf.list() // a project need not have installed anything
		if shelf.mode(name).IsDir() {
			for _, sources := range []string{"src", "contracts", ""} {
				places = append(places, filepath.Join(shelf.path, name, sources, rest))
			}
		}
		for _, entry := range entries {
			if !shelf.mode(entry.Name()).IsDir() {
				continue
			}
			library := d.folder(filepath.Join(shelf.path, entry.Name()))
			if project := library.layout(); project != nil {
				places = remapped(places, project.remappings, library.path, "", imported)
			}
			queue = append(queue, filepath.Join(library.path, "lib"))
		}
		if slices.ContainsFunc(places, func(place string) bool { return !yield(place) }) {
			return false
		}
	}
	return true
}
