package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// block is the number of values that one turn of a loop handles.
const block = 16

// loop builds a kernel that walks slices of one length, a multiple of block, in step.
type loop struct {
	isa
	bases      map[string]reg.Register
	index, end reg.Register
	part       int // which vector of the block is being written
}

// begin starts a kernel. Its first parameters are the named float32 slices, and rest is what follows them.
func begin(set isa, name, slices, rest string) *loop {
	build.TEXT(name+set.suffix, build.NOSPLIT, "func("+slices+" []float32"+rest)
	build.Pragma("noescape")
	l := &loop{isa: set, bases: map[string]reg.Register{}, index: build.GP64()}
	names := strings.Split(slices, ", ")
	for _, slice := range names {
		l.bases[slice] = build.Load(build.Param(slice).Base(), build.GP64())
	}
	l.end = build.Load(build.Param(names[0]).Len(), build.GP64())
	return l
}

// blocks writes body once for each block.
func (l *loop) blocks(body func()) {
	build.XORQ(l.index, l.index)
	build.JMP(operand.LabelRef("test"))
	build.Label("next")
	body()
	build.ADDQ(operand.U8(block), l.index)
	build.Label("test")
	build.CMPQ(l.index, l.end)
	build.JL(operand.LabelRef("next"))
}

// each writes body for each vector, then returns the totals in order.
func (l *loop) each(body func(), totals ...*total) {
	l.blocks(func() {
		for l.part = 0; l.part < block/l.lanes; l.part++ {
			body()
		}
	})
	for i, t := range totals {
		build.Store(t.reduce(), build.ReturnIndex(i))
	}
	finish()
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

func (l *loop) at(slice string) operand.Mem {
	return operand.Mem{Base: l.bases[slice], Index: l.index, Scale: 4, Disp: 4 * l.lanes * l.part}
}

func (l *loop) copy(from operand.Op) reg.VecVirtual {
	v := l.newVector()
	build.VMOVUPS(from, v)
	return v
}

func (l *loop) load(slice string) reg.VecVirtual { return l.copy(l.at(slice)) }

func (l *loop) store(slice string, v operand.Op) { build.VMOVUPS(v, l.at(slice)) }

// scalar spreads a 32-bit parameter over a vector.
func (l *loop) scalar(name string) reg.VecVirtual {
	param, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	v := l.newVector()
	build.VBROADCASTSS(param.Addr, v)
	return v
}

type instruction func(...operand.Op)

// apply returns a op b. Only b may be in memory.
func (l *loop) apply(op instruction, a, b operand.Op) reg.VecVirtual {
	v := l.newVector()
	op(b, a, v)
	return v
}

func (l *loop) add(a, b operand.Op) reg.VecVirtual { return l.apply(build.VADDPS, a, b) }
func (l *loop) sub(a, b operand.Op) reg.VecVirtual { return l.apply(build.VSUBPS, a, b) }
func (l *loop) mul(a, b operand.Op) reg.VecVirtual { return l.apply(build.VMULPS, a, b) }
func (l *loop) div(a, b operand.Op) reg.VecVirtual { return l.apply(build.VDIVPS, a, b) }

// polynomial evaluates the coefficients, highest first, at x.
func (l *loop) polynomial(x operand.Op, coefficients ...float64) reg.VecVirtual {
	v := l.copy(number(coefficients[0]))
	for _, c := range coefficients[1:] {
		build.VFMADD213PS(number(c), x, v)
	}
	return v
}

// zeroWhereLess returns v, with zero in each lane where a < b.
func (l *loop) zeroWhereLess(v, a, b operand.Op) reg.VecVirtual {
	notLess := operand.U8(5)
	if l.lanes == avx2.lanes {
		mask := l.newVector()
		build.VCMPPS(notLess, b, a, mask)
		return l.apply(build.VANDPS, v, mask)
	}
	mask, kept := build.K(), l.newVector()
	build.VCMPPS(notLess, b, a, mask)
	build.VMOVUPS_Z(v, mask, kept)
	return kept
}

// total is a running reduction, with a register for each vector of a block so that they do not wait on each other.
type total struct {
	loop    *loop
	combine instruction
	parts   []reg.VecVirtual
}

func (l *loop) total(combine instruction, start float64) *total {
	t := &total{loop: l, combine: combine}
	for range block / l.lanes {
		t.parts = append(t.parts, l.copy(number(start)))
	}
	return t
}

func (l *loop) sum() *total { return l.total(build.VADDPS, 0) }

func (t *total) include(v operand.Op) { t.combine(v, t.parts[t.loop.part], t.parts[t.loop.part]) }

func (t *total) includeProduct(a, b operand.Op) { build.VFMADD231PS(b, a, t.parts[t.loop.part]) }

func (t *total) reduce() reg.Register {
	v, upper := t.parts[0], t.parts[len(t.parts)-1]
	if len(t.parts) == 1 {
		upper = build.YMM()
		build.VEXTRACTF64X4(operand.U8(1), v, upper)
	}
	t.combine(upper.AsY(), v.AsY(), v.AsY())
	other := build.XMM()
	build.VEXTRACTF128(operand.U8(1), v.AsY(), other)
	t.combine(other, v.AsX(), v.AsX())
	for _, swap := range []operand.U8{0x4e, 0xb1} {
		build.VPERMILPS(swap, v.AsX(), other)
		t.combine(other, v.AsX(), v.AsX())
	}
	return v.AsX()
}

var tables = map[string]operand.Mem{}

// table is a read-only vector of 16 words.
func table(name string, word func(lane uint32) uint32) operand.Mem {
	if _, made := tables[name]; !made {
		tables[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
		for lane := uint32(0); lane < block; lane += 2 {
			build.DATA(int(4*lane), operand.U64(uint64(word(lane+1))<<32|uint64(word(lane))))
		}
	}
	return tables[name]
}

func bits(word uint32) operand.Mem {
	return table(fmt.Sprintf("all%08x", word), func(uint32) uint32 { return word })
}

func number(x float64) operand.Mem { return bits(math.Float32bits(float32(x))) }
