package label

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/row"
)

// Category is one of the first eight of the DASP Top 10, counted from 0.
type Category uint8

// The categories, in DASP's order.
const (
	Reentrancy Category = iota
	AccessControl
	Arithmetic
	UncheckedReturnValues
	DoS
	BadRandomness
	FrontRunning
	TimeManipulation

	categoryCount
)

var categoryNames = [categoryCount]string{
	"Reentrancy", "Access Control", "Arithmetic", "Unchecked Return Values", "DoS", "Bad Randomness", "Front Running", "Time manipulation",
}

// Categories returns the categories in order.
func Categories() (all []Category) {
	for category := range categoryCount {
		all = append(all, category)
	}
	return all
}

// String returns the name of the category's column.
func (c Category) String() string { return categoryNames[c] }

// Rank returns the category's number in DASP.
func (c Category) Rank() int { return int(c) + 1 }

// MarshalText writes the category's name.
func (c Category) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads the category's name.
func (c *Category) UnmarshalText(text []byte) error {
	index := slices.Index(categoryNames[:], string(text))
	if index < 0 {
		return fmt.Errorf("unknown category %q: use one of %s", text, strings.Join(categoryNames[:], ", "))
	}
	*c = Category(index)
	return nil
}

// Verdict is a tool's vote, or a label.
type Verdict uint8

// The verdicts. A tool that abstains says Unknown.
const (
	Unknown Verdict = iota
	No
	Yes
)

func verdictOf(holds bool) Verdict {
	if holds {
		return Yes
	}
	return No
}

func (v Verdict) value() row.Value {
	if v == Unknown {
		return row.Value{}
	}
	return row.BoolValue(v == Yes)
}

// Verdicts has a verdict for each category. As text it has a character for each: 1, 0, or - for Unknown.
type Verdicts [categoryCount]Verdict

const verdictMarks = "-01"

func (v Verdicts) String() string {
	var marks [categoryCount]byte
	for category, verdict := range v {
		marks[category] = verdictMarks[verdict]
	}
	return string(marks[:])
}

// MarshalText writes a character for each category.
func (v Verdicts) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a character for each category.
func (v *Verdicts) UnmarshalText(text []byte) error {
	if len(text) != len(v) || strings.Trim(string(text), verdictMarks) != "" {
		return fmt.Errorf("%q is not %d of the characters %s", text, len(v), verdictMarks)
	}
	for category, mark := range text {
		v[category] = Verdict(strings.IndexByte(verdictMarks, mark))
	}
	return nil
}
