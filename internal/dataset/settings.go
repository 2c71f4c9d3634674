package dataset

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/dataset/collect"
	"github.com/assay-scan/assay/internal/dataset/features"
	"github.com/assay-scan/assay/internal/dataset/label"
	"github.com/assay-scan/assay/internal/dataset/split"
)

// The formats of a table.
const (
	CSV     = "csv"
	Parquet = "parquet"
)

// Settings are a data set's choices. They are kept in its manifest, so they hold no key or URL.
type Settings struct {
	Formats []string         `json:"formats"`
	Collect collect.Settings `json:"collect"`
	// NoListings leaves out the creation input and the two listings of opcodes, which are most of a data set's bytes.
	NoListings bool `json:"no_listings"`
	// Features has stages and groups. None means all.
	Features []string       `json:"features,omitempty"`
	Label    label.Settings `json:"label"`
	// Fill puts numbers for missing values in the encoded tables.
	Fill  bool          `json:"fill"`
	Split split.Options `json:"split"`
}

// DefaultSettings returns those of a new data set.
func DefaultSettings() Settings {
	return Settings{
		Formats: []string{CSV, Parquet},
		Collect: collect.Settings{MaxTransactions: collect.DefaultMaxTransactions},
		Split:   split.Options{By: split.ByFamily, Validation: 0.1, Test: 0.1},
	}
}

// Check finds a fault before any stage has spent time. It does not look for the tools that Label names.
func (s *Settings) Check() error {
	if len(s.Formats) == 0 || slices.ContainsFunc(s.Formats, func(format string) bool { return format != CSV && format != Parquet }) {
		return fmt.Errorf("the formats are %s and %s", CSV, Parquet)
	}
	if s.Collect.MaxTransactions < 1 {
		return errors.New("the most transactions to count must be 1 or more")
	}
	if _, err := features.Select(s.Features...); err != nil {
		return err
	}
	return s.Split.Check()
}
