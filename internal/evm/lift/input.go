package lift

import (
	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
)

const (
	mostParams = 64
	// The content of each array among the arguments is taken to lie at a multiple of inputRegion, which tells whose it is.
	inputRegion = 1 << 24
)

// declareParams makes the parameters that the survey saw loaded. A well-known signature adds those that the code ignores.
func (l *lifter) declareParams() {
	if len(l.function.params) > 0 {
		for i, name := range paramTypes(l.Entry.Selector) {
			if used := usageAt(&l.function.params, i); name == "address" {
				used.settle(ir.Account, 160)
			}
		}
	}
	for i := range l.function.params {
		l.param(i)
	}
}

func (l *lifter) param(index int) *ir.Value {
	for i := len(l.Entry.Params); i <= index; i++ {
		used := usageAt(&l.function.params, i)
		value := l.watch(l.Param(i, l.bitsOf(used)), used)
		l.Entry.Params = append(l.Entry.Params, ir.Parameter{Value: value, Shape: used.shapeOr(ir.Number)})
	}
	return l.Entry.Params[index].Value
}

func (l *lifter) loadInput(at *ir.Value) *ir.Value {
	if l.Entry.Kind != ir.Function {
		return l.Get(l.Env(ir.CallData), at, 256)
	}
	base, rest := l.pointer(at)
	if l.surveying && rest != nil {
		l.noteArray(rest, 4)
	}
	index, offset := int(base/inputRegion)-1, base%inputRegion-selectorSize
	switch {
	case at.IsZero():
		return l.Const(&uint256.Int{3: uint64(l.Entry.Selector) << 32})
	case index >= 0 && index < len(l.Entry.Params) && offset == 0 && rest == nil:
		return l.Len(l.param(index))
	case index >= 0 && index < len(l.Entry.Params):
		return l.Get(l.param(index), l.index(offset-wordSize, rest), 256)
	case rest != nil || offset < 0 || offset%wordSize != 0 || base >= mostParams*wordSize:
		return l.Get(l.Env(ir.CallData), at, 256)
	}
	index = int(offset / wordSize)
	if value := l.param(index); l.surveying || l.Entry.Params[index].Shape != ir.Sequence {
		return value
	}
	return l.Int(uint64(index+1) * inputRegion)
}

// noteArray learns that an argument is the distance to an array, from its use in an address.
func (l *lifter) noteArray(v *ir.Value, depth int) {
	switch {
	case v.Op == ir.Param:
		*l.usages[v] = usage{shape: ir.Sequence, bits: 256}
	case v.Op == ir.Add && depth > 0:
		l.noteArray(v.X, depth-1)
		l.noteArray(v.Y, depth-1)
	}
}

func (l *lifter) copyInput(to, from, size *ir.Value) {
	base, rest := l.pointer(from)
	length, known := offsetOf(size)
	switch index := int(base/inputRegion) - 1; {
	case from.Op == ir.Len: // past the end, where there are only zeros
		l.fill(to, size, l.False)
	case index >= 0 && index < len(l.Entry.Params) && base%inputRegion == selectorSize: // Vyper copies the length with it
		l.fill(l.Binary(ir.Add, to, l.Int(wordSize)), l.Len(l.param(index)), l.param(index))
		l.store(to, l.Len(l.param(index)))
	case index >= 0 && index < len(l.Entry.Params):
		l.fill(to, size, l.param(index))
	case rest == nil && base > 0 && known && length <= mostWords*wordSize:
		for offset := uint64(0); offset < uint64(length); offset += wordSize {
			l.store(l.Binary(ir.Add, to, l.Int(offset)), l.loadInput(l.Binary(ir.Add, from, l.Int(offset))))
		}
	default:
		l.fill(to, size, l.Env(ir.CallData))
	}
}
