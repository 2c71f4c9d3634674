package collect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// solidity gives a contract a file and all that it imports, under names and remappings that need no disk.
func (r *reader) solidity(contract *record.Contract, path, text string) error {
	if !strings.Contains(text, "pragma solidity") { // which spares nearly all files the parse
		if err := input.CheckSolidity(syntax.Parse(&source.File{Path: path, Text: text}), true); err != nil {
			return err
		}
	}
	type link struct{ importer, imported, target string }
	var links []link
	keys := []string{r.disk.Key(path)}
	texts := map[string]string{keys[0]: text}
	for next := 0; next < len(keys); next++ { // which appends more keys
		for _, imported := range syntax.ImportPaths(texts[keys[next]]) {
			key := r.disk.Resolve(keys[next], imported)
			if key == "" {
				continue // the analysis reports it
			}
			if _, known := texts[key]; !known {
				text, err := r.read(key)
				if err != nil {
					continue
				}
				keys, texts[key] = append(keys, key), text
			}
			links = append(links, link{keys[next], imported, key})
		}
	}
	root := commonFolder(keys)
	name := func(key string) string { return filepath.ToSlash(strings.TrimPrefix(key, root)) }
	contract.File, contract.Sources, contract.Remappings = name(keys[0]), map[string]string{}, nil
	for key, text := range texts {
		contract.Sources[name(key)] = text
	}
	for _, l := range links {
		if !strings.HasPrefix(l.imported, ".") && l.imported != name(l.target) && project.IsSource(l.imported) {
			contract.Remappings = append(contract.Remappings, name(l.importer)+":"+l.imported+"="+name(l.target))
		}
	}
	return nil
}

// commonFolder ends in a separator, or is empty for paths on different drives.
func commonFolder(paths []string) string {
	first, last := slices.Min(paths), slices.Max(paths)
	shared := 0
	for shared < min(len(first), len(last)) && first[shared] == last[shared] {
		shared++
	}
	return first[:strings.LastIndexByte(first[:shared], filepath.Separator)+1]
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
