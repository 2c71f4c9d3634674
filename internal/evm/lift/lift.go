// Package lift turns runtime bytecode into the IR that source is lowered to, so that the same facts follow.
//
// For each entry point it builds a graph of blocks in which internal calls are expanded, and walks it twice.
// The first walk, the survey, learns what the compiler knew: how storage is packed, the types of arguments
// and results, and which calls revert on failure. The second writes the IR, merging paths where they meet.
package lift

import (
	"fmt"
	"slices"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/source"
)

// MaxSize is the most bytes of code that are lifted: ten times what Ethereum lets a contract have.
const MaxSize = 256 << 10

// function is an entry point, as both walks share it.
type function struct {
	kind     ir.EntryKind
	selector uint32
	start    int
	graph    *graph
	params   []*usage
}

// knowledge is what the survey learns.
type knowledge struct {
	storage    [ir.Transient + 1]record
	preimages  map[nearby]preimage
	callSites  map[int]*callSite
	immutables map[int]*usage
}

type lifter struct {
	*program
	*knowledge
	*ir.Flow
	*path
	out       *ir.Contract
	surveying bool
	function  *function

	node    *node // whose turn it is
	running *node // the same, but for the rounds of an unrolled loop
	pc      int
	pending []*node // at which paths wait
	exits   []exit
	frames  map[*calls]*ir.Frame

	checked                    bool // the running node ends by testing for an overflow
	unsettled                  []computed
	checkedAfter               *node // the last such node that came after its operation
	unrolled, merging, opCount int   // work done so far

	constants   []*ir.Value // by the program counter of their PUSH
	mixed       map[*ir.Value][]cell
	packed      map[*ir.Value][]part
	taken       []part
	packingWork int
	usages      map[*ir.Value]*usage
	slots       map[*ir.Variable]*slot

	spare, gathered []*path
	differing       []**ir.Value
}

// Contract lifts runtime code of at most MaxSize bytes. Whatever the bytes, it ends within a fixed
// amount of work, and lists what it could not follow in the contract's Gaps.
func Contract(name string, code []byte) *ir.Contract {
	p := newProgram(code)
	dispatcher := evm.FindDispatcher(code)
	functions := p.functions(dispatcher)
	known := &knowledge{
		storage: [...]record{{}, {}}, preimages: map[nearby]preimage{}, callSites: map[int]*callSite{}, immutables: map[int]*usage{},
	}
	survey := p.pass(name, functions, known, true)
	if survey.findPreimages() {
		survey = p.pass(name, functions, known, true)
	}
	for _, space := range known.storage {
		survey.settle(space)
	}
	survey.out.Release()
	l := p.pass(name, functions, known, false)
	if dispatcher.Incomplete {
		l.out.Gaps = append(l.out.Gaps, ir.Gap{Site: l.out.Site, Reason: "the dispatcher may lead to functions that were not found"})
	}
	return l.out
}

// functions builds the graph of each entry point. A fallback that only reverts is none.
func (p *program) functions(dispatcher evm.Dispatcher) (functions []*function) {
	grapher := newGrapher(p)
	add := func(kind ir.EntryKind, selector uint32, route evm.Route) {
		f := &function{kind: kind, selector: selector, graph: grapher.graph(route)}
		if len(route) > 0 {
			f.start = route[len(route)-1]
		}
		if kind == ir.Function || f.graph.root.viable {
			functions = append(functions, f)
		}
	}
	for _, f := range dispatcher.Functions {
		add(ir.Function, f.Selector, f.Route)
	}
	if add(ir.Fallback, 0, dispatcher.Fallback); dispatcher.HasReceive {
		add(ir.Receive, 0, dispatcher.Receive)
	}
	return functions
}

