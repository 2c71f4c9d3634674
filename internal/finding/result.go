package finding

// Status says how much of an input was understood.
type Status string

// The statuses of a result.
const (
	OK      Status = "ok"
	Partial Status = "partial" // some code was not understood or not found
	Failed  Status = "failed"
)

// Result is all that a scan says of one file or address.
type Result struct {
	File        string       `json:"file"`
	Status      Status       `json:"status"`
	Deployment  *Deployment  `json:"deployment,omitempty"`
	Findings    []Finding    `json:"findings"`
	Tokens      []Token      `json:"tokens,omitempty"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	// Scores has the model's probability for each of its labels.
	Scores map[string]float64 `json:"scores,omitempty" doc:"The model's probability for each of its labels."`
	// Weighed lists, for a label, the functions that weigh most in its score, strongest first.
	Weighed map[string][]Weighed `json:"weighed,omitempty" doc:"By label, the functions that weigh most, strongest first."`
	// NeedSource has the IDs of the rules that could not be run, because some of the code was judged from bytecode.
	NeedSource []string `json:"need_source,omitempty"`
	// Accepted holds the findings that a comment or a baseline took out of Findings.
	Accepted []Finding `json:"accepted,omitempty"`
	// Warnings name suppression comments that do nothing. They leave the status as it is.
	Warnings []Diagnostic `json:"warnings,omitempty"`
}

// Likely is the score from which a model holds that a label applies.
const Likely = 0.5

// Weighed is a function that weighs in a model's score. Its Weight is the probability that the model gives it alone.
type Weighed struct {
	Location Location `json:"location"`
	Weight   float64  `json:"weight"`
}

// Accept moves the findings that accepts chooses to Accepted. A token's card keeps its powers.
func (r *Result) Accept(by string, accepts func(*Finding) bool) {
	open := make([]Finding, 0, len(r.Findings))
	for _, f := range r.Findings {
		if accepts(&f) {
			f.AcceptedBy = by
			r.Accepted = append(r.Accepted, f)
		} else {
			open = append(open, f)
		}
	}
	r.Findings = open
}

// Diagnostic names something that could not be read or analysed.
type Diagnostic struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

// Token is the card of a token contract: what can be done to its holders, and its terms as deployed.
type Token struct {
	Contract string `json:"contract"`
	File     string `json:"file"`
	Line     int    `json:"line,omitempty"`
	// Powers has the gravest intent finding of each category, gravest first.
	Powers []Power `json:"powers"`
	Terms  []Term  `json:"terms"`
	// Incomplete says that some of the token's code was not analysed, so it may have other powers.
	Incomplete bool `json:"incomplete,omitempty"`
}

// Power is one line of a token's card.
type Power struct {
	Category string `json:"category"`
	Severity Level  `json:"severity"`
	Message  string `json:"message"`
}

// Term is a setting as deployed, such as "sell tax": "5%".
type Term struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
