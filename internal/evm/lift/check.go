package lift

import (
	"bytes"
	"slices"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
)

// failure is how a path that cannot succeed ends.
type failure struct {
	panics  uint8 // the code of its Panic, if it is one
	invalid bool  // as assert and the compiler's own checks did before 0.8
	silent  bool  // it gives no reason
}

func failureOf(n *node) failure {
	const farthest = 12
	f := failure{silent: true}
	for steps := 0; n != nil && steps < farthest; steps++ {
		const longestSilent = 5 // JUMPDEST, two zeros and REVERT, or a jump to them
		if f.silent = f.silent && n.size <= longestSilent && steps < 2; n.panics != 0 {
			return failure{panics: n.panics}
		}
		switch f.invalid = n.final.Fails() && n.final != evm.REVERT; n.final {
		case evm.JUMPI: // it is working out a message, and the checks in that are not what failed
			return failure{}
		case evm.JUMP:
			n = n.next[0]
		default:
			n = n.next[1]
		}
	}
	return f
}

// checksOverflow reports whether a node ends by testing for an overflow.
func (n *node) checksOverflow() bool {
	return n.final == evm.JUMPI && slices.ContainsFunc(n.next[:], func(next *node) bool {
		return !next.isViable() && failureOf(next).panics == panicOverflow
	})
}

// nearOverflowCheck reports whether such a test comes just before a node, or after it with only calls that clean the operands between.
func (l *lifter) nearOverflowCheck(n *node) bool {
	const farthest = 6
	if len(n.preds) == 1 && n.preds[0] != l.checkedAfter && n.preds[0].checksOverflow() {
		return true
	}
	for steps := 0; steps < farthest && n.final == evm.JUMP && n.next[0] != nil && !n.touchesWorld; steps++ {
		n = n.next[0]
	}
	return n.checksOverflow()
}

// takesReturnedData recognises the branch by which solc spares an allocation where a call returned nothing.
// It returns the other side, which serves for both.
func (l *lifter) takesReturnedData(n *node, cond *ir.Value) *node {
	const longest = 6
	empty, other := n.next[0], n.next[1]
	if cond.Op == ir.Not {
		cond, empty, other = cond.X, other, empty
	}
	if cond.Op == ir.Equal && cond.Y.IsZero() && cond.X.Op == ir.Len && cond.X.X.Op == ir.Result && empty.size <= longest &&
		bytes.Contains(l.code[empty.start:min(empty.end, len(l.code))], []byte{byte(evm.PUSH1), zeroWord}) {
		return other
	}
	return nil
}

// check requires cond, unless it is the compiler's own check, of which source shows nothing. failing may be nil.
func (l *lifter) check(n *node, cond *ir.Value, failing *node) {
	if l.surveying {
		l.noteOutcome(n, cond, true)
		return
	}
	f := failureOf(failing)
	aboutInput := n.routed && cond.Any&(ir.FromInput|ir.FromUnknown) != 0 || f.silent && l.isLayoutCheck(cond, 3)
	switch {
	case cond == l.True:
	case cond.Any&ir.FromCallValue != 0 && l.OpCount() == 0 && (cond == l.Not(l.Env(ir.CallValue)) || aboutInput || l.mentionsSize(cond)):
		l.Entry.Payable = false
	case aboutInput, f.panics > panicAssert && !isAboutWho(cond), f.invalid && l.isBoundsCheck(n, cond), f.silent && l.isCodeCheck(n, cond):
	default:
		if fail := l.Require(cond); fail != nil {
			fail.Assertion = f.panics == panicAssert || f.invalid
		}
	}
}

// isAboutWho reports whether cond tests a stored flag or compares accounts. No compiler does, whatever error it is dressed in.
func isAboutWho(cond *ir.Value) bool {
	if cond.Op == ir.Not {
		cond = cond.X
	}
	return cond.Op == ir.Load || cond.Op == ir.Equal && cond.X.Bits == 160 && cond.Y.Bits == 160
}

// isLayoutCheck reports whether cond only makes sure that call data or return data is well formed.
func (l *lifter) isLayoutCheck(cond *ir.Value, depth int) bool {
	switch cond.Op {
	case ir.Not:
		return l.isLayoutCheck(cond.X, depth)
	case ir.And, ir.Or:
		return depth > 0 && l.isLayoutCheck(cond.X, depth-1) && l.isLayoutCheck(cond.Y, depth-1)
	case ir.Equal: // a word against its cleaned self
		return cond.Y.Bare() == cond.X || cond.Y.Op == ir.Not && cond.Y == l.Truth(cond.X) || l.mentionsSize(cond)
	case ir.Less:
		limit, isLimit := cond.X.Uint64()
		return isLimit && (limit == 1<<32 || limit == 1<<64-1) && (cond.Y.Op == ir.Get || cond.Y.Op == ir.Len) || l.mentionsSize(cond)
	}
	return false
}

// mentionsSize reports whether the size of call data or return data is near the top of v.
func (l *lifter) mentionsSize(v *ir.Value) bool {
	var within func(v *ir.Value, depth int) bool
	within = func(v *ir.Value, depth int) bool {
		switch {
		case v == nil || depth == 0 || v.Any&(ir.FromInput|ir.FromCall) == 0:
			return false
		case v.Op == ir.Len:
			return v.X.Op == ir.CallData && l.Entry.Kind == ir.Function || v.X.Op == ir.Result
		}
		return v.Op >= ir.Add && v.Op <= ir.Select && (within(v.X, depth-1) || within(v.Y, depth-1) || within(v.Z, depth-1))
	}
	return within(v, 6)
}

// isBoundsCheck tells the checks of an index and of a divisor from an assert, which fails in the same way before 0.8.
func (l *lifter) isBoundsCheck(n *node, cond *ir.Value) bool {
	if passed := n.next[0]; passed != nil && passed.start+1 < len(l.code) {
		if op := evm.Op(l.code[passed.start+1]); evm.DIV <= op && op <= evm.SMOD {
			return true
		}
	}
	return cond.Op == ir.Less && (isLength(cond.Y) || cond.Y.Op == ir.Const && cond.X.Any&ir.FromLoop != 0)
}

func isLength(v *ir.Value) bool {
	for v.Op == ir.Add || v.Op == ir.Sub {
		v = v.X
	}
	return v.Op == ir.Len || v.Op == ir.Get || v.Op == ir.Load && v.Var.Step == ir.Length
}

// isCodeCheck recognises the test that there is code to call, which ends its block.
func (l *lifter) isCodeCheck(n *node, cond *ir.Value) bool {
	const farthest = 8 // bytes
	return cond.Op == ir.Not && cond.X.Op == ir.Equal && cond.X.X.Op == ir.CodeSize &&
		slices.Contains(l.code[max(n.last-farthest, n.start):n.last], byte(evm.EXTCODESIZE))
}