func (p *program) pass(name string, functions []*function, known *knowledge, surveying bool) *lifter {
	out := &ir.Contract{Builder: ir.NewBuilder(), Name: name, Compiler: p.compiler}
	out.Site = ir.Site{Frame: out.NewFrame(ir.Frame{Contract: name})}
	l := &lifter{
		program: p, knowledge: known, out: out, surveying: surveying, constants: make([]*ir.Value, len(p.code)),
		frames: map[*calls]*ir.Frame{}, mixed: map[*ir.Value][]cell{}, packed: map[*ir.Value][]part{},
		usages: map[*ir.Value]*usage{}, slots: map[*ir.Variable]*slot{},
	}
	for _, f := range functions {
		l.entry(f)
	}
	return l
}

func (l *lifter) entry(f *function) {
	entry := &ir.Entry{Kind: f.kind, Selector: f.selector, Payable: true, Name: "fallback"}
	frame := ir.Frame{Contract: l.out.Name, Function: entry.Name}
	switch f.kind {
	case ir.Function:
		entry.Name, entry.Signature = nameOf(f.selector), evm.Signature(f.selector)
		frame.Function, frame.Selector, frame.HasSelector = entry.Signature, f.selector, true
	case ir.Receive:
		entry.Name, frame.Function = "receive", "receive"
	}
	entry.Site = siteAt(l.out.NewFrame(frame), f.start)
	l.Flow, l.function = l.out.Begin(entry), f
	clear(l.frames)
	if l.surveying {
		l.Leave()
	} else {
		l.declareParams()
	}
	l.walk(f.graph)
	if !l.surveying {
		l.End()
		l.opCount += len(entry.Ops)
		describeEntry(entry)
		l.out.Entries = append(l.out.Entries, entry)
	}
}

// describeEntry works out what source declares: that a function changes nothing, or only shows a variable.
func describeEntry(entry *ir.Entry) {
	entry.ReadOnly = !entry.Payable && !entry.Incomplete && !slices.ContainsFunc(entry.Ops, func(op *ir.Op) bool {
		return op.Kind == ir.Write || op.Kind == ir.Emit || op.Kind == ir.Destruct || op.Kind == ir.Invoke && !op.Call.DeclaredReadOnly
	})
	if !entry.ReadOnly || len(entry.Results) != 1 || len(entry.Ops) != 1 || entry.Results[0].Op != ir.Load {
		return
	}
	root := entry.Results[0].Var.Root()
	if entry.Getter, root.Public = true, true; entry.Signature != "" && root.Space != ir.Immutable {
		root.Name = entry.Name
	}
}

func hexadecimal(selector uint32) string { return fmt.Sprintf("0x%08x", selector) }

func siteAt(frame *ir.Frame, pc int) ir.Site {
	return ir.Site{Frame: frame, Span: source.Span{Start: int32(pc), End: int32(pc) + 1}}
}

// at sets the site of the operations that follow.
func (l *lifter) at(pc int) {
	if l.surveying {
		l.Site.Start = int32(pc)
	} else {
		l.Site = siteAt(l.frameOf(l.node.calls), pc)
	}
}

// frameOf makes a frame of each address on the stack that is returned to. The lowest only leads back to the dispatcher.
func (l *lifter) frameOf(list *calls) *ir.Frame {
	for list != nil && !l.jumpedTo[list.label.pushedAt()] {
		list = list.outer
	}
	if list == nil || list.position <= 1 {
		return l.Entry.Site.Frame
	}
	frame := l.frames[list]
	if frame == nil {
		inner := *l.Entry.Site.Frame
		inner.Caller = siteAt(l.frameOf(list.outer), list.label.pushedAt())
		frame = l.NewFrame(inner)
		l.frames[list] = frame
	}
	return frame
}

// gap notes code that cannot be followed, so that the result does not look complete.
func (l *lifter) gap(reason string) {
	const most = 20
	l.Entry.Incomplete = true
	if len(l.out.Gaps) < most && !slices.ContainsFunc(l.out.Gaps, func(gap ir.Gap) bool { return gap.Reason == reason }) {
		l.out.Gaps = append(l.out.Gaps, ir.Gap{Site: l.Site, Reason: reason})
	}
}
