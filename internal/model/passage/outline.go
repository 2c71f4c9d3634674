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
	marks     map[string]byte // by the name of a state variable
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

// usage is the names that a function mentions, and those of them that it assigns.
type usage struct{ mentioned, assigned []string }

func usageOf(d *declaration) (u usage) {
	visit := func(e *syntax.Expr) {
		switch e.Kind {
		case syntax.IdentExpr, syntax.MemberExpr, syntax.YulCall:
			u.mentioned = append(u.mentioned, e.Text)
		case syntax.AssignExpr:
			u.assign(e.X)
		case syntax.UnaryExpr, syntax.PostfixExpr:
			if e.Op == syntax.Inc || e.Op == syntax.Dec || e.Op == syntax.Delete {
				u.assign(e.X)
			}
		case syntax.CallExpr:
			if e.X.Kind == syntax.MemberExpr && (e.X.Text == "push" || e.X.Text == "pop") {
				u.assign(e.X.X)
			}
		}
	}
	for _, modifier := range d.Modifiers {
		modifier.Target.Walk(visit)
		for _, argument := range modifier.Args {
			argument.Walk(visit)
		}
	}
	if d.Body != nil {
		d.Body.Walk(func(s *syntax.Stmt) {
			if s.X != nil {
				s.X.Walk(visit)
			}
			if len(s.Vars) == 1 && s.Vars[0] != nil && s.Vars[0].Location == syntax.Storage {
				u.assign(s.X) // a pointer is mostly taken to write through it
			}
		})
	}
	return u
}

func (u *usage) assign(target *syntax.Expr) {
	for target != nil && (target.Kind == syntax.IndexExpr || target.Kind == syntax.MemberExpr) {
		target = target.X
	}
	switch {
	case target == nil:
	case target.Kind == syntax.IdentExpr:
		u.assigned = append(u.assigned, target.Text)
	case target.Kind == syntax.TupleExpr:
		for _, part := range target.Args {
			u.assign(part)
		}
	}
}

// follow finds the reachable functions, and marks the state variables.
func (o *outline) follow() {
	usages, byName := map[*declaration]usage{}, map[string][]*declaration{}
	for _, d := range o.functions {
		if d.Kind != syntax.Constructor {
			usages[d], byName[d.Name.Text] = usageOf(d), append(byName[d.Name.Text], d)
		}
	}
	reach := func(isStart func(*declaration) bool, visit func(*declaration)) {
		queued := map[string]bool{}
		var queue []*declaration
		for _, d := range o.functions {
			if d.Kind != syntax.Constructor && isStart(d) {
				queue = append(queue, d)
			}
		}
		for i := 0; i < len(queue); i++ {
			visit(queue[i])
			for _, name := range usages[queue[i]].mentioned {
				if callees := byName[name]; callees != nil && !queued[name] {
					queued[name], queue = true, append(queue, callees...)
				}
			}
		}
	}
	o.marks = make(map[string]byte, len(o.variables))
	for _, variable := range o.variables {
		o.marks[variable.Name.Text] = markFixed
	}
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
	reach(isEntry, func(d *declaration) {
		d.reachable = true
		raise(usages[d].assigned, markFixed, markChanging)
	})
	reach((*declaration).isTransfer, func(d *declaration) { raise(usages[d].mentioned, markChanging, markTransfer) })
}

func (d *declaration) isEntry() bool {
	callable := d.Kind == syntax.PlainFunction || d.Kind == syntax.Fallback || d.Kind == syntax.Receive
	return callable && d.contract != nil && d.Visibility < syntax.Internal
}

func (d *declaration) isTransfer() bool {
	return d.isEntry() && (d.Name.Text == "transfer" || d.Name.Text == "transferFrom")
}
