package profile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// bar is Count out of Of, in a chart.
type bar struct {
	Name      string
	Count, Of int
	// Length is from 0 to 1.
	Length float64
	// Rest marks what is unknown or lumped together.
	Rest bool
}

func (b bar) Share() float64 { return share(b.Count, b.Of) }

// scaled gives the bar with the largest share the full length.
func scaled(bars []bar) []bar {
	largest := 0.0
	for _, b := range bars {
		largest = max(largest, b.Share())
	}
	for index := range bars {
		bars[index].Length = bars[index].Share() / cmp.Or(largest, 1)
	}
	return bars
}

// commonest returns the most frequent names, and one bar for the others.
func commonest(counts map[string]int, total, most int) (bars []bar) {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	rest := total
	for _, name := range names[:min(most, len(names))] {
		bars = append(bars, bar{Name: name, Count: counts[name], Of: total})
		rest -= counts[name]
	}
	if rest > 0 {
		bars = append(bars, bar{Name: "others", Count: rest, Of: total, Rest: true})
	}
	return scaled(bars)
}
