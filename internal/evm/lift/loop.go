package lift

import (
	"cmp"
	"slices"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
)

// loop is a cycle in the graph. Its body is run once, as some round, and then goes on to exit.
type loop struct {
	parent *loop
	header *node
	// test is the node that decides whether it goes on, and exit is where it leads otherwise. Both may be nil.
	test, exit *node
	// testsLast says that the test ends each round.
	testsLast bool
	// changed has the positions on the stack that a round can change.
	changed      []int32
	touchesWorld bool

	// These belong to the run that is under way.
	shown   *ir.Loop
	varying []*ir.Value // at the changed positions
	left    []*ir.Value // the stack as the test leaves it
}

func (l *loop) contains(n *node) bool {
	for inner := n.loop; inner != nil; inner = inner.parent {
		if inner == l {
			return true
		}
	}
	return false
}

// repeats reports whether an edge starts another round of a loop.
func repeats(from, to *node) bool {
	return to.loop != nil && to.loop.header == to && to.loop.contains(from)
}

// onward returns where an edge leads when no round is repeated.
func onward(from, to *node) *node {
	for to != nil && repeats(from, to) {
		to = to.loop.exit
	}
	return to
}

// findLoops takes nodes in reverse postorder, where an edge that leads back closes a loop. Inner loops come first.
func (g *grapher) findLoops(order []*node) {
	for _, header := range slices.Backward(order) {
		if !slices.ContainsFunc(header.preds, func(pred *node) bool { return pred.number >= header.number }) || g.budget < -entryBudget {
			continue
		}
		l, body := &loop{header: header}, g.bodyOf(header)
		for _, n := range body {
			l.touchesWorld = l.touchesWorld || n.touchesWorld
			outermost := n.loop
			for outermost != nil && outermost.parent != nil {
				outermost = outermost.parent
			}
			if outermost == nil {
				n.loop = l
			} else if outermost != l {
				outermost.parent = l
			}
		}
		for _, n := range body {
			for side, next := range n.next {
				if last := n.next[1-side] == header; next.isViable() && next.mark != g.stamp && (l.test == nil || last) {
					l.test, l.exit, l.testsLast = n, next, last
				}
			}
		}
		l.changed = g.changedIn(body)
	}
}

// bodyOf marks and returns, in order, the nodes that lead back to a header.
func (g *grapher) bodyOf(header *node) []*node {
	g.stamp++
	header.mark = g.stamp
	body := []*node{header}
	for i := 0; i < len(body); i++ {
		for _, pred := range body[i].preds {
			if pred.mark != g.stamp && pred.number > header.number {
				pred.mark, body = g.stamp, append(body, pred)
			}
		}
		g.budget -= 1 + int(body[i].height)/8
	}
	slices.SortFunc(body, func(a, b *node) int { return cmp.Compare(a.number, b.number) })
	return body
}

// changedIn follows each word of the header's stack through a round, to find those that do not come back to their place.
func (g *grapher) changedIn(body []*node) (changed []int32) {
	header := body[0]
	start := make([]token, header.height)
	for position := range start {
		start[position] = token(position)
	}
	stacks := map[*node][]token{header: slices.Clone(start)}
	var outs []token
	for _, n := range body {
		stack := stacks[n]
		if delete(stacks, n); len(stack) != int(n.height) {
			continue
		}
		if n != header && n.loop.header == n {
			for _, position := range n.loop.changed {
				stack[position] = other
			}
		}
		outs = outs[:0]
		for _, out := range n.outs {
			if out >= 0 {
				out = stack[len(stack)-1-int(out)]
			}
			outs = append(outs, out)
		}
		stack = append(stack[:len(stack)-n.pops], outs...)
		for _, next := range n.next {
			switch {
			case next == header:
				forgetDifferent(start, stack)
			case next == nil || next.mark != g.stamp:
			case stacks[next] != nil:
				forgetDifferent(stacks[next], stack)
			case n.final == evm.JUMPI:
				stacks[next] = slices.Clone(stack)
			default:
				stacks[next] = stack
			}
		}
	}
	for position, t := range start {
		if t == other {
			changed = append(changed, int32(position))
		}
	}
	return changed
}

func forgetDifferent(kept, arriving []token) {
	for i := range min(len(kept), len(arriving)) {
		if kept[i] != arriving[i] {
			kept[i] = other
		}
	}
}

// enterLoop starts the one round that stands for all: each word that the loop changes becomes an ir.Varying.
func (l *lifter) enterLoop(loop *loop) {
	loop.varying, loop.left, loop.shown = loop.varying[:0], nil, nil
	for _, position := range loop.changed {
		l.stack[position] = l.Varying(256, l.stack[position])
		loop.varying = append(loop.varying, l.stack[position])
	}
	if loop.parent != nil {
		loop.shown = loop.parent.shown
	}
	if loop.touchesWorld { // the others are mostly the compiler's, which copy memory
		l.at(loop.header.start)
		loop.shown = &ir.Loop{Parent: loop.shown, Site: l.Site, Cond: l.True}
	}
}

// endRound gives a path that would start another round the stack with which the loop is left.
func (l *loop) endRound(p *path) bool {
	if l.left == nil {
		return false
	}
	stack := slices.Clone(l.left)
	for position, value := range stack {
		if i := slices.Index(l.varying, value); i >= 0 && int(l.changed[i]) < len(p.stack) {
			stack[position] = p.stack[l.changed[i]]
		}
	}
	p.stack = stack
	return true
}

// unroll runs every round of a loop that only moves memory, if constants decide them. That keeps what is copied,
// such as the selector and the arguments of a low-level call. It reports whether it sent the path on.
func (l *lifter) unroll(loop *loop) bool {
	const mostNodes = 400
	if loop.touchesWorld || l.unrolled > unrollBudget {
		return false
	}
	original, state := l.path, l.State
	l.path, l.State = l.fork(original), nil
	for n, steps := loop.header, 0; n.isViable() && n.ending == goesOn && steps < mostNodes; steps++ {
		l.unrolled += n.size
		next := n.next[0]
		if cond := l.run(n); cond != nil && cond.Op != ir.Const {
			break
		} else if cond != nil && cond.IsZero() || next == nil && cond == nil {
			next = n.next[1]
		}
		if next.isViable() && !loop.contains(next) {
			l.State = state
			l.discard(original)
			l.send(n, next)
			return true
		}
		n = next
	}
	l.discard(l.path)
	l.path, l.State = original, state
	return false
}

// unrollBudget is in instructions, for each pass over a contract.
const unrollBudget = 500_000
