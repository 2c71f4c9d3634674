package label

// Method is a way to turn votes into a label.
type Method string

// The methods.
const (
	AtLeastOne Method = "at-least-one"
	Majority   Method = "majority"
	Power      Method = "power"
)

// Panel says how one category's votes count.
type Panel struct {
	// AtLeastOne has the tools whose Yes is enough, and Majority those that decide together. A tie is a Yes.
	AtLeastOne []Tool `json:"at_least_one,omitempty"`
	Majority   []Tool `json:"majority,omitempty"`
	// Inverters names, for a voter, the tool whose Yes turns the voter's Yes into a No.
	Inverters map[Tool]Tool `json:"inverters,omitempty"`
}

// decide gives Unknown if nobody on the panel voted.
func (p *Panel) decide(category Category, ballots []Ballot) Verdict {
	count := func(pool []Tool) (tally [Yes + 1]int) {
		for _, tool := range pool {
			vote := votesOf(ballots, tool)[category]
			if vote == Yes && votesOf(ballots, p.Inverters[tool])[category] == Yes {
				vote = No
			}
			tally[vote]++
		}
		return tally
	}
	alone, together := count(p.AtLeastOne), count(p.Majority)
	switch {
	case alone[Yes] > 0, together[Yes] > 0 && together[Yes] >= together[No]:
		return Yes
	case alone[No]+together[No] > 0:
		return No
	}
	return Unknown
}

type panels [categoryCount]Panel

func (p *panels) decide(ballots []Ballot) (labels Verdicts) {
	for category := range categoryCount {
		labels[category] = p[category].decide(category, ballots)
	}
	return labels
}

func samePanels(panel Panel) (all panels) {
	for category := range all {
		all[category] = panel
	}
	return all
}
