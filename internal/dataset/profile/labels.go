package profile

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/row"
)

// labelSummary describes the labels and their pairs.
type labelSummary struct {
	Rows int
	// Positives counts each label among the contracts that were assessed for it.
	Positives []bar
	// PerContract counts contracts by their number of labels.
	PerContract []bar
	pairs       [][]pair
}

// pair counts, among the contracts assessed for both of two labels, those with the first, the second and both.
type pair struct{ assessed, first, second, both int }

func summariseLabels(t row.Table) (*labelSummary, error) {
	places := slices.DeleteFunc(described(t), func(place int) bool { return t.Columns[place].Type.IsText() })
	if len(places) == 0 {
		return nil, nil
	}
	s, perContract := &labelSummary{pairs: make([][]pair, len(places))}, make([]int, len(places)+1)
	for index := range s.pairs {
		s.pairs[index] = make([]pair, len(places))
	}
	for values, err := range t.Rows {
		if err != nil {
			return nil, err
		}
		s.Rows++
		perContract[s.add(values, places)]++
	}
	for index, place := range places {
		own := s.pairs[index][index]
		s.Positives = append(s.Positives, bar{Name: t.Columns[place].Name, Count: own.both, Of: own.assessed})
	}
	for len(perContract) > 1 && perContract[len(perContract)-1] == 0 {
		perContract = perContract[:len(perContract)-1]
	}
	for labels, count := range perContract {
		s.PerContract = append(s.PerContract, bar{Name: strconv.Itoa(labels), Count: count, Of: s.Rows})
	}
	s.Positives, s.PerContract = scaled(s.Positives), scaled(s.PerContract)
	return s, nil
}

// add counts one contract, and returns its number of labels.
func (s *labelSummary) add(values row.Row, places []int) (labels int) {
	bit := func(v row.Value) int { return int(math.Ceil(min(math.Abs(v.Float()), 1))) }
	for i, first := range places {
		if values[first].Missing() {
			continue
		}
		labels += bit(values[first])
		for j, second := range places {
			if p := &s.pairs[i][j]; !values[second].Missing() {
				p.assessed++
				p.first += bit(values[first])
				p.second += bit(values[second])
				p.both += bit(values[first]) * bit(values[second])
			}
		}
	}
	return labels
}

// Flagged is the share of contracts with any label.
func (s *labelSummary) Flagged() float64 { return share(s.Rows-s.PerContract[0].Count, s.Rows) }

// Unassessed lists the labels that some contracts were not assessed for.
func (s *labelSummary) Unassessed() (bars []bar) {
	for _, b := range s.Positives {
		if b.Of < s.Rows {
			bars = append(bars, bar{Name: b.Name, Count: s.Rows - b.Of, Of: s.Rows})
		}
	}
	return bars
}

// heatRow is a row of a heat map, whose columns are named as its rows are.
type heatRow struct {
	Name  string
	Cells []heatCell
}

// heatCell has no Text if its figure is not defined.
type heatCell struct {
	Text, With string
	Both       int
	// Heat is from 0 to 1. Cold turns its colour.
	Heat float64
	Cold bool
}

func (s *labelSummary) heatMap(cell func(pair) heatCell) (rows []heatRow) {
	for i, pairs := range s.pairs {
		cells := make([]heatCell, len(pairs))
		for j, p := range pairs {
			if i != j {
				cells[j] = cell(p)
			}
			cells[j].With, cells[j].Both = s.Positives[j].Name, p.both
		}
		rows = append(rows, heatRow{s.Positives[i].Name, cells})
	}
	return rows
}

// CoOccurrence maps P(column | row).
func (s *labelSummary) CoOccurrence() []heatRow {
	return s.heatMap(func(p pair) heatCell {
		if p.first == 0 {
			return heatCell{}
		}
		return heatCell{Text: decimal(share(p.both, p.first), 2), Heat: share(p.both, p.first)}
	})
}

// Lift maps how many times more often two labels meet than chance would have it.
func (s *labelSummary) Lift() []heatRow {
	const hottest, telling = 3, 10 // doublings, and contracts
	return s.heatMap(func(p pair) heatCell {
		if p.first == 0 || p.second == 0 {
			return heatCell{}
		}
		lift := share(p.both, p.first) / share(p.second, p.assessed)
		text := decimal(lift, 2)
		if lift >= 10 {
			text = decimal(lift, 0)
		}
		evidence := max(float64(p.both), float64(p.first)*share(p.second, p.assessed)) // seen or expected
		return heatCell{Text: text, Heat: min(math.Abs(math.Log2(lift))/hottest, 1) * min(evidence/telling, 1), Cold: lift < 1}
	})
}

// countToolSets counts contracts by the tools that analysed them.
func countToolSets(t row.Table) ([]bar, error) {
	const listed = 8
	places := described(t)
	if len(places) == 0 {
		return nil, nil
	}
	sets, total := map[string]int{}, 0
	var tools []string
	for values, err := range t.Rows {
		if err != nil {
			return nil, err
		}
		tools = tools[:0]
		for _, place := range places {
			if tool, _, _ := strings.Cut(t.Columns[place].Name, "_"); !values[place].Missing() && !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
		sets[cmp.Or(strings.Join(tools, ", "), "none")]++
		total++
	}
	return commonest(sets, total, listed), nil
}
