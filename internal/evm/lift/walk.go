package lift

import (
	"slices"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
)

// path is the machine as some of the ways through the code leave it.
type path struct {
	state *ir.State // while it waits; nil in the survey
	stack []*ir.Value
	memory
	lastCall *ir.Op
	sibling  *path // waits at the same node
}

func (l *lifter) fork(p *path) *path {
	var twin *path
	if last := len(l.spare) - 1; last >= 0 {
		twin, l.spare = l.spare[last], l.spare[:last]
	} else {
		twin = new(path)
	}
	p.shared = true
	*twin = path{stack: append(twin.stack[:0], p.stack...), memory: p.memory, lastCall: p.lastCall}
	return twin
}

func (l *lifter) discard(p *path) { l.spare = append(l.spare, p) }

// walk runs each node once, on the merger of the paths that reach it.
func (l *lifter) walk(g *graph) {
	l.path, l.pending, l.exits = &path{}, l.pending[:0], nil
	if !g.root.viable {
		l.Revert()
		return
	}
	l.park(g.root)
	for _, n := range g.order {
		if n.waiting == nil {
			continue
		}
		l.node = n
		if l.gather(n); l.exhausted() {
			l.giveUp(n, tooManyPaths)
			continue
		}
		if loop := n.loop; loop != nil && loop.header == n {
			if l.unroll(loop) {
				continue
			}
			l.enterLoop(loop)
		}
		l.moveInto(n.loop)
		l.visit(n)
	}
	l.moveInto(nil)
	l.joinExits()
}

const tooManyPaths = "has too many paths to follow them all"

// The budgets of a pass. Parting and merging paths costs more, the more operations have gone before.
const (
	mostValues  = 300_000
	mostOps     = 200_000
	mergeBudget = 400_000_000
)

func (l *lifter) exhausted() bool {
	return l.Size() > mostValues || l.opCount+l.OpCount() > mostOps || l.merging > mergeBudget
}

func (l *lifter) moveInto(loop *loop) {
	if l.Loop = nil; loop != nil {
		l.Loop = loop.shown
	}
	if l.State != nil && l.Block.Loop != l.Loop {
		l.Advance()
	}
}

func (l *lifter) visit(n *node) {
	if n.ending == overBudget {
		l.giveUp(n, tooManyPaths)
		return
	}
	cond := l.run(n)
	for loop := n.loop; loop != nil; loop = loop.parent {
		if loop.test == n {
			loop.left = append([]*ir.Value{}, l.stack...)
		}
	}
	switch {
	case n.ending == unresolved:
		l.giveUp(n, "jumps to a computed address, which was not followed")
	case n.ending == recurses:
		l.exits = append(l.exits, l.abandon())
	case n.final.Halts():
	case cond != nil:
		l.branch(n, cond)
	case n.next[0] != nil:
		l.send(n, n.next[0])
	default:
		l.send(n, n.next[1])
	}
}

// exit is a path that has ended well. One that is abandoned has no results.
type exit struct {
	state   *ir.State
	results []*ir.Value
}

func (l *lifter) abandon() exit { return exit{state: l.Leave()} }

func (l *lifter) giveUp(n *node, reason string) {
	l.at(n.last)
	l.gap(l.Entry.Name + " " + reason)
	l.Record(ir.Opaque, nil)
	l.exits = append(l.exits, l.abandon())
}

func (l *lifter) joinExits() {
	var states []*ir.State
	count := 0
	for _, exit := range l.exits {
		count = max(count, len(exit.results))
	}
	for _, exit := range l.exits {
		if exit.state != nil && len(states) > 0 && len(states)*l.OpCount() > mergeBudget/400 {
			l.gap(l.Entry.Name + " " + tooManyPaths)
		} else if exit.state != nil {
			exit.state.Locals = append(append(exit.state.Locals[:0], exit.results...), make([]*ir.Value, count-len(exit.results))...)
			states = append(states, exit.state)
		}
	}
	if l.State = l.Join(states, true); l.State != nil && count > 0 {
		l.Entry.Results = slices.Clone(l.Locals)
	}
}

// branch ends a node with a JUMPI.
func (l *lifter) branch(n *node, cond *ir.Value) {
	l.at(n.last)
	jump, onward := n.next[0], n.next[1]
	if !jump.isViable() || !onward.isViable() {
		if !jump.isViable() {
			cond, jump, onward = l.Not(cond), onward, jump
		}
		if l.check(n, cond, onward); l.State != nil || l.surveying {
			l.send(n, jump)
		}
		return
	}
	if next := l.takesReturnedData(n, cond); next != nil {
		l.send(n, next)
		return
	}
	if loop := n.loop; loop != nil && loop.test == n {
		stays := cond
		if loop.exit == jump {
			stays = l.Not(cond)
		}
		if loop.touchesWorld {
			loop.shown.Cond = stays
		}
		if loop.testsLast {
			l.Record(ir.Branch, stays)
			l.send(n, loop.exit)
			return
		}
	}
	if l.surveying {
		l.noteOutcome(n, cond, false)
		twin := l.fork(l.path)
		l.send(n, onward)
		l.path = twin
		l.send(n, jump)
		return
	}
	l.merging += l.OpCount()
	yes, no := l.Split(cond)
	jumping := l.path
	if yes != nil && no != nil {
		l.path = l.fork(jumping)
		l.assume(l.path, l.Not(cond))
		l.assume(jumping, cond)
	}
	if l.State = no; no != nil {
		l.send(n, onward)
	}
	if l.State, l.path = yes, jumping; yes != nil {
		l.send(n, jump)
	}
}

