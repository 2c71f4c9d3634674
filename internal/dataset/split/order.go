package split

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/assay-scan/assay/internal/dataset/record"
)

// day is the grain of a split by time, which bounds its memory. Dates sort as text.
func day(unix int64) string {
	if unix == 0 {
		return ""
	}
	return time.Unix(unix, 0).UTC().Format(time.DateOnly)
}

// order cuts the days or releases into three runs. Each language's releases are cut apart, as their numbers do not compare.
func (s *Splitter) order(traits iter.Seq2[record.Traits, error]) error {
	languages := map[string]map[string]int{}
	for t, err := range traits {
		if err != nil {
			return err
		}
		if group := s.group(t); group != "" {
			language := record.Language(group)
			if languages[language] == nil {
				languages[language] = map[string]int{}
			}
			languages[language][group]++
		}
	}
	compare := strings.Compare
	if s.options.By == ByCompiler {
		compare = record.CompareReleases
	}
	s.ordered = map[string]string{}
	for _, sizes := range languages {
		s.cut(slices.SortedFunc(maps.Keys(sizes), compare), sizes)
	}
	return nil
}

// cut gives test, and then validation, the newest groups left that come nearest to its share.
// Each gets one at least, while training can keep one.
func (s *Splitter) cut(groups []string, sizes map[string]int) {
	total := 0
	for _, size := range sizes {
		total += size
	}
	take := func(part string, share float64) {
		wanted, taken := share*float64(total), 0.0
		for share > 0 && len(groups) > 1 {
			newest := groups[len(groups)-1]
			more := taken + float64(sizes[newest])
			if taken > 0 && math.Abs(more-wanted) >= math.Abs(taken-wanted) {
				return
			}
			s.ordered[newest], groups, taken = part, groups[:len(groups)-1], more
		}
	}
	take(Test, s.options.Test)
	take(Validation, s.options.Validation)
}
