package profile

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/features"
	"github.com/assay-scan/assay/internal/dataset/row"
)

// tableSummary is the statistics of a table's features, by group.
type tableSummary struct {
	Name   string
	Rows   int
	Groups []*featureGroup
}

type featureGroup struct {
	Name    string
	Columns []*column
}

// summariseTable reads a table twice: the second pass sorts values into the bins that the first chose.
func summariseTable(t Table) (*tableSummary, error) {
	places := described(t.Table)
	if len(places) == 0 {
		return nil, nil
	}
	summary := &tableSummary{Name: strings.ToLower(t.Name)}
	columns, err := summary.addColumns(t.Columns, places)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 1)) // one data set has one page
	for values, err := range t.Rows {
		if err != nil {
			return nil, err
		}
		summary.Rows++
		for index, place := range places {
			columns[index].add(values[place], random)
		}
	}
	for _, c := range columns {
		c.settle()
	}
	for values, err := range t.Rows {
		if err != nil {
			return nil, err
		}
		for index, place := range places {
			if h := columns[index].Histogram; h != nil && known(values[place]) {
				h.add(values[place].Float())
			}
		}
	}
	return summary, nil
}

func (s *tableSummary) addColumns(all []row.Column, places []int) (columns []*column, err error) {
	selection, err := features.Select()
	if err != nil {
		return nil, err
	}
	catalogue := map[string]features.Feature{}
	for _, feature := range selection.Features() {
		if _, found := catalogue[feature.Name]; !found || string(feature.Stage) == s.Name {
			catalogue[feature.Name] = feature
		}
	}
	for _, place := range places {
		feature := catalogue[all[place].Name]
		c := &column{Column: all[place], Stage: s.Name, Group: cmp.Or(feature.Group, "other"), Definition: feature.Definition, counts: map[row.Value]int{}}
		index := slices.IndexFunc(s.Groups, func(g *featureGroup) bool { return g.Name == c.Group })
		if index < 0 {
			index, s.Groups = len(s.Groups), append(s.Groups, &featureGroup{Name: c.Group})
		}
		s.Groups[index].Columns, columns = append(s.Groups[index].Columns, c), append(columns, c)
	}
	return columns, nil
}

// Missing counts the group's empty cells.
func (g *featureGroup) Missing() (cells bar) {
	for _, c := range g.Columns {
		cells.Count, cells.Of = cells.Count+c.Missing, cells.Of+c.Missing+c.Count
	}
	cells.Name, cells.Length = g.Name, cells.Share()
	return cells
}

// Open says whether the group is unfolded at first.
func (g *featureGroup) Open() bool {
	const longest = 40
	return len(g.Columns) <= longest && g.Missing().Share() < 1
}

// Columns returns the features of all the tables.
func (p *profile) Columns() (columns []*column) {
	for _, table := range p.Tables {
		for _, g := range table.Groups {
			columns = append(columns, g.Columns...)
		}
	}
	return columns
}

// Missing counts the empty cells of all the tables.
func (p *profile) Missing() bar { return (&featureGroup{Columns: p.Columns()}).Missing() }

// Outliers returns the features with the largest shares of outliers.
func (p *profile) Outliers() (bars []bar) {
	const listed = 14
	for _, c := range p.Columns() {
		if c.Outliers() > 0 {
			bars = append(bars, bar{Name: c.Stage + " · " + c.Name, Count: c.Outliers(), Of: c.Count})
		}
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.Share(), a.Share()) })
	return scaled(bars[:min(len(bars), listed)])
}

// Sample returns the number of values that quartiles were taken from, or 0 if that is all of them.
func (p *profile) Sample() int {
	if p.Contracts > sampleSize {
		return sampleSize
	}
	return 0
}
