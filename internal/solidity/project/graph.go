package project

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/parallel"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// keepBudget bounds the text held between finding a file's imports and parsing it.
// Past it files are read twice, so that memory does not follow the size of the input.
const keepBudget = 24 << 20

// Source is a file whose imports are known, before it is parsed.
type Source struct {
	Path     string // as shown to the user
	Reported bool

	key     string
	text    string
	reread  bool
	imports map[string]string // the keys of those found, by their path as written
}

// Program is a set of sources that is closed under imports.
type Program []*Source

// Linker groups files on disk into programs.
type Linker struct {
	Disk *Disk
	kept atomic.Int64
}

// Source finds the imports of a text, which lies at key. If onDisk, the text may be dropped and read again.
// It is safe for concurrent use.
func (l *Linker) Source(shown, key, text string, onDisk bool) *Source {
	src := &Source{Path: shown, key: key}
	if src.reread = onDisk && l.kept.Add(int64(len(text))) > keepBudget; !src.reread {
		src.text = text
	}
	src.link(text, func(imported string) string { return l.Disk.Resolve(key, imported) })
	return src
}

func (s *Source) link(text string, resolve func(imported string) string) {
	for _, imported := range syntax.ImportPaths(text) {
		if key := resolve(imported); key != "" {
			if s.imports == nil {
				s.imports = map[string]string{}
			}
			s.imports[strings.Clone(imported)] = key
		}
	}
}

// Programs reads all that the roots import, and splits the whole into programs that share no file.
// Programs come in the order of their first root, and each starts with its roots, in order.
func (l *Linker) Programs(roots []*Source, workers int) []Program {
	all := slices.Clone(roots)
	indexes := make(map[string]int, len(all))
	for index, src := range all {
		indexes[src.key] = index
	}
	for done := 0; done < len(all); {
		var keys []string
		for _, src := range all[done:] {
			for _, key := range src.imports {
				if _, known := indexes[key]; !known {
					indexes[key] = unreadable
					keys = append(keys, key)
				}
			}
		}
		done = len(all)
		slices.Sort(keys)
		for _, src := range l.read(keys, workers) {
			indexes[src.key] = len(all)
			all = append(all, src)
		}
	}
	return components(all, indexes)
}

const unreadable = -1

// read drops the files that cannot be read: to their importers they are missing.
func (l *Linker) read(keys []string, workers int) []*Source {
	sources := make([]*Source, len(keys))
	parallel.Each(len(keys), workers, func(index int) {
		if text, err := ReadFile(keys[index]); err == nil {
			_ = fault.Contain(func() { sources[index] = l.Source(l.Disk.Show(keys[index]), keys[index], text, true) })
		}
	})
	return slices.DeleteFunc(sources, func(src *Source) bool { return src == nil })
}

// components is a union-find in which each set's leader is its first member.
func components(all []*Source, indexes map[string]int) []Program {
	leaders := make([]int, len(all))
	for index := range leaders {
		leaders[index] = index
	}
	leader := func(index int) int {
		for leaders[index] != index {
			leaders[index] = leaders[leaders[index]]
			index = leaders[index]
		}
		return index
	}
	for index, src := range all {
		for _, key := range src.imports {
			if other := indexes[key]; other != unreadable {
				a, b := leader(index), leader(other)
				leaders[max(a, b)] = min(a, b)
			}
		}
	}
	var programs []Program
	places := make([]int, len(all))
	for index, src := range all {
		first := leader(index)
		if first == index {
			places[index] = len(programs)
			programs = append(programs, nil)
		}
		programs[places[first]] = append(programs[places[first]], src)
	}
	return programs
}

var parse = syntax.Parse // for tests to break

// Parse parses each source once and links the trees. Both results run parallel to the program:
// a source that can no longer be read, or that the parser fails on, has an error and no file.
func (p Program) Parse(workers int) ([]*File, []error) {
	files, errs := make([]*File, len(p)), make([]error, len(p))
	parallel.Each(len(p), workers, func(index int) {
		src := p[index]
		text := src.text
		if src.reread {
			if text, errs[index] = ReadFile(src.key); errs[index] != nil {
				return
			}
		}
		errs[index] = fault.Contain(func() {
			files[index] = &File{Tree: parse(&source.File{Path: src.Path, Text: text}), Reported: src.Reported}
		})
	})
	byKey := make(map[string]*File, len(p))
	for index, src := range p {
		byKey[src.key] = files[index]
	}
	for index, file := range files {
		if file == nil {
			continue
		}
		file.Imports = make([]*File, len(file.Tree.Imports))
		for at, directive := range file.Tree.Imports {
			if key, found := p[index].imports[directive.Path]; found {
				file.Imports[at] = byKey[key]
			}
		}
	}
	return files, errs
}
