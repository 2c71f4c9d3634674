package label

import (
	"slices"
	"strings"
)

// Measure is how one tool did in one category, on contracts with known labels.
type Measure struct {
	Category Category `json:"category"`
	Tool     Tool     `json:"tool"`
	// Counts has one for each labelled set.
	Counts []Counts `json:"counts"`
	// Overlap is, for each other tool, the percentage of the contracts that this one flagged which that one flagged too.
	Overlap map[Tool]float64 `json:"overlap,omitempty"`
}

// Counts compares a tool's votes with the truth. Abstentions are not counted.
type Counts struct {
	TP int `json:"tp"`
	FP int `json:"fp"`
	FN int `json:"fn"`
	TN int `json:"tn"`
}

// Recall is the mean over the sets in which the tool voted on a positive.
func (m *Measure) Recall() (recall float64, defined bool) {
	return m.mean(func(c Counts) int { return c.FN })
}

// Precision is the mean over the sets in which the tool flagged something.
func (m *Measure) Precision() (precision float64, defined bool) {
	return m.mean(func(c Counts) int { return c.FP })
}

func (m *Measure) mean(mistakes func(Counts) int) (mean float64, defined bool) {
	sum, sets := 0.0, 0
	for _, counts := range m.Counts {
		if all := counts.TP + mistakes(counts); all > 0 {
			sum, sets = sum+float64(counts.TP)/float64(all), sets+1
		}
	}
	return sum / float64(max(sets, 1)), sets > 0
}

// The thresholds of power-based voting.
const (
	weakPrecision = 0.20
	weakRecall    = 0.10
	highRecall    = 0.95
	wideGap       = 0.50 // in recall
	muchOverlap   = 60
	fullOverlap   = 100
)

// AssignRoles works out each tool's part from its measures.
func AssignRoles(measures []Measure) *Roles {
	roles := &Roles{Version: rolesVersion, Panels: map[Category]Panel{}, Measures: measures}
	for _, tool := range Tools() {
		if slices.ContainsFunc(measures, func(m Measure) bool { return m.Tool == tool }) {
			roles.Tools = append(roles.Tools, tool)
		}
	}
	for category := range categoryCount {
		if roles.Calibrated(category) {
			roles.Panels[category] = assignPanel(roles.MeasuresOf(category))
		} else {
			roles.Panels[category] = Panel{AtLeastOne: slices.DeleteFunc(slices.Clone(roles.Tools), func(t Tool) bool { return !t.covers(category) })}
		}
	}
	return roles
}

// MeasuresOf returns the measures of one category, in the order of [Tools].
func (r *Roles) MeasuresOf(category Category) (measures []Measure) {
	for _, tool := range r.Tools {
		if index := slices.IndexFunc(r.Measures, func(m Measure) bool { return m.Category == category && m.Tool == tool }); index >= 0 {
			measures = append(measures, r.Measures[index])
		}
	}
	return measures
}

// Calibrated reports whether some tool was tried on a positive of the category. If none was, all that cover it vote.
func (r *Roles) Calibrated(category Category) bool {
	return slices.ContainsFunc(r.MeasuresOf(category), func(m Measure) bool {
		_, defined := m.Recall()
		return defined
	})
}

func assignPanel(measures []Measure) (panel Panel) {
	var voters, high, low []Tool
	inverters := map[Tool]Tool{}
	for _, measure := range measures {
		votes, inverts := roleOf(measure, measures)
		for _, peer := range inverts {
			inverters[peer] = measure.Tool
		}
		switch recall, _ := measure.Recall(); {
		case !votes:
		case recall >= highRecall:
			voters, high = append(voters, measure.Tool), append(high, measure.Tool)
		default:
			voters, low = append(voters, measure.Tool), append(low, measure.Tool)
		}
	}
	switch {
	case len(high) <= 1:
		panel.AtLeastOne = voters
	case len(low) < len(high):
		panel.Majority = voters
	default:
		panel.AtLeastOne, panel.Majority = low, high
	}
	for _, voter := range voters {
		if inverter, inverted := inverters[voter]; inverted {
			if panel.Inverters == nil {
				panel.Inverters = map[Tool]Tool{}
			}
			panel.Inverters[voter] = inverter
		}
	}
	return panel
}

// roleOf says whether a tool votes, or whom it inverts. One that does neither is excluded.
func roleOf(tool Measure, peers []Measure) (votes bool, inverts []Tool) {
	recall, _ := tool.Recall()
	precision, flagged := tool.Precision()
	if !flagged || recall > precision || precision >= weakPrecision {
		return flagged, nil
	}
	redundant := false
	for _, peer := range peers {
		peerRecall, _ := peer.Recall()
		const rounding = 1e-9 // 0.57 - 0.07 is a little under a half
		overlap, outdone := tool.Overlap[peer.Tool], peerRecall-recall >= wideGap-rounding
		if recall == 0 && peerRecall > 0 && overlap > 0 || recall < weakRecall && outdone && overlap >= muchOverlap {
			inverts = append(inverts, peer.Tool)
		}
		redundant = redundant || outdone && overlap >= fullOverlap
	}
	return len(inverts) == 0 && !redundant && precision > 0, inverts
}

// Role describes a tool's part on the panel.
func (p Panel) Role(tool Tool) string {
	switch {
	case slices.Contains(p.AtLeastOne, tool):
		return string(AtLeastOne)
	case slices.Contains(p.Majority, tool):
		return string(Majority)
	}
	var inverted []string
	for _, voter := range Tools() {
		if p.Inverters[voter] == tool {
			inverted = append(inverted, string(voter))
		}
	}
	if len(inverted) == 0 {
		return "excluded"
	}
	return "inverts " + strings.Join(inverted, " and ")
}
