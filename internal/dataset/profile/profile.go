// Package profile describes a data set on one HTML page that needs nothing else, not even scripts.
// It streams the rows, and its memory does not grow with their number.
package profile

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"iter"
	"path/filepath"
	"sync"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
)

// Input is a data set. Any part may be left out. Each stream is ranged over several times.
// Columns of plain text, and contractID, are passed over.
type Input struct {
	Title  string
	Traits iter.Seq2[record.Traits, error]
	Tables []Table
	// Labels has a column of 0, 1 or missing for each label.
	Labels row.Table
	// Votes has columns named TOOL_RANK, which are all missing where the tool did not analyse the contract.
	Votes row.Table
}

// Table is a table of features, named for its stage.
type Table struct {
	Name string
	row.Table
}

// profile is all that the page shows.
type profile struct {
	Title     string
	Contracts int
	*census
	Templates, Families *uniqueness
	Tables              []*tableSummary
	Labels              *labelSummary
	ToolSets            []bar
}

func compute(in Input) (p *profile, err error) {
	p = &profile{Title: cmp.Or(in.Title, "Data set")}
	if in.Traits == nil {
		in.Traits = row.Of[record.Traits]()
	}
	if p.census, err = takeCensus(in.Traits); err != nil {
		return nil, err
	}
	p.Contracts = p.total
	if p.Templates, err = countGroups(in.Traits, p.total, func(t record.Traits) string { return t.Template }); err != nil {
		return nil, err
	}
	if p.Families, err = countGroups(in.Traits, p.total, func(t record.Traits) string { return t.Family }); err != nil {
		return nil, err
	}
	for _, table := range in.Tables {
		summary, err := summariseTable(table)
		if err != nil {
			return nil, err
		}
		if summary != nil {
			p.Tables, p.Contracts = append(p.Tables, summary), max(p.Contracts, summary.Rows)
		}
	}
	if p.Labels, err = summariseLabels(in.Labels); err != nil {
		return nil, err
	}
	p.ToolSets, err = countToolSets(in.Votes)
	return p, err
}

// described returns the places of the columns that the profile speaks of.
func described(t row.Table) (places []int) {
	for place, column := range t.Columns {
		if t.Rows != nil && column.Type != row.Text && column.Name != "contractID" {
			places = append(places, place)
		}
	}
	return places
}

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"css": func() template.CSS { return template.CSS(pageCSS) }, "whole": whole, "number": number, "percent": percent, "share": share, "clip": clip, "base": filepath.Base,
		"width": func(fraction float64) string { return decimal(100*fraction, 2) },
	}).Parse(pageHTML))
})

// Write writes the page. It writes nothing unless every stream could be read.
func Write(w io.Writer, in Input) error {
	p, err := compute(in)
	if err != nil {
		return err
	}
	return page().Execute(w, p)
}
