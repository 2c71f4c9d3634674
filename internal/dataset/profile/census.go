package profile

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay-scan/assay/internal/dataset/record"
)

// census counts contracts by their year and their compiler.
type census struct {
	total               int
	Years               []year
	Undated, NoCompiler int
	Series              []bar
	// Releases has every release, in order, and TopReleases the commonest.
	Releases, TopReleases []bar
}

type year struct {
	bar
	Running int
}

func takeCensus(traits iter.Seq2[record.Traits, error]) (*census, error) {
	c, years, releases := &census{}, map[int]int{}, map[string]int{}
	for t, err := range traits {
		if err != nil {
			return nil, err
		}
		c.total++
		if t.Time == 0 {
			c.Undated++
		} else {
			years[time.Unix(t.Time, 0).UTC().Year()]++
		}
		if t.Compiler == "" {
			c.NoCompiler++
		} else {
			releases[t.Compiler]++
		}
	}
	c.listYears(years)
	c.listReleases(releases)
	return c, nil
}

func (c *census) listYears(counts map[int]int) {
	const widestGap = 10 // past it, one of the two is a mistake
	var bars []bar
	order := slices.Sorted(maps.Keys(counts))
	for index, first := range order {
		past := first + 1
		if index+1 < len(order) && order[index+1]-first <= widestGap {
			past = order[index+1]
		}
		for y := first; y < past; y++ {
			bars = append(bars, bar{Name: strconv.Itoa(y), Count: counts[y], Of: c.total - c.Undated})
		}
	}
	running := 0
	for _, b := range scaled(bars) {
		running += b.Count
		c.Years = append(c.Years, year{b, running})
	}
}

// RunningLine returns the points of the running total, in a box 100 by 100.
func (c *census) RunningLine() string {
	var points []string
	for index, y := range c.Years {
		points = append(points, decimal(100*(float64(index)+0.5)/float64(len(c.Years)), 2)+","+decimal(100-100*share(y.Running, y.Of), 2))
	}
	return strings.Join(points, " ")
}

func (c *census) listReleases(counts map[string]int) {
	const listed = 8
	known := c.total - c.NoCompiler
	for _, release := range slices.SortedFunc(maps.Keys(counts), record.CompareReleases) {
		c.Releases = append(c.Releases, bar{Name: release, Count: counts[release], Of: known})
		parts := strings.SplitN(release, ".", 3)
		if series := strings.Join(parts[:min(2, len(parts))], "."); len(c.Series) == 0 || c.Series[len(c.Series)-1].Name != series {
			c.Series = append(c.Series, bar{Name: series, Of: known})
		}
		c.Series[len(c.Series)-1].Count += counts[release]
	}
	c.Releases, c.Series, c.TopReleases = scaled(c.Releases), scaled(c.Series), commonest(counts, known, listed)
}
