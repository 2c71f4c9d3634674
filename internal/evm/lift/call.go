package lift

import (
	"encoding/binary"
	"strings"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
)

// The precompiled contracts that source spells as built-in functions.
const (
	ecrecover = 1 + iota
	sha256
	ripemd160
	identity
)

const selectorSize = 4

// callSite is what the survey learns of a call instruction.
type callSite struct {
	// bubbles says that its failure reverts at once, and caught that it is branched on at once, as in a try.
	bubbles, caught bool
	results         []*usage
}

// call takes gas, target, [value,] input, its size, output, its size, and returns whether it succeeded.
func (l *lifter) call(call *ir.Call, args []*ir.Value) *ir.Value {
	ranges := args[len(args)-4:]
	input, size, output, outputSize := ranges[0], ranges[1], ranges[2], ranges[3]
	call.Target = l.Narrow(args[1], 160)
	if l.lastCall = nil; l.precompile(call.Target, input, size, output) {
		return l.True
	}
	site := l.callSites[l.pc]
	if site == nil {
		site = &callSite{}
		l.callSites[l.pc] = site
	}
	if used := l.usages[call.Target.Bare()]; used != nil {
		used.called = true
	}
	call.Gas = l.gasOf(args[0], call)
	l.readInput(call, input, size)
	call.DeclaredReadOnly = call.Kind == ir.Static || call.HasSelector && isStandardView(call.Selector)
	length, _ := offsetOf(outputSize)
	call.Caught = site.caught && call.HasSelector && l.solidity && l.compiler >= firstWithTry
	l.lastCall = l.Invoke(call, l.surveying || !site.bubbles)
	for i := range min(int(length/wordSize), mostWords) {
		used := usageAt(&site.results, i)
		if length == wordSize && call.HasSelector && facts.IsTokenMove(call.Selector) {
			used.settle(ir.Flag, 1)
		}
		result := l.watch(l.Result(l.lastCall, l.bitsOf(used)), used)
		l.store(l.Binary(ir.Add, output, l.Int(uint64(i*wordSize))), result)
		call.ReturnsFlag = length == wordSize && used.shape == ir.Flag
	}
	if call.Success == nil {
		return l.True
	}
	return call.Success
}

// isStandardView stands in for the declaration where the compiler was too old to make a static call.
func isStandardView(selector uint32) bool {
	return selector == facts.BalanceOf || selector == facts.Allowance || selector == facts.TotalSupply || selector == facts.Decimals
}

func (l *lifter) precompile(target, input, size, output *ir.Value) bool {
	switch number, _ := target.Uint64(); number {
	case ecrecover:
		l.store(output, l.Apply(ir.Signer, l.List(l.words(input, size)...)))
	case sha256, ripemd160:
		l.store(output, l.Hash(l.Encode(true, l.bytes(input, size), target)))
	case identity:
		l.copyMemory(output, input, size)
	default:
		return false
	}
	return true
}

// gasOf returns nil for all the gas. For send and transfer, compilers give the stipend only where no ether brings it along.
func (l *lifter) gasOf(gas *ir.Value, call *ir.Call) *ir.Value {
	stipend := l.Int(ir.Stipend)
	switch {
	case gas.Data&ir.FromGas != 0:
		return nil
	case gas.IsZero() && call.Kind == ir.Plain, gas.Op == ir.Mul && gas.Y == stipend && gas.X.Bits == 1, gas.Op == ir.Select && gas.Bits <= stipend.Bits:
		return stipend
	}
	return gas
}

func (l *lifter) readInput(call *ir.Call, at, size *ir.Value) {
	if size.IsZero() {
		return
	}
	if base, known := offsetOf(at); known {
		if head := constantBytes(l.read(base, base+selectorSize, nil)); len(head) == selectorSize {
			call.Selector, call.HasSelector = binary.BigEndian.Uint32(head), true
			call.Name = nameOf(call.Selector)
			call.Args = l.words(l.Int(uint64(base+selectorSize)), l.Binary(ir.Sub, size, l.Int(selectorSize)))
			l.decodeArrays(call, base+selectorSize)
			return
		}
	}
	call.Data = l.bytes(at, size)
}

// paramTypes returns the types in a function's well-known signature, or nil.
func paramTypes(selector uint32) []string {
	if _, list, _ := strings.Cut(strings.TrimSuffix(evm.Signature(selector), ")"), "("); list != "" {
		return strings.Split(list, ",")
	}
	return nil
}

// decodeArrays puts each array in place of the distance to it, where a well-known signature says which arguments are arrays.
func (l *lifter) decodeArrays(call *ir.Call, start int64) {
	types := paramTypes(call.Selector)
	if len(types) == 0 || len(call.Args) < len(types) {
		return
	}
	call.Args = call.Args[:len(types)]
	for i, name := range types {
		distance, known := offsetOf(call.Args[i])
		if !known || !strings.HasSuffix(name, "[]") && name != "bytes" && name != "string" {
			continue
		}
		length := l.word(start + distance)
		call.Args[i] = l.Apply(ir.Array, length)
		for index, member := range l.words(l.Int(uint64(start+distance+wordSize)), l.Binary(ir.Mul, length, l.Int(wordSize))) {
			if length.Op != ir.Const || !strings.HasSuffix(name, "[]") {
				call.Args[i] = member
				break
			}
			call.Args[i] = l.With(call.Args[i], l.Int(uint64(index)), member)
		}
	}
}

// nameOf returns the well-known name of a function, or its selector in hexadecimal.
func nameOf(selector uint32) string {
	if name, _, known := strings.Cut(evm.Signature(selector), "("); known {
		return name
	}
	return hexadecimal(selector)
}

// noteOutcome learns whether the branch that ends a call's own block is on its success.
func (l *lifter) noteOutcome(n *node, cond *ir.Value, required bool) {
	if l.lastCall == nil {
		return
	}
	pc, success := int(l.lastCall.Site.Start), l.lastCall.Call.Success
	if n.start <= pc && pc < n.last && (cond == success || !required && l.Not(cond) == success) {
		l.callSites[pc].bubbles, l.callSites[pc].caught = required, !required
	}
}

// returned stands for all the data that the last call gave back.
func (l *lifter) returned() *ir.Value {
	switch {
	case l.lastCall == nil:
		return l.Unknown(256)
	case len(l.lastCall.Call.Results) == 0:
		return l.Result(l.lastCall, 256)
	}
	return l.lastCall.Call.Results[0]
}

// returnedSize is what a caller expects, if it reverts on anything else.
func (l *lifter) returnedSize() *ir.Value {
	if l.lastCall == nil && l.OpCount() == 0 && !l.solidity {
		return l.False // minimal proxies use it for a cheap zero
	}
	if l.lastCall == nil {
		return l.Int(wordSize) // a precompiled contract's
	}
	site := l.callSites[int(l.lastCall.Site.Start)]
	if len(site.results) > 0 && (site.bubbles || site.caught && l.lastCall.Call.Caught) {
		return l.Int(uint64(len(site.results) * wordSize))
	}
	return l.Len(l.returned())
}
