// Package finding defines the results of a scan. They are small, serialisable and hold no syntax trees.
package finding

// Kind separates mistakes in code from powers that it grants.
type Kind string

// The kinds of finding.
const (
	Vulnerability Kind = "vulnerability"
	Intent        Kind = "intent"
)

// Source says what made a finding.
type Source string

// The sources of a finding.
const (
	FromRule  Source = "rule"  // proved from facts
	FromModel Source = "model" // a suspicion, with no proof
)

// Finding is one thing that can go wrong, with its evidence.
type Finding struct {
	Rule       string `json:"rule"`
	Kind       Kind   `json:"kind"`
	Category   string `json:"category"`
	Source     Source `json:"source"`
	Severity   Level  `json:"severity"`
	Confidence Level  `json:"confidence"`
	// Fingerprint identifies the finding across runs; it does not depend on line numbers.
	Fingerprint string   `json:"fingerprint"`
	Message     string   `json:"message"`
	Location    Location `json:"location"`
	// Trace lists the calls that lead from a public function to Location.
	Trace []Location `json:"trace"`
	// Related is other evidence, each place with its Message.
	Related []Location `json:"related"`
	// AcceptedBy is "comment" or "baseline", for one of a result's Accepted.
	AcceptedBy string `json:"accepted_by,omitempty"`
}

// Holds reports whether it shows that its category holds, as a label. An informational vulnerability is only advice.
func (f *Finding) Holds() bool { return f.Kind != Vulnerability || f.Severity != Info }

// Location is a place in source, or in bytecode, where it has PC and Selector and no line.
// Lines and columns count from 1, columns in characters; EndColumn is one past the last character.
type Location struct {
	File      string `json:"file"`
	Line      int    `json:"line,omitempty"`
	Column    int    `json:"column,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	EndColumn int    `json:"end_column,omitempty"`
	PC        *int   `json:"pc,omitempty"`
	Selector  string `json:"selector,omitempty"`
	Contract  string `json:"contract,omitempty"`
	Function  string `json:"function,omitempty"`
	Message   string `json:"message,omitempty"`
	// Code is the text of the first lines from Line on, for code frames. It is hostile: escape it.
	Code []string `json:"-"`
	// FileText is all of File, of which Code is a part. It is as hostile.
	FileText string `json:"-"`
}
