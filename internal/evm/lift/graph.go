package lift

import (
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/slab"
)

// calls is the addresses that are on the stack, innermost first; nil is none. Equal lists are one pointer.
type calls struct {
	outer    *calls
	id       int32
	position int32 // on the stack, from the bottom, or inMemory
	label    token
}

const inMemory = -1

// node is a block as reached through some calls. Nodes form a graph in which every internal function is
// expanded where it is called, and paths meet again wherever they do in the code.
type node struct {
	*block
	calls  *calls
	height int32
	// next is where control goes: [0] by a jump, [1] by running on. After a JUMPI, nil is a failure.
	next [2]*node
	// routed says that the dispatcher has settled which way it goes.
	routed bool
	ending ending
	// viable says that some way on from here does not fail.
	viable bool

	number  int32 // in graph.order
	mark    int32
	preds   []*node
	loop    *loop // innermost
	waiting *path
}

// ending says why a node that does not halt has no successor.
type ending uint8

const (
	goesOn     ending = iota
	recurses          // a recursive call does nothing that the outer one does not show
	unresolved        // it jumps to a computed address
	overBudget
)

// graph is all the code that one entry point can run.
type graph struct {
	root *node
	// order has the viable nodes, each after all that lead to it.
	order []*node
}

// The budgets, in instructions.
const (
	entryBudget    = 1_200_000
	contractBudget = 4_000_000
	leanBudget     = 2_000 // for each entry point that is left once the contract's budget is spent
	nodeCost       = 16    // besides its own
	stackLimit     = 1024
)

// grapher builds the graphs of one program.
type grapher struct {
	*program
	spent, budget int

	nodes     slab.Of[node]
	links     slab.Of[*node]
	lists     slab.Of[calls]
	knownList map[uint64]*calls
	knownNode map[uint64]*node
	all       []*node
	stamp     int32
}

func newGrapher(p *program) *grapher {
	return &grapher{program: p, knownList: map[uint64]*calls{}, knownNode: map[uint64]*node{}}
}

func (g *grapher) graph(route evm.Route) *graph {
	if g.budget = min(entryBudget, contractBudget-g.spent); g.budget < leanBudget {
		g.budget = leanBudget
	}
	granted := g.budget
	clear(g.knownNode)
	g.all = g.all[:0]
	root := g.newNode(0, nil, 0)
	for done := 0; done < len(g.all); { // breadth first, so that a budget cuts off only what is far away
		route = g.expand(g.all[done], route)
		done++
	}
	g.markViable()
	result := &graph{root: root}
	if root.viable {
		g.findLoops(g.sorted(root, func(_, to *node) *node { return to }))
		result.order = g.sorted(root, onward)
	}
	g.spent += granted - g.budget
	return result
}

func (g *grapher) newNode(block int32, list *calls, height int32) *node {
	n := g.nodes.New()
	n.block, n.calls, n.height = &g.blocks[block], list, height
	g.all = append(g.all, n)
	return n
}

func (c *calls) number() uint64 {
	if c == nil {
		return 0
	}
	return uint64(c.id)
}

func (g *grapher) nodeAt(block int32, list *calls, height int32) *node {
	key := list.number()<<32 | uint64(block)<<11 | uint64(height)
	n := g.knownNode[key]
	if n == nil {
		n = g.newNode(block, list, height)
		g.knownNode[key] = n
	}
	return n
}

func (g *grapher) with(outer *calls, position int32, label token) *calls {
	key := outer.number()<<32 | uint64(label.pushedAt())<<11 | uint64(position-inMemory)
	list := g.knownList[key]
	if list == nil {
		list = g.lists.New()
		*list = calls{outer, int32(len(g.knownList) + 1), position, label}
		g.knownList[key] = list
	}
	return list
}

// resolve returns the label that a token of n's block stands for, or other.
func (n *node) resolve(t token) token {
	if t < 0 {
		return t
	}
	position := n.height - 1 - int32(t)
	for list := n.calls; list != nil && list.position >= position; list = list.outer {
		if list.position == position {
			return list.label
		}
	}
	return other
}

func (c *calls) has(label token) bool {
	for ; c != nil; c = c.outer {
		if c.label == label {
			return true
		}
	}
	return false
}

