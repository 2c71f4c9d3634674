// Package lower turns a resolved contract into the IR, in the contract's own context: virtual calls,
// super and modifiers follow its linearisation, and internal calls are expanded where they stand.
package lower

import (
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/keccak"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

type lowerer struct {
	*ir.Flow
	out      *ir.Contract
	contract *sema.Contract // nil for a file's free functions
	version  syntax.Version
	// checked says that arithmetic reverts on overflow. Tools build with the newest compiler that the pragmas allow.
	checked     bool
	frame       *frame
	memory      ir.Memory
	returned    *ir.Value // by the last call in assembly
	freePointer *ir.Value // as the present assembly block found it
	work        int       // left for the present entry point

	places        map[*sema.Variable]*ir.Value
	constants     map[*sema.Variable]*ir.Value
	layouts       map[*sema.Type][]sema.Placed
	selectorNames map[uint32]string
	pointedTo     []*sema.Function // by the Aux of an ir.Func
	spareFrames   []*frame
	spent         int // work done for the whole contract
}

func newLowerer(unit *sema.Unit, contract *sema.Contract, name syntax.Name) *lowerer {
	out := &ir.Contract{Builder: ir.NewBuilder(), Name: name.Text, Compiler: int(unit.Version)}
	out.Site = ir.Site{Frame: out.NewFrame(ir.Frame{File: unit.Source, Contract: name.Text}), Span: name.Span}
	return &lowerer{
		out: out, contract: contract, version: unit.Version, checked: unit.Newest >= syntax.V(8, 0),
		places: map[*sema.Variable]*ir.Value{}, constants: map[*sema.Variable]*ir.Value{},
		layouts: map[*sema.Type][]sema.Placed{}, selectorNames: map[uint32]string{},
	}
}

// Contract lowers a contract with all that it inherits, or each function of a library by itself.
func Contract(contract *sema.Contract) *ir.Contract {
	l := newLowerer(contract.Unit, contract, contract.Name)
	if contract.Kind == syntax.Library {
		return l.looseFunctions(contract.Functions)
	}
	functions, getters := contract.Interface()
	l.out.Abstract = contract.Kind == syntax.AbstractContract ||
		slices.ContainsFunc(functions, func(f *sema.Function) bool { return f.Body == nil })
	l.declareState()
	l.constructor()
	for _, function := range functions {
		if function.Body != nil {
			l.entry(function, entryKinds[function.Kind])
		}
	}
	for _, variable := range getters {
		l.getter(variable)
	}
	return l.out
}

// FreeFunctions lowers each function that a file declares outside any contract.
func FreeFunctions(unit *sema.Unit) *ir.Contract {
	return newLowerer(unit, nil, syntax.Name{}).looseFunctions(unit.Functions)
}

func (l *lowerer) looseFunctions(functions []*sema.Function) *ir.Contract {
	l.out.Abstract = true
	for _, function := range functions {
		if function.Body != nil && function.Kind == syntax.PlainFunction && function.Visibility != syntax.Private {
			l.entry(function, ir.Internal)
		}
	}
	return l.out
}

var entryKinds = [...]ir.EntryKind{syntax.PlainFunction: ir.Function, syntax.Fallback: ir.Fallback, syntax.Receive: ir.Receive}

func (l *lowerer) declareState() {
	for _, placed := range l.contract.StorageLayout() {
		space := ir.Persistent
		if placed.Location == syntax.Transient {
			space = ir.Transient
		}
		l.declare(placed.Variable, l.out.Root(space, &placed.Slot, placed.Offset))
	}
	for _, contract := range l.contract.Linearization {
		for _, variable := range contract.Variables {
			if variable.Mutability == syntax.Immutable {
				l.declare(variable, l.out.Root(ir.Immutable, uint256.NewInt(uint64(len(l.places))), 0))
			}
		}
	}
}

func (l *lowerer) declare(variable *sema.Variable, root *ir.Variable) {
	root.Public, root.Site = variable.Visibility == syntax.Public, l.siteOf(variable.Unit, variable.Contract, "", variable.Span)
	l.places[variable] = described(l.out.Place(root), variable.Type, variable.Name.Text)
}

// siteOf returns a site that no call leads to.
func (l *lowerer) siteOf(unit *sema.Unit, contract *sema.Contract, function string, span source.Span) ir.Site {
	frame := l.out.NewFrame(ir.Frame{File: unit.Source, Function: function})
	if contract != nil {
		frame.Contract = contract.Name.Text
	}
	return ir.Site{Frame: frame, Span: span}
}

func (l *lowerer) begin(entry *ir.Entry) {
	l.Flow, l.frame, l.returned, l.work = l.out.Begin(entry), nil, nil, entryBudget
	if l.spent > contractBudget {
		l.work = leanBudget
	}
	l.Site = ir.Site{}
}

func (l *lowerer) entry(function *sema.Function, kind ir.EntryKind) {
	entry := &ir.Entry{
		Kind: kind, Name: function.Name.Text, Payable: function.Mutability == syntax.Payable,
		ReadOnly: function.Mutability == syntax.View || function.Mutability == syntax.Pure,
		Site:     l.siteOf(function.Unit, function.Contract, function.Name.Text, function.Name.Span),
	}
	if kind == ir.Function {
		entry.Signature, entry.Selector = function.Signature(), function.Selector()
	}
	l.begin(entry)
	entry.Results = l.expand(function, l.parameters(function), nil)
	l.End()
	l.out.Entries = append(l.out.Entries, entry)
}

func (l *lowerer) parameters(function *sema.Function) []*ir.Value {
	args := make([]*ir.Value, len(function.Params))
	for i, param := range function.Params {
		if args[i] = l.parameter(param.Name.Text, param.Type); param.Pointer {
			args[i] = l.foreign(param.Type, param.Name.Text)
		}
	}
	return args
}

func (l *lowerer) parameter(name string, t *sema.Type) *ir.Value {
	value := l.Param(len(l.Entry.Params), bitsOf(t))
	l.Entry.Params = append(l.Entry.Params, ir.Parameter{Value: value, Name: name, Shape: shapeOf(t)})
	return value
}

func (l *lowerer) getter(variable *sema.Variable) {
	place := l.places[variable]
	if place == nil { // a constant reads no state
		return
	}
	name, signature := variable.Name.Text, variable.Signature()
	entry := &ir.Entry{
		Name: name, Signature: signature, Selector: keccak.Selector(signature), ReadOnly: true, Getter: true,
		Site: l.siteOf(variable.Unit, variable.Contract, name, variable.Span),
	}
	l.begin(entry)
	l.Site = entry.Site
	t := variable.Type
	for _, key := range variable.Getter().Parts {
		place, t = l.element(place, l.parameter("", key), t.Elem), t.Elem
	}
	entry.Results = []*ir.Value{l.copyOut(place, t)}
	l.End()
	l.out.Entries = append(l.out.Entries, entry)
}

// gap notes code that cannot be followed, so that the result does not look complete.
func (l *lowerer) gap(reason string) {
	l.Entry.Incomplete = true
	const most = 20
	known := func(gap ir.Gap) bool { return gap.Reason == reason }
	if l.Site.Frame != nil && len(l.out.Gaps) < most && !slices.ContainsFunc(l.out.Gaps, known) {
		l.out.Gaps = append(l.out.Gaps, ir.Gap{Site: l.Site, Reason: reason})
	}
}
