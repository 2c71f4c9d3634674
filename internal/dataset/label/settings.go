package label

import "time"

// Method is a way to turn votes into a label.
type Method string

// The methods.
const (
	AtLeastOne Method = "at-least-one"
	Majority   Method = "majority"
	Power      Method = "power"
)

// Settings says who votes and how. It survives JSON, and its zero value labels by assay's rules alone.
type Settings struct {
	// Tools are the voters, beside those that have Reports. With neither, assay alone votes.
	Tools []Tool `json:"tools,omitempty"`
	// Reports names a folder of reports, or one of SmartBugs' CSV files, to read in place of running a tool.
	Reports map[Tool]string `json:"reports,omitempty"`
	// Voting defaults to AtLeastOne.
	Voting Method `json:"voting,omitempty"`
	// SkipValidation leaves the labels as they were voted.
	SkipValidation bool `json:"skip_validation,omitempty"`
	// Timeout bounds one run of another tool. It defaults to DefaultTimeout.
	Timeout time.Duration `json:"timeout_ns,omitempty"`
}

// DefaultTimeout is how long another tool may take over one contract.
const DefaultTimeout = 2 * time.Minute
