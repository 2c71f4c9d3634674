// Package rules defines what a rule is. The rules themselves are in vuln and intent, one to a file.
package rules

import (
	"slices"

	"github.com/assay-scan/assay/internal/finding"
)

// Rule is one check with all that is said about it. Its page is generated from this value,
// and its examples run as tests.
type Rule struct {
	ID       string
	Title    string
	Kind     finding.Kind
	Category string
	// Severity is the gravest that the rule reports.
	Severity finding.Level
	SWC, CWE []int
	// Why says why a finding matters, and Fix how to mend it.
	Why, Fix string
	// Bad is Solidity that the rule reports, and Good its mended twin.
	Bad, Good string

	// Check reports on one contract. A rule has this, CheckSource, or both.
	Check func(*Pass)
	// CheckSource reports on one file, for faults of spelling or declaration that leave no trace in behaviour.
	CheckSource func(*SourcePass)
	// NeedsSource says that Check relies on what bytecode has lost, such as types, and is not run on it.
	NeedsSource bool
}

// The categories of vulnerability.
const (
	Reentrancy       = "reentrancy"
	AccessControl    = "access_control"
	Arithmetic       = "arithmetic"
	UncheckedCalls   = "unchecked_calls"
	DenialOfService  = "dos"
	BadRandomness    = "bad_randomness"
	FrontRunning     = "front_running"
	TimeManipulation = "time_manipulation"
	Other            = "other"
)

// DASPCategories are the first eight of the DASP Top 10, in its order.
var DASPCategories = []string{
	Reentrancy, AccessControl, Arithmetic, UncheckedCalls, DenialOfService, BadRandomness, FrontRunning, TimeManipulation,
}

// DASP returns the rule's number in the DASP Top 10, or 0 if it has none.
func (r *Rule) DASP() int { return DASP(r.Category) }

// DASP returns a category's number in the DASP Top 10, or 0 if it has none.
func DASP(category string) int { return slices.Index(DASPCategories, category) + 1 }