// assume settles the copy of a condition that && and || keep on top of the stack, so that their paths merge into And and Or.
func (l *lifter) assume(p *path, cond *ir.Value) {
	if top := len(p.stack) - 1; top >= 0 && p.stack[top].Bits == 1 {
		switch p.stack[top] {
		case cond:
			p.stack[top] = l.True
		case l.Not(cond):
			p.stack[top] = l.False
		}
	}
}

// send makes the present path wait where an edge leads.
func (l *lifter) send(from, to *node) {
	for to != nil && repeats(from, to) {
		if !to.loop.endRound(l.path) {
			to = nil
			break
		}
		to = to.loop.exit
	}
	if to == nil || to.number <= l.node.number || len(l.stack) != int(to.height) {
		l.exits = append(l.exits, l.abandon())
		return
	}
	l.park(to)
}

func (l *lifter) park(at *node) {
	p := l.path
	if p.state, l.path = l.Leave(), nil; l.surveying && at.waiting != nil {
		l.discard(p) // how things are used shows on any one path
		return
	}
	if at.waiting == nil {
		l.pending = append(l.pending, at)
	}
	p.sibling, at.waiting = at.waiting, p
}

// gather makes the paths that wait at a node the present one. The two that parted last merge first,
// so that values nest as the branches did.
func (l *lifter) gather(n *node) {
	at := len(l.pending) - 1
	for l.pending[at] != n {
		at--
	}
	l.pending = slices.Delete(l.pending, at, at+1)
	if l.path, n.waiting = n.waiting, nil; l.sibling != nil {
		paths := l.gathered[:0]
		for p := l.path; p != nil; p = p.sibling {
			paths = append(paths, p)
		}
		slices.Reverse(paths)
		l.Loop = nil
		for loop := n.loop; loop != nil && l.Loop == nil; loop = loop.parent {
			if loop.header != n {
				l.Loop = loop.shown
			}
		}
		for len(paths) > 1 && !l.exhausted() {
			l.merging += l.OpCount()
			first, second, fork := closestPair(paths)
			a, b := paths[first], paths[second]
			paths = slices.Delete(paths, first, first+1)
			l.merge(a, b, !l.othersPass(fork, paths, b))
		}
		l.path, l.gathered = paths[0], paths
	}
	l.State = l.state
}

// closestPair returns, in order, two paths that parted last, and where they did.
func closestPair(paths []*path) (first, second int, fork *ir.Block) {
	const most = 8 // to compare, of a crowd that only hostile code makes
	for j := len(paths) - 1; j > max(len(paths)-most, 0); j-- {
		for i := j - 1; i >= max(len(paths)-most, 0); i-- {
			a, b := paths[i].state.Block, paths[j].state.Block
			for a != b {
				if a.Index < b.Index {
					a, b = b, a
				}
				a = a.Parent
			}
			if fork == nil || a.Index > fork.Index {
				first, second, fork = i, j, a
			}
		}
	}
	return first, second, fork
}

// othersPass reports whether any path that has not failed, other than the two being merged, came through fork.
func (l *lifter) othersPass(fork *ir.Block, gathered []*path, merging *path) bool {
	const most = 64
	if len(l.pending)+len(l.exits)+len(gathered) > most {
		return true
	}
	passes := func(state *ir.State) bool { return state != nil && fork.Dominates(state.Block) }
	for _, n := range l.pending {
		for p := n.waiting; p != nil; p = p.sibling {
			if passes(p.state) {
				return true
			}
		}
	}
	return slices.ContainsFunc(l.exits, func(e exit) bool { return passes(e.state) }) ||
		slices.ContainsFunc(gathered, func(p *path) bool { return p != merging && passes(p.state) })
}

// merge joins a into b. Only the words that differ go through ir.Flow, as its locals.
func (l *lifter) merge(a, b *path, complete bool) {
	targets := l.differing[:0]
	a.state.Locals, b.state.Locals = a.state.Locals[:0], b.state.Locals[:0]
	differ := func(from *ir.Value, into **ir.Value) {
		a.state.Locals, b.state.Locals, targets = append(a.state.Locals, from), append(b.state.Locals, *into), append(targets, into)
	}
	for i, value := range a.stack {
		if value != b.stack[i] {
			differ(value, &b.stack[i])
		}
	}
	l.mergeMemory(&a.memory, &b.memory, differ)
	b.state = l.Join([]*ir.State{a.state, b.state}, complete)
	for i, target := range targets {
		*target = b.state.Locals[i]
	}
	if b.lastCall == nil || a.lastCall != nil && a.lastCall.Index > b.lastCall.Index {
		b.lastCall = a.lastCall
	}
	b.state.Locals, l.differing = b.state.Locals[:0], targets
	l.discard(a)
}

// run carries out a node's instructions, and returns the condition of its JUMPI, if it has one.
func (l *lifter) run(n *node) (cond *ir.Value) {
	l.running, l.checked = n, n.checksOverflow()
	for pc := n.start; pc <= n.last; pc++ {
		op, top := evm.STOP, len(l.stack)-1
		if pc < len(l.code) {
			op = evm.Op(l.code[pc])
		}
		switch l.pc = pc; {
		case op.IsPush():
			l.stack = append(l.stack, l.pushedValue(pc))
			pc += int(op - evm.PUSH0)
		case op.IsDup():
			l.stack = append(l.stack, l.stack[top-int(op-evm.DUP1)])
		case op.IsSwap():
			deep := top - 1 - int(op-evm.SWAP1)
			l.stack[top], l.stack[deep] = l.stack[deep], l.stack[top]
		case op == evm.JUMPDEST:
		case op == evm.POP, op == evm.JUMP:
			l.stack = l.stack[:top]
		case op == evm.JUMPI:
			cond, l.stack = l.Not(l.isZero(l.stack[top-1])), l.stack[:top-1]
		default:
			l.instruction(op)
		}
	}
	l.recordChecked()
	return cond
}
