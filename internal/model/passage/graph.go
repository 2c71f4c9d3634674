package passage

import (
	"slices"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// effect is a set of things that a function does, itself or through others.
type effect uint8

const (
	guards   effect = 1 << iota // it admits only some callers
	locks                       // it is, or has, a modifier that writes after the body has run
	callsOut                    // it calls another contract
	writes                      // it changes a state variable
)

// marks stand before the name of a function where another uses it. Solidity has no use for these characters.
func (e effect) marks() string {
	switch {
	case e&guards != 0:
		return "`"
	case e&locks != 0:
		return "``"
	}
	return [...]string{"", `\`, "'", `\'`}[e/callsOut]
}

// graph links functions by their names alone, so overloads and overrides count as one.
type graph struct {
	functions []*declaration
	byName    map[string][]*declaration
	users     map[string][]*declaration
	effects   map[string]effect
	inLibrary map[string]bool
	isCaller  map[string]bool // the functions that only return msg.sender
}

func newGraph(functions []*declaration, isState func(name string) bool) *graph {
	g := &graph{
		byName: map[string][]*declaration{}, users: map[string][]*declaration{},
		effects: map[string]effect{}, inLibrary: map[string]bool{"push": true, "pop": true}, isCaller: map[string]bool{},
	}
	for _, d := range functions {
		if name := d.Name.Text; d.Kind != syntax.Constructor && d.Body != nil {
			d.survey()
			g.functions, g.byName[name] = append(g.functions, d), append(g.byName[name], d)
			g.inLibrary[name] = g.inLibrary[name] || d.contract != nil && d.contract.Kind == syntax.Library && d.Visibility >= syntax.Internal
			g.isCaller[name] = len(d.Params) == 0 && len(d.Results) == 1 && !d.onlyChecks() && len(d.mentioned) <= 3 && slices.Contains(d.mentioned, "sender")
		}
	}
	for _, d := range g.functions {
		slices.Sort(d.mentioned)
		d.mentioned = slices.Compact(d.mentioned)
		for _, name := range d.mentioned {
			if g.byName[name] != nil {
				g.users[name] = append(g.users[name], d)
			}
		}
	}
	for _, d := range g.functions {
		g.spread(d, g.ownEffect(d, isState))
	}
	return g
}

func (g *graph) ownEffect(d *declaration, isState func(name string) bool) (own effect) {
	if slices.ContainsFunc(d.conditions, g.admitsFew) {
		own |= guards
	}
	if list := d.Body.List; d.Kind == syntax.Modifier && len(list) > 2 && list[len(list)-1].Kind == syntax.ExprStmt {
		own |= locks
	}
	if slices.ContainsFunc(d.ordered, func(name string) bool { return !g.inLibrary[name] }) {
		own |= callsOut
	}
	if slices.ContainsFunc(d.assigned, isState) {
		own |= writes
	}
	return own
}

// spread gives an effect to a function and to its users. A guard or a lock passes only from what does nothing else.
func (g *graph) spread(start *declaration, added effect) {
	type step struct {
		to    *declaration
		added effect
	}
	for queue := []step{{start, added}}; len(queue) > 0; queue = queue[1:] {
		d, name, added := queue[0].to, queue[0].to.Name.Text, queue[0].added
		if d.effect |= added; !d.onlyChecks() {
			added &^= guards | locks
		}
		if added &^= g.effects[name]; added != 0 {
			g.effects[name] |= added
			for _, user := range g.users[name] {
				if slices.Contains(user.checks, name) {
					queue = append(queue, step{user, added})
				} else {
					queue = append(queue, step{user, added &^ (guards | locks)})
				}
			}
		}
	}
}

// admitsFew reports whether a condition comes out as wanted only for a caller who is named or listed.
func (g *graph) admitsFew(c condition) bool {
	switch c.Kind {
	case syntax.IndexExpr:
		return c.wanted && g.caller(c.Y)
	case syntax.CallExpr:
		return c.wanted && slices.ContainsFunc(c.Args, g.caller) && !slices.Contains(outward, c.X.Text)
	}
	compares := c.Kind == syntax.BinaryExpr && (c.Op == syntax.Eq || c.Op == syntax.NotEq)
	return compares && c.wanted == (c.Op == syntax.Eq) && g.caller(c.X) != g.caller(c.Y)
}

func (g *graph) caller(e *syntax.Expr) bool {
	return e != nil && (e.Kind == syntax.MemberExpr && e.X.Kind == syntax.IdentExpr && (e.X.Text == "msg" && e.Text == "sender" || e.X.Text == "tx" && e.Text == "origin") ||
		e.Kind == syntax.CallExpr && len(e.Args) == 0 && g.isCaller[e.X.Text])
}

// reach visits the functions that can run after a start without passing one that has the barrier.
func (g *graph) reach(isStart func(*declaration) bool, barrier effect, visit func(*declaration)) {
	queue, queued := slices.DeleteFunc(slices.Clone(g.functions), func(d *declaration) bool { return !isStart(d) }), map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if queue[0].effect&barrier != 0 {
			continue
		}
		visit(queue[0])
		for _, name := range queue[0].mentioned {
			if callees := g.byName[name]; callees != nil && !queued[name] {
				queued[name], queue = true, append(queue, callees...)
			}
		}
	}
}
