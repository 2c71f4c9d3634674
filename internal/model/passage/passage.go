// Package passage turns contracts into the texts that an encoder reads.
package passage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// Passage is a text that becomes one vector, or several if it is long.
type Passage struct {
	// Location has no line for a passage that is not a function.
	finding.Location
	// Kind is function, constructor, fallback, receive, modifier or event, or empty for what is none of them.
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Reachable says that a transaction may run it. Only the condensed views tell.
	Reachable bool `json:"-"`

	file *source.File
}

// Shown returns the place of a function's first line, with its code.
func (p *Passage) Shown() finding.Location {
	place := p.Location
	place.EndLine, place.FileText, place.Code = place.Line, p.file.Text, []string{p.file.Line(p.Line)}
	return place
}

// Holds reports whether a place lies within the passage's lines.
func (p *Passage) Holds(place finding.Location) bool {
	return p.Line > 0 && place.File == p.File && p.Line <= place.Line && place.Line <= p.EndLine
}

// View is a way to cut a contract into passages.
type View string

// The views. Reachable and Bodies are condensed.
const (
	// Reachable has the compiler's version, and the functions that a transaction may run.
	Reachable View = "reachable"
	// Bodies adds the other functions that have a body, and the state variables.
	Bodies View = "bodies"
	// Functions is SmartIntent's: every function, modifier and event, without comments.
	Functions View = "functions"
	// Chunks is BELT's: each file as one text, with variables and functions numbered.
	Chunks View = "chunks"
)

// Check refuses an unknown view.
func (v View) Check() error {
	if !slices.Contains([]View{Reachable, Bodies, Functions, Chunks}, v) {
		return fmt.Errorf("unknown view %q: use reachable, bodies, functions or chunks", v)
	}
	return nil
}

// Condensed reports whether the view's texts are condensed.
func (v View) Condensed() bool { return v == Reachable || v == Bodies }

// Spell writes pieces of code, of which nothing else is known, for an encoder that was trained on the view.
func (v View) Spell(code []string) []string {
	if !v.Condensed() {
		return code
	}
	texts := make([]string, len(code))
	for i := range code {
		texts[i] = new(outline).condense(code[i], nil, nil)
	}
	return texts
}

// Subject is what gets one set of scores: files, with what their contracts inherit from others.
type Subject struct {
	Units []*sema.Unit
	// Contract, if the units declare one of this name, leaves out the contracts that are no part of it.
	Contract string
	// Disguise, unless it is 0, seeds new names for all that the author was free to name.
	// The passages and their places stay the same.
	Disguise uint64
}

// Read returns at least one passage.
func (v View) Read(subject Subject) []Passage {
	var trees []*syntax.File
	for _, unit := range subject.Units {
		trees = append(trees, unit.File.Tree)
	}
	rename := disguise(trees, subject.Disguise)
	if v.Condensed() {
		return gather(subject).condensed(v == Bodies, rename)
	}
	var all []Passage
	for _, tree := range trees {
		if v == Chunks {
			all = append(all, Passage{Location: finding.Location{File: tree.Source.Path}, Text: numbered(tree)})
			continue
		}
		for _, d := range declarations(tree) {
			all = append(all, d.passage(plain(d.code(), rename)))
		}
	}
	if len(all) == 0 {
		return []Passage{{}}
	}
	return all
}

// Declared lists a file's functions, modifiers and events in source order, with or without a body.
// Imports play no part.
func Declared(tree *syntax.File, condensed bool) []Passage {
	whole := &outline{functions: declarations(tree), wraps: tree.Version < checkedSince}
	if condensed {
		for _, contract := range tree.Contracts {
			whole.variables = append(whole.variables, contract.Variables...)
		}
		whole.follow()
	}
	all := make([]Passage, len(whole.functions))
	for i, d := range whole.functions {
		if condensed {
			all[i] = d.passage(whole.condenseFunction(d, nil))
		} else {
			all[i] = d.passage(plain(d.code(), nil))
		}
	}
	return all
}

var kindNames = map[syntax.FunctionKind]string{
	syntax.PlainFunction: "function", syntax.Constructor: "constructor", syntax.Fallback: "fallback",
	syntax.Receive: "receive", syntax.Modifier: "modifier", syntax.Event: "event",
}

// declaration is a function in its place.
type declaration struct {
	*syntax.Function
	file     *source.File
	contract *syntax.Contract // nil outside one

	usage
	reachable bool
	effect    effect
	// behind has guards and locks if every way to the function passes one.
	behind effect
}

func declare(file *source.File, contract *syntax.Contract, functions []*syntax.Function) (all []*declaration) {
	for _, function := range functions {
		if kindNames[function.Kind] != "" {
			all = append(all, &declaration{Function: function, file: file, contract: contract})
		}
	}
	return all
}

func declarations(tree *syntax.File) []*declaration {
	all := declare(tree.Source, nil, tree.Functions)
	for _, contract := range tree.Contracts {
		all = append(all, declare(tree.Source, contract, contract.Functions)...)
	}
	slices.SortFunc(all, func(a, b *declaration) int { return cmp.Compare(a.Start, b.Start) })
	return all
}

func (d *declaration) code() string { return d.file.Slice(d.Span) }

func (d *declaration) passage(text string) Passage {
	p := Passage{Kind: kindNames[d.Kind], Text: text, Reachable: d.reachable, file: d.file}
	p.File, p.Function = d.file.Path, cmp.Or(d.Name.Text, p.Kind)
	if d.contract != nil {
		p.Contract = d.contract.Name.Text
	}
	p.Line, p.Column = d.file.Position(d.Start)
	p.EndLine, _ = d.file.Position(d.End - 1)
	return p
}
