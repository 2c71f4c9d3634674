package passage

import (
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// checkedSince is the first compiler whose arithmetic does not wrap.
var checkedSince = syntax.V(8, 0)

// outline is what one function's text cannot show of the rest. It follows names through the syntax
// alone, so that it still serves for code that the rules cannot analyse.
type outline struct {
	functions []*declaration
	variables []*syntax.Variable
	stateText []string // each contract's variables, as declared
	version   syntax.Version
	wraps     bool
	marks     map[string]byte   // by the name of a state variable
	effects   map[string]effect // by the name of a function or a modifier
	inLibrary map[string]bool
}

// The marks that stand before the name of a state variable.
const (
	markFixed    = '#' // no transaction changes it
	markChanging = '$'
	markTransfer = '@' // it changes, and a transfer reads it
)

func gather(subject Subject) *outline {
	o, seen := &outline{}, map[*sema.Contract]bool{}
	add := func(contract *sema.Contract) {
		for _, base := range slices.Backward(contract.Linearization) {
			if !seen[base] && base.Kind != syntax.Interface {
				seen[base] = true
				o.addContract(base)
			}
		}
	}
	named := slices.ContainsFunc(subject.Units, func(unit *sema.Unit) bool {
		return slices.ContainsFunc(unit.Contracts, func(c *sema.Contract) bool { return c.Name.Text == subject.Contract })
	})
	for _, unit := range subject.Units {
		o.version = max(o.version, unit.Version)
		o.functions = append(o.functions, declare(unit.Source, nil, unit.File.Tree.Functions)...)
		for _, contract := range unit.Contracts {
			if !named || contract.Name.Text == subject.Contract || contract.Kind == syntax.Library {
				add(contract)
			}
		}
	}
	o.functions = slices.DeleteFunc(o.functions, func(d *declaration) bool { return d.Body == nil })
	o.wraps = o.version < checkedSince
	o.follow()
	return o
}

func (o *outline) addContract(contract *sema.Contract) {
	declared, file := contract.Contract, contract.Unit.Source
	o.functions = append(o.functions, declare(file, declared, declared.Functions)...)
	o.variables = append(o.variables, declared.Variables...)
	var text []string
	for _, variable := range declared.Variables {
		text = append(text, file.Slice(variable.Span))
	}
	if text != nil {
		o.stateText = append(o.stateText, strings.Join(text, "\n"))
	}
}

// follow finds the reachable functions, and marks the state variables and the functions.
func (o *outline) follow() {
	o.marks = make(map[string]byte, len(o.variables))
	for _, variable := range o.variables {
		o.marks[variable.Name.Text] = markFixed
	}
	g := newGraph(o.functions, func(name string) bool { return o.marks[name] != 0 })
	raise := func(names []string, from, to byte) {
		for _, name := range names {
			if o.marks[name] == from {
				o.marks[name] = to
			}
		}
	}
	isEntry := (*declaration).isEntry
	if !slices.ContainsFunc(o.functions, isEntry) { // a library or a base, whose callers are elsewhere
		isEntry = func(*declaration) bool { return true }
	}
	g.reach(isEntry, 0, func(d *declaration) {
		d.reachable, d.behind = true, guards|locks
		raise(d.assigned, markFixed, markChanging)
	})
	for _, barrier := range []effect{guards, locks} {
		g.reach(isEntry, barrier, func(d *declaration) { d.behind &^= barrier })
	}
	g.reach((*declaration).isTransfer, 0, func(d *declaration) { raise(d.mentioned, markChanging, markTransfer) })
	o.effects, o.inLibrary = g.effects, g.inLibrary
}

func (d *declaration) isEntry() bool {
	callable := d.Kind == syntax.PlainFunction || d.Kind == syntax.Fallback || d.Kind == syntax.Receive
	return callable && d.contract != nil && d.Visibility < syntax.Internal
}

func (d *declaration) isTransfer() bool {
	return d.isEntry() && (d.Name.Text == "transfer" || d.Name.Text == "transferFrom")
}