// expand finds a node's successors, and returns what is left of the route.
func (g *grapher) expand(n *node, route evm.Route) evm.Route {
	base := n.height - int32(n.pops)
	height := base + int32(len(n.outs))
	if n.final.Halts() || int(n.height) < n.needs || height > stackLimit {
		return nil
	}
	if g.budget -= nodeCost + n.size; g.budget < 0 {
		n.ending = overBudget
		return nil
	}
	list := n.calls
	for list != nil && list.position >= base {
		list = list.outer
	}
	target := n.resolve(n.target)
	if saved := n.resolve(0); n.savesTop && !g.solidity && saved.isLabel() {
		list = g.with(list, inMemory, saved)
	}
	if target == loaded && list != nil && list.position == inMemory {
		target, list = list.label, list.outer
	}
	for i, out := range n.outs {
		if out.isLabel() && n.final == evm.JUMP && n.target.isLabel() && list.has(out) && n.calls.has(out) {
			n.ending = recurses
			return nil
		}
		if label := n.resolve(out); label.isLabel() {
			list = g.with(list, base+int32(i), label)
		}
	}
	jumps := n.final == evm.JUMP || n.final == evm.JUMPI
	switch {
	case len(route) > 0 && !jumps:
		n.next[1] = g.newNode(g.blockAt[n.end], list, height)
	case len(route) > 0:
		side := 0
		if n.routed = true; n.final == evm.JUMPI && route[0] == n.end {
			side = 1
		}
		n.next[side] = g.newNode(g.blockAt[route[0]], list, height)
		return route[1:]
	case jumps && target.isLabel():
		g.jumpedTo[target.pushedAt()] = true
		n.next[0] = g.nodeAt(g.destination(target), list, height)
		fallthrough
	case !jumps || g.jumpsNowhere(n.block):
		if n.final != evm.JUMP {
			n.next[1] = g.nodeAt(g.blockAt[n.end], list, height)
		}
	default:
		n.ending = unresolved
	}
	return route
}

// jumpsNowhere reports whether a block jumps to a constant that is no destination, which is how solc once threw.
func (p *program) jumpsNowhere(b *block) bool {
	var before evm.Instruction
	for pc := b.start; pc < b.last; pc = before.Next() {
		before = evm.At(p.code, pc)
	}
	value := before.Value()
	return (before.Op.IsPush() || before.Op == evm.PC) && !p.valid.Has(&value)
}

// markViable works back from the nodes that end well, or that could not be followed.
func (g *grapher) markViable() {
	for _, n := range g.all {
		for _, next := range n.next {
			if next != nil {
				next.number++
			}
		}
	}
	var work []*node
	for _, n := range g.all {
		n.preds = g.links.Make(int(n.number))[:0]
		if n.viable = n.ending != goesOn || n.final.Halts() && !n.final.Fails() && int(n.height) >= n.needs; n.viable {
			work = append(work, n)
		}
	}
	for _, n := range g.all {
		for _, next := range n.next {
			if next != nil {
				next.preds = append(next.preds, n)
			}
		}
	}
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		for _, pred := range n.preds {
			if !pred.viable {
				pred.viable, work = true, append(work, pred)
			}
		}
	}
}

func (n *node) isViable() bool { return n != nil && n.viable }

// sorted numbers the viable nodes in reverse postorder, with what a branch runs on into before what it jumps to.
// lead says where an edge counts as going.
func (g *grapher) sorted(root *node, lead func(from, to *node) *node) []*node {
	type visit struct {
		*node
		side int
	}
	g.stamp++
	order, left := make([]*node, len(g.all)), len(g.all)
	root.mark = g.stamp
	for trail := []visit{{node: root}}; len(trail) > 0; {
		at := &trail[len(trail)-1]
		if at.side == len(at.next) {
			left--
			order[left], trail = at.node, trail[:len(trail)-1]
			continue
		}
		next := at.next[at.side]
		if at.side++; next.isViable() {
			if next = lead(at.node, next); next != nil && next.mark != g.stamp {
				next.mark, trail = g.stamp, append(trail, visit{node: next})
			}
		}
	}
	for i, n := range order[left:] {
		n.number = int32(i)
	}
	return order[left:]
}
