package features

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// Result is one contract's features.
type Result struct {
	Pre, Post row.Row
	Traits    record.Traits
	// Problems say why features are missing though the record has the part that they come from.
	Problems []string
}

// subject is a contract being measured. Each part is worked out when a feature first asks, and is nil if it cannot be.
type subject struct {
	*record.Contract
	files             func() []*project.File
	source            func() *sourceMetrics
	abi               func() *abiSummary
	creation, runtime func() *opcodeCounts
	problems          []string
}

// Parse parses and links a contract's sources, for Extract and whatever else needs them.
func Parse(c *record.Contract) []*project.File {
	files, errs := project.InMemory(c.Sources, c.Remappings).Parse(1)
	if cmp.Or(errs...) != nil { // counts over the other files would be wrong, so they are missing
		return nil
	}
	return files
}

// Extract computes the selected features. A feature that the record cannot give is missing.
// files are the contract's parsed sources, or nil to have them parsed.
func (s *Selection) Extract(c *record.Contract, files []*project.File) Result {
	at := &subject{Contract: c}
	at.files = sync.OnceValue(func() []*project.File {
		if files == nil {
			return Parse(c)
		}
		return files
	})
	at.source, at.abi = sync.OnceValue(at.measureSource), sync.OnceValue(at.summariseABI)
	at.creation, at.runtime = sync.OnceValue(at.countCreation), sync.OnceValue(at.countRuntime)

	values := func(stage Stage) row.Row {
		features := s.of(stage)
		values := make(row.Row, len(features))
		for index := range features {
			values[index] = features[index].value(at)
		}
		return values
	}
	result := Result{Pre: values(Pre), Post: values(Post), Traits: at.traits()}
	result.Problems = at.problems
	return result
}

func (s *subject) problem(format string, args ...any) {
	s.problems = append(s.problems, fmt.Sprintf(format, args...))
}

// syntaxError describes the first thing in the sources that was not understood, if there is any.
func (s *subject) syntaxError() string {
	for _, file := range s.files() {
		if tree := file.Tree; len(tree.Errors) > 0 {
			line, _ := tree.Source.Position(tree.Errors[0].Offset)
			return fmt.Sprintf("%s:%d: %s", tree.Source.Path, line, tree.Errors[0].Message)
		}
	}
	return ""
}
