package input

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Filter chooses among the files of a folder or a bundle. The zero Filter takes them all.
type Filter struct{ include, exclude []string }

// NewFilter takes the files that match a pattern of include, if there are any, and none of exclude.
// A pattern matches a file or a folder above it: at any depth if it is one name, else from the top.
func NewFilter(include, exclude []string) (Filter, error) {
	included, err := compile(include)
	if err != nil {
		return Filter{}, err
	}
	excluded, err := compile(exclude)
	return Filter{included, excluded}, err
}

func compile(patterns []string) ([]string, error) {
	var compiled []string
	for _, given := range patterns {
		pattern := path.Clean(filepath.ToSlash(given))
		if given == "" || !doublestar.ValidatePattern(pattern) {
			return nil, fmt.Errorf("%q is not a valid path pattern", given)
		}
		compiled = append(compiled, pattern, pattern+"/**")
	}
	return compiled, nil
}

// Takes reports whether the filter takes a source of a bundle.
func (f Filter) Takes(name string) bool { return f.includes(".", name) && !f.excludes(".", name) }

func (f Filter) includes(dir, file string) bool {
	return len(f.include) == 0 || matches(f.include, dir, file)
}

func (f Filter) excludes(dir, file string) bool {
	return len(f.exclude) > 0 && matches(f.exclude, dir, file)
}

// matches tries the path as it is shown, and the part of it below the folder that was named.
func matches(patterns []string, dir, file string) bool {
	below := strings.TrimPrefix(file, filepath.ToSlash(filepath.Clean(dir))+"/")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if strings.Contains(strings.TrimSuffix(pattern, "/**"), "/") {
			return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern, below)
		}
		return doublestar.MatchUnvalidated("**/"+pattern, below)
	})
}
