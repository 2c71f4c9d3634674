package assay

import "github.com/assay-scan/assay/internal/finding"

// The values that a scan returns. Their JSON is what "assay scan --format jsonl" prints.
type (
	// Result is all that a scan says of one file or address.
	Result = finding.Result
	// Status says how much of an input was understood.
	Status = finding.Status
	// Finding is one thing that can go wrong, with its evidence.
	Finding = finding.Finding
	// Kind separates mistakes in code from powers that it grants.
	Kind = finding.Kind
	// Source says whether a rule or a model made a finding.
	Source = finding.Source
	// Weighed is a function that weighs in a model's score.
	Weighed = finding.Weighed
	// Level is a severity or a confidence. Greater is more.
	Level = finding.Level
	// Location is a place in source or in bytecode.
	Location = finding.Location
	// Diagnostic names something that could not be read or analysed.
	Diagnostic = finding.Diagnostic
	// Token is the card of a token contract: what can be done to its holders.
	Token = finding.Token
	// Power is one line of a token's card.
	Power = finding.Power
	// Term is one of a token's settings, such as its sell tax.
	Term = finding.Term
	// Deployment says what was found at an address, and from what it was judged.
	Deployment = finding.Deployment
	// Code is one contract that runs at an address.
	Code = finding.Code
	// Proxy is one step from an address to the code that runs for it.
	Proxy = finding.Proxy
)

// The statuses of a result. Only OK with no findings means that nothing was found.
const (
	OK      = finding.OK
	Partial = finding.Partial
	Failed  = finding.Failed
)

// The kinds of finding.
const (
	Vulnerability = finding.Vulnerability
	Intent        = finding.Intent
)

// The sources of a finding. One from a model is a suspicion, with no proof.
const (
	FromRule  = finding.FromRule
	FromModel = finding.FromModel
)

// The levels.
const (
	Info   = finding.Info
	Low    = finding.Low
	Medium = finding.Medium
	High   = finding.High
)

func failed(name string, cause error) Result {
	return Result{
		File: name, Status: Failed, Findings: []Finding{},
		Diagnostics: []Diagnostic{{File: name, Message: cause.Error()}},
	}
}

// markPartial records something that the result does not cover.
func markPartial(result *Result, gap Diagnostic) {
	result.Status = Partial
	result.Diagnostics = append(result.Diagnostics, gap)
	for index := range result.Tokens {
		result.Tokens[index].Incomplete = true
	}
}
