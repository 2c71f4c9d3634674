// Package split puts each contract of a data set into the training, the validation or the test part,
// so that contracts which are alike in a chosen way stay together.
package split

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/record"
)

// By is the trait that a split keeps together.
type By string

// The traits. The first two are spread at random; the others put the oldest in training and the newest in test.
const (
	ByFamily   By = "family"
	ByTemplate By = "template"
	ByTime     By = "time"
	ByCompiler By = "compiler"
)

// The parts.
const (
	Train      = "train"
	Validation = "validation"
	Test       = "test"
)

// Options describe a split. Validation and Test are shares of the contracts, and training gets the rest.
type Options struct {
	By         By      `json:"by"`
	Validation float64 `json:"validation"`
	Test       float64 `json:"test"`
	Seed       uint64  `json:"seed"`
}

func (o Options) by() By {
	return cmp.Or(By(strings.ToLower(strings.TrimSpace(string(o.By)))), ByFamily)
}

// Check reports options that make no split.
func (o Options) Check() error {
	switch o.by() {
	case ByFamily, ByTemplate, ByTime, ByCompiler:
	default:
		return fmt.Errorf("cannot split by %q: use family, template, time or compiler", o.By)
	}
	if o.Validation >= 0 && o.Test >= 0 && o.Validation+o.Test < 1 {
		return nil
	}
	return fmt.Errorf("the shares for validation and test are %v and %v: give fractions such as 0.1, which together leave some for training", o.Validation, o.Test)
}

// Splitter knows the part of each contract.
type Splitter struct {
	options Options
	// ordered holds the part of each day or release, in a split that has an order.
	ordered  map[string]string
	warnings []string
}

// Plan makes a split of the contracts, which it ranges over once or twice.
func Plan(traits iter.Seq2[record.Traits, error], options Options) (*Splitter, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	options.By = options.by()
	s := &Splitter{options: options}
	if options.By == ByTime || options.By == ByCompiler {
		if err := s.order(traits); err != nil {
			return nil, err
		}
	}
	return s, s.review(traits)
}

// group returns a contract's value of the trait, or "" if that is not known.
func (s *Splitter) group(t record.Traits) string {
	switch s.options.By {
	case ByTemplate:
		return t.Template
	case ByTime:
		return day(t.Time)
	case ByCompiler:
		return t.Compiler
	default:
		return t.Family
	}
}

// Part returns Train, Validation or Test.
//
// By family or template it depends on the contract and the seed alone, so none moves when a data set grows.
// One that lacks the trait goes by the other, or alone. By time or compiler, one that lacks the trait is trained on.
func (s *Splitter) Part(t record.Traits) string {
	if s.ordered != nil {
		return cmp.Or(s.ordered[s.group(t)], Train)
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%d:%s", s.options.Seed, cmp.Or(s.group(t), t.Family, t.Template, t.ID)))
	switch draw := float64(binary.BigEndian.Uint32(digest[:])) / (1 << 32); {
	case draw < s.options.Test:
		return Test
	case draw < s.options.Test+s.options.Validation:
		return Validation
	}
	return Train
}

// Warnings say where the split is not what was asked for.
func (s *Splitter) Warnings() []string { return s.warnings }

func (s *Splitter) review(traits iter.Seq2[record.Traits, error]) error {
	sizes, total, lacking := map[string]int{}, 0, 0
	for t, err := range traits {
		if err != nil {
			return err
		}
		sizes[s.Part(t)]++
		if total++; s.group(t) == "" {
			lacking++
		}
	}
	if lacking > 0 {
		lack := map[By]string{
			ByFamily:   "no source, and were grouped by opcode template",
			ByTemplate: "no bytecode, and were grouped by clone family",
			ByTime:     "no time of deployment, and went to training",
			ByCompiler: "no known compiler, and went to training",
		}[s.options.By]
		if lacking == total && s.ordered != nil {
			return errors.New("cannot split by " + string(s.options.By) + ": it is known for none of the contracts")
		}
		s.warnings = append(s.warnings, fmt.Sprintf("%d of %d contracts have %s", lacking, total, lack))
	}
	for _, part := range []struct {
		name  string
		share float64
	}{{Train, 1 - s.options.Validation - s.options.Test}, {Validation, s.options.Validation}, {Test, s.options.Test}} {
		if size, wanted := float64(sizes[part.name]), part.share*float64(total); size < wanted/2 || size > wanted*3/2 {
			s.warnings = append(s.warnings, fmt.Sprintf("the %s part has %d of %d contracts, far from the %.3g%% asked for, because those of one %s stay together",
				part.name, sizes[part.name], total, 100*part.share, strings.Replace(string(s.options.By), "time", "day", 1)))
		}
	}
	return nil
}
