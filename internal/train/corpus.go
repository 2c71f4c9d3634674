package train

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/clone"
	"github.com/assay-scan/assay/internal/fault"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/input"
	"github.com/assay-scan/assay/internal/labels"
	"github.com/assay-scan/assay/internal/model"
	"github.com/assay-scan/assay/internal/model/passage"
	"github.com/assay-scan/assay/internal/parallel"
	"github.com/assay-scan/assay/internal/solidity/bundle"
	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// example is one file, or a renamed copy of one.
type example struct {
	name, split string
	// family is known from the code, and listedFamily from the table, if at all.
	family, listedFamily string
	drawn, renamed       bool
	passages             []part
	truth                []float32
	// ruled says that the rules analysed all of it, and found has those that found something.
	ruled bool
	found map[string]bool
}

type part struct {
	text      string // until the corpus has numbered it
	id        int
	reachable bool
	tags      []tag
}

// corpus is the examples, with each distinct text once.
type corpus struct {
	labels   []string
	byRules  bool
	texts    []string
	examples []*example
	// skipped has a line for each file that could not be read.
	skipped []string
}

func (t *training) readCorpus(ctx context.Context, listed *listing) (*corpus, error) {
	c := &corpus{labels: listed.names, byRules: listed.names == nil}
	if c.byRules {
		c.labels = ruleLabels
	}
	inputs, rows := make([]input.Input, len(listed.rows)), map[string]*labels.Row{}
	for i, row := range listed.rows {
		inputs[i].Name, rows[filepath.Clean(row.File)] = row.File, &listed.rows[i]
	}
	plan, err := input.Prepare(ctx, inputs, input.Options{Workers: t.workers})
	if err != nil {
		return nil, err
	}
	r := reader{recipe: t.recipe, rows: rows, byRules: c.byRules, runRules: t.needsRules(c.byRules)}
	read := func(i int) (b batch) {
		if err := fault.Contain(func() { b = r.read(plan.Units[i]) }); err != nil {
			b = skip(plan.Units[i], err)
		}
		plan.Units[i] = input.Unit{} // frees its text
		return b
	}
	done, ids := 0, map[string]int{}
	err = parallel.Ordered(ctx, len(plan.Units), t.workers, read, func(b batch) error {
		for _, e := range b.examples {
			for i := range e.passages {
				p := &e.passages[i]
				id, known := ids[p.text]
				if !known {
					id, ids[p.text], c.texts = len(c.texts), len(c.texts), append(c.texts, p.text)
				}
				p.id, p.text = id, ""
			}
		}
		c.examples, c.skipped = append(c.examples, b.examples...), append(c.skipped, b.skipped...)
		done++
		t.progress(Step{Stage: "reading", Done: done, Total: len(plan.Units)})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return c, c.divide(t.recipe.PerFamily)
}

func (t *training) needsRules(byRules bool) bool {
	if t.recipe.Pretrain != nil {
		return t.recipe.Pretrain.Findings > 0
	}
	for _, c := range t.candidates {
		for _, head := range c.Heads {
			byRules = byRules || head.Facts
		}
	}
	return byRules
}

// digest changes with anything that training reads.
func (c *corpus) digest() string {
	digest := sha256.New()
	for _, text := range c.texts {
		fmt.Fprintln(digest, text)
	}
	for _, e := range c.examples {
		fmt.Fprintln(digest, e.split, e.truth, e.found, e.passages)
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// reader makes examples of files.
type reader struct {
	recipe            *Recipe
	rows              map[string]*labels.Row
	byRules, runRules bool
}

type batch struct {
	examples []*example
	skipped  []string
}

func skip(unit input.Unit, cause error) (b batch) {
	for _, entry := range unit.Entries {
		b.skipped = append(b.skipped, entry.Name+": "+cause.Error())
	}
	return b
}

func (r *reader) read(unit input.Unit) (b batch) {
	program, err := programOf(unit)
	if err != nil {
		return skip(unit, err)
	}
	files, errs := program.Parse(1)
	for i, file := range files {
		if file != nil && unit.Program != nil && i < len(unit.Entries) {
			errs[i] = input.CheckSolidity(file.Tree, true)
			file.Reported = errs[i] == nil
		} else if file != nil {
			file.Reported = unit.Program == nil
		}
	}
	files = slices.DeleteFunc(files, func(file *project.File) bool { return file == nil })
	units := slices.DeleteFunc(sema.Declare(files), func(u *sema.Unit) bool { return !u.File.Reported })
	results := make([]finding.Result, len(units))
	if r.runRules {
		results = analysis.Run(files, allRules(), 1)
	}
	if unit.Program == nil { // a document is one example, however many files it holds
		if err := cmp.Or(errs...); err != nil {
			return skip(unit, err)
		}
		return batch{examples: r.examples(unit.Entries[0].Name, units, results)}
	}
	for i, entry := range unit.Entries {
		if errs[i] != nil {
			b.skipped = append(b.skipped, entry.Name+": "+errs[i].Error())
		} else {
			b.examples, units, results = append(b.examples, r.examples(entry.Name, units[:1], results[:1])...), units[1:], results[1:]
		}
	}
	return b
}

func programOf(unit input.Unit) (project.Program, error) {
	if unit.Document == nil {
		if unit.Address != nil {
			return nil, errors.New("an address has no source until assay dataset collects it")
		}
		return unit.Program, unit.Err
	}
	text, err := unit.Document()
	if err != nil {
		return nil, err
	}
	if !bundle.LooksLikeJSON(text) {
		return nil, errors.New("a model reads source, and this is bytecode")
	}
	sources, err := bundle.Decode(text)
	if err != nil {
		return nil, err
	}
	return project.InMemory(sources.Sources, sources.Remappings), nil
}

// examples returns a file's, and perhaps a renamed copy.
func (r *reader) examples(name string, units []*sema.Unit, results []finding.Result) []*example {
	whole := finding.Result{Status: finding.OK}
	var trees []*syntax.File
	for i, unit := range units {
		trees, whole.Findings = append(trees, unit.File.Tree), append(whole.Findings, results[i].Findings...)
		if results[i].Status != finding.OK {
			whole.Status = finding.Partial
		}
	}
	row := cmp.Or(r.rows[filepath.Clean(name)], &labels.Row{})
	e := &example{
		name: name, family: clone.Family(trees...), listedFamily: row.Family, split: row.Split, truth: row.Truth,
		ruled: whole.Status == finding.OK, found: model.RulesIn(whole.Findings),
	}
	if r.byRules {
		e.truth = truthOf(&whole)
	}
	passages := r.recipe.Read.Read(passage.Subject{Units: units})
	for i := range passages {
		e.passages = append(e.passages, part{text: passages[i].Text, reachable: passages[i].Reachable, tags: tagsOf(&passages[i], whole.Findings)})
	}
	draw := lot("renamed", filepath.Base(name))
	if draw >= r.recipe.Renamed {
		return []*example{e}
	}
	twin := *e
	twin.renamed, twin.passages = true, slices.Clone(e.passages)
	for i, p := range r.recipe.Read.Read(passage.Subject{Units: units, Disguise: uint64(draw*(1<<53)) + 1}) {
		twin.passages[i].text = p.Text
	}
	return []*example{e, &twin}
}
