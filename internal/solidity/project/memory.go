package project

import (
	"path"
	"slices"
	"strings"
)

// InMemory makes one program, in order of name, of texts that import only each other. It never touches the disk.
func InMemory(texts map[string]string, remappings []string) Program {
	program := make(Program, 0, len(texts))
	for name, text := range texts {
		program = append(program, &Source{Path: name, key: name, text: text})
	}
	slices.SortFunc(program, func(a, b *Source) int { return strings.Compare(a.key, b.key) })
	names := unitNames{texts: texts, remappings: parseRemappings(remappings), byBase: map[string][]string{}}
	for _, src := range program {
		names.byBase[path.Base(src.key)] = append(names.byBase[path.Base(src.key)], src.key)
	}
	for _, src := range program {
		src.link(src.text, func(imported string) string { return names.resolve(src.key, imported) })
	}
	return program
}

// unitNames resolves imports among solc's source unit names.
type unitNames struct {
	texts      map[string]string
	remappings []Remapping
	byBase     map[string][]string
}

func (n unitNames) resolve(importer, imported string) string {
	name := imported
	if isRelative(imported) {
		name = joinUnit(importer, imported)
	}
	if target, ok := remap(n.remappings, importer, name); ok {
		name = target
	}
	if _, found := n.texts[name]; found {
		return name
	}
	// Etherscan's multi-file form drops the folders, and some replies drop the remappings.
	// Only a name that can mean one file is taken.
	sameBase := slices.DeleteFunc(slices.Clone(n.byBase[path.Base(name)]), func(other string) bool { return other == importer })
	if len(sameBase) == 1 {
		return sameBase[0]
	}
	return ""
}

// joinUnit follows solc, which tidies the import's path but not the importer's, so "https://" survives.
func joinUnit(importer, imported string) string {
	dropLast := func(name string) string { return strings.TrimRight(name[:strings.LastIndexByte(name, '/')+1], "/") }
	name := dropLast(importer)
	for segment := range strings.SplitSeq(imported, "/") {
		switch {
		case segment == "..":
			name = dropLast(name)
		case segment == "." || segment == "":
		case name == "" && !strings.HasPrefix(importer, "/"):
			name = segment
		default:
			name += "/" + segment
		}
	}
	return name
}
