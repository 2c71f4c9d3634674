package dataset

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"

	"github.com/assay-scan/assay/internal/atomicfile"
	"github.com/assay-scan/assay/internal/dataset/collect"
	"github.com/assay-scan/assay/internal/parallel"
)

// writesAtOnce lets the disk flush several files together.
const writesAtOnce = 16

// saveSources gives each entry a file that a scan can read, and returns their paths within the data set.
func saveSources(dir string, entries []*collect.Entry) ([]string, error) {
	files, errs := make([]string, len(entries)), make([]error, len(entries))
	parallel.Each(len(entries), writesAtOnce, func(index int) {
		files[index] = sourceFile(entries[index])
		errs[index] = atomicfile.WriteBytes(filepath.Join(dir, files[index]), sourceContent(entries[index]))
	})
	return files, cmp.Or(errs...)
}

func sourceFile(entry *collect.Entry) string {
	return path.Join(sourcesFolder, entry.Stem+[...]string{".hex", ".sol", ".json"}[min(len(entry.Sources), 2)])
}

// sourceContent keeps several files in one, as solc's standard input: their names are their submitter's choice,
// so none of them may become a path.
func sourceContent(entry *collect.Entry) []byte {
	type object = map[string]any
	sources := object{}
	for name, text := range entry.Sources {
		if len(entry.Sources) == 1 {
			return []byte(text)
		}
		sources[name] = object{"content": text}
	}
	if len(sources) == 0 {
		code := entry.RuntimeCode
		if len(code) == 0 {
			code = entry.CreationCode
		}
		return []byte(code.String() + "\n")
	}
	settings := object{"remappings": append([]string{}, entry.Remappings...)}
	if entry.Name != "" {
		settings["compilationTarget"] = object{entry.File: entry.Name}
	}
	data, _ := json.Marshal(object{"language": "Solidity", "sources": sources, "settings": settings}) // strings cannot fail
	return data
}
