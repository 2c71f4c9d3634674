// Package features computes DIVE's 221 pre-deployment and 176 post-deployment features.
// One registry defines each feature, and gives the columns, the values and the catalogue.
package features

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/assay-scan/assay/internal/dataset/row"
)

//go:generate go test -run TestTheCataloguePageIsFresh -update

// Stage is the table that a feature belongs to.
type Stage string

// The stages: what is known before a contract is deployed, and after.
const (
	Pre  Stage = "pre"
	Post Stage = "post"
)

const (
	groupDeploymentTime  = "deployment-time"
	groupCompiler        = "compiler-settings"
	groupLibraries       = "libraries"
	groupSource          = "source-metrics"
	groupABI             = "abi"
	groupOpcodeSummary   = "opcode-summary"
	groupOpcodeCategory  = "opcode-category"
	groupOpcodeFrequency = "opcode-frequency"
	groupTransaction     = "deployment-transaction"
	groupTime            = "time"
	groupPosition        = "block-position"
)

// Groups returns the names of the groups of features.
func Groups() []string {
	return []string{groupDeploymentTime, groupCompiler, groupLibraries, groupSource, groupABI,
		groupOpcodeSummary, groupOpcodeCategory, groupOpcodeFrequency, groupTransaction, groupTime, groupPosition}
}

// Feature is one column.
type Feature struct {
	row.Column
	Stage      Stage
	Group      string
	Definition string
	// Position is its place among all the features of its stage, from 1.
	Position int

	value func(*subject) row.Value
}

// registry lists the features in the order of DIVE's published tables.
var registry = sync.OnceValue(func() (all []Feature) {
	add := func(stage Stage, groups ...[]Feature) {
		for index, feature := range slices.Concat(groups...) {
			feature.Stage, feature.Position = stage, index+1
			all = append(all, feature)
		}
	}
	add(Pre, deploymentTimeFeatures(), compilerFeatures(), libraryFeatures(), sourceFeatures(), abiFeatures(), creationFeatures())
	add(Post, transactionFeatures(), timeFeatures(), positionFeatures(), runtimeFeatures())
	return all
})

// from defines a feature over one part of what is known of a contract.
type from[Part any] struct {
	name       string
	kind       row.Type
	definition string
	value      func(*Part) row.Value
}

// group makes features that are all missing where their part is nil.
func group[Part any](name string, part func(*subject) *Part, definitions []from[Part]) []Feature {
	features := make([]Feature, len(definitions))
	for index, d := range definitions {
		features[index] = Feature{Column: row.Column{Name: d.name, Type: d.kind}, Group: name, Definition: d.definition, value: func(s *subject) row.Value {
			if known := part(s); known != nil {
				return d.value(known)
			}
			return row.Value{}
		}}
	}
	return features
}

func count[Part any](name, definition string, value func(*Part) int) from[Part] {
	return from[Part]{name, row.Int, definition, func(p *Part) row.Value { return row.IntValue(value(p)) }}
}

func truth[Part any](name, definition string, value func(*Part) bool) from[Part] {
	return from[Part]{name, row.Bool, definition, func(p *Part) row.Value { return row.BoolValue(value(p)) }}
}

func measure[Part any](name, definition string, value func(*Part) float64) from[Part] {
	return from[Part]{name, row.Float, definition, func(p *Part) row.Value { return row.FloatValue(value(p)) }}
}

func category[Part any](name, definition string, value func(*Part) string) from[Part] {
	return from[Part]{name, row.Category, definition, func(p *Part) row.Value { return row.TextValue(value(p)) }}
}

func optional[Part any](name, definition string, value func(*Part) *int64) from[Part] {
	return from[Part]{name, row.Int, definition, func(p *Part) row.Value {
		if n := value(p); n != nil {
			return row.IntValue(*n)
		}
		return row.Value{}
	}}
}

func ratio(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Selection is some of the features, in their fixed order. It is safe for concurrent use.
type Selection struct{ features []Feature }

// Select returns the features that are in one of the named stages and in one of the named groups.
// Naming no stage means both, and naming no group means all.
func Select(names ...string) (*Selection, error) {
	var stages, groups []string
	for _, typed := range names {
		switch name := strings.Join(strings.Fields(strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(typed))), "-"); {
		case name == "":
		case Stage(name) == Pre || Stage(name) == Post:
			stages = append(stages, name)
		case slices.Contains(Groups(), name):
			groups = append(groups, name)
		default:
			return nil, fmt.Errorf("%q is no stage or group of features: use pre, post, %s", typed, strings.Join(Groups(), ", "))
		}
	}
	features := slices.DeleteFunc(slices.Clone(registry()), func(f Feature) bool {
		return stages != nil && !slices.Contains(stages, string(f.Stage)) || groups != nil && !slices.Contains(groups, f.Group)
	})
	if len(features) == 0 {
		return nil, fmt.Errorf("the %s stage has no features in %s", stages[0], strings.Join(groups, " or "))
	}
	return &Selection{features}, nil
}

// Features returns the selected features, those of Pre first.
func (s *Selection) Features() []Feature { return slices.Clone(s.features) }

func (s *Selection) of(stage Stage) []Feature {
	firstPost := slices.IndexFunc(s.features, func(f Feature) bool { return f.Stage == Post })
	if firstPost < 0 {
		firstPost = len(s.features)
	}
	if stage == Pre {
		return s.features[:firstPost]
	}
	return s.features[firstPost:]
}

// Columns returns the columns of a stage's table.
func (s *Selection) Columns(stage Stage) (columns []row.Column) {
	for _, feature := range s.of(stage) {
		columns = append(columns, feature.Column)
	}
	return columns
}

// Catalogue returns a table that describes each selected feature.
func (s *Selection) Catalogue() row.Table {
	rows := make([]row.Row, len(s.features))
	for index, f := range s.features {
		rows[index] = row.Row{row.TextValue(f.Name), row.TextValue(string(f.Stage)), row.IntValue(f.Position),
			row.TextValue(f.Group), row.TextValue(f.Type.String()), row.TextValue(f.Definition)}
	}
	return row.Table{Rows: row.Of(rows...), Columns: []row.Column{
		{Name: "name", Type: row.Text}, {Name: "stage", Type: row.Category}, {Name: "position", Type: row.Int},
		{Name: "group", Type: row.Category}, {Name: "type", Type: row.Category}, {Name: "definition", Type: row.Text},
	}}
}
