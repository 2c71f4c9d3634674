package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileSignature = "func(c, a, b, add, rowTerms, colTerms []float32, rows, words, cStride, aStride, addStride int)"
	tallest       = 6
	unroll        = 4
)

// tile writes the product of some rows and one panel. Every format moves 32-bit words, so
// they differ only in how two words are multiplied, and in how the sums become floats.
type tile struct {
	isa
	format string
	// multiply adds a×b to sum. It may overwrite spare.
	multiply func(a, b, sum, spare reg.Physical)
	// narrowSums says that sums are 16 bits wide, and so are moved to the stack after each turn of the loop.
	narrowSums bool

	wideSums operand.Mem
	// ahead runs through the next panel at a sixteenth of the pace, to bring it from memory in time.
	ahead reg.Register
}

func tiles() []*tile {
	direct := func(op instruction) func(a, b, sum, _ reg.Physical) {
		return func(a, b, sum, _ reg.Physical) { op(b, a, sum) }
	}
	twoStep := func(multiply, add instruction) func(a, b, sum, spare reg.Physical) {
		return func(a, b, sum, spare reg.Physical) {
			multiply(b, a, spare)
			add(spare, sum, sum)
		}
	}
	return []*tile{
		{isa: avx2, format: "FP32", multiply: direct(build.VFMADD231PS)},
		{isa: avx2, format: "Int16", multiply: twoStep(build.VPMADDWD, build.VPADDD)},
		{isa: avx2, format: "Int8", multiply: twoStep(build.VPMADDUBSW, build.VPADDW), narrowSums: true},
		{isa: avx512, format: "FP32", multiply: direct(build.VFMADD231PS)},
		{isa: avx512, format: "BF16", multiply: vdpbf16ps},
		{isa: avx512, format: "Int16", multiply: direct(build.VPDPWSSD)},
		{isa: avx512, format: "Int8", multiply: direct(build.VPDPBUSD)},
	}
}

// vdpbf16ps spells out EVEX.512.F3.0F38.W0 52 /r, which Go's assembler lacks.
func vdpbf16ps(a, b, sum, _ reg.Physical) {
	r, v, m := byte(sum.PhysicalIndex()), byte(a.PhysicalIndex()), byte(b.PhysicalIndex())
	inverted := func(register byte, bit, to int) byte { return (^register >> bit & 1) << to }
	p0 := inverted(r, 3, 7) | inverted(m, 4, 6) | inverted(m, 3, 5) | inverted(r, 4, 4) | 0x02
	p1 := (^v&15)<<3 | 0x06
	p2 := 0x40 | inverted(v, 4, 3)
	prefix := 0x62 | uint32(p0)<<8 | uint32(p1)<<16 | uint32(p2)<<24
	build.Instruction(&ir.Instruction{Opcode: "LONG", Operands: []operand.Op{operand.U32(prefix)}})
	build.Instruction(&ir.Instruction{Opcode: "WORD", Operands: []operand.Op{operand.U16(0x52 | uint16(0xc0|r&7<<3|m&7)<<8)}})
}

// vectors is the width of a panel, in registers.
func (t *tile) vectors() int { return t.lanes / 4 }

func (t *tile) bytes(vectors int) int { return 4 * t.lanes * vectors }

func (t *tile) register(n int) reg.Physical {
	return reg.Vector.Lookup(reg.Index(n), t.size)
}

func (t *tile) sum(row, v int) reg.Physical { return t.register(row*t.vectors() + v) }

// scratch returns the registers that hold no sums.
func (t *tile) scratch(n int) reg.Physical { return t.sum(tallest, n) }

func (t *tile) wideSum(row, v int) operand.Mem {
	return t.wideSums.Offset(t.bytes(row*t.vectors() + v))
}

func (t *tile) eachSum(height int, do func(row, v int)) {
	for row := range height {
		for v := range t.vectors() {
			do(row, v)
		}
	}
}

func (t *tile) generate() {
	build.TEXT("tile"+t.format+t.suffix, 0, tileSignature)
	build.Pragma("noescape")
	if t.narrowSums {
		aligned := build.GP64()
		build.LEAQ(build.AllocLocal(t.bytes(tallest*t.vectors()+1)).Offset(31), aligned)
		build.ANDQ(operand.I8(-32), aligned)
		t.wideSums = operand.Mem{Base: aligned}
	}
	c, a, add, rowTerms := base("c"), base("a"), base("add"), base("rowTerms")
	rows, aStride := integer("rows"), byteStride("aStride")
	t.ahead = integer("words")
	build.IMUL3Q(operand.U32(t.bytes(t.vectors())), t.ahead, t.ahead)
	build.ADDQ(base("b"), t.ahead)
	for _, height := range []int{tallest, 2, 1} {
		label := func(name string) string { return fmt.Sprint(name, height) }
		build.Label(label("rows"))
		build.CMPQ(rows, operand.U8(height))
		build.JL(operand.LabelRef(label("done")))
		t.prefetch(newStrided(c, byteStride("cStride"), height), height)
		t.accumulate(height, newStrided(a, aStride, height), label)
		t.store(height, c, add, rowTerms)
		for range height {
			build.ADDQ(aStride, a)
		}
		build.ADDQ(operand.U8(8*height), rowTerms)
		build.SUBQ(operand.U8(height), rows)
		build.JMP(operand.LabelRef(label("rows")))
		build.Label(label("done"))
	}
	finish()
}

// prefetch asks for the rows of the result early: they lie far apart, and stores wait in order behind a miss.
func (t *tile) prefetch(c strided, height int) {
	for row := range height {
		for offset := 0; offset < t.bytes(t.vectors()); offset += 64 {
			build.PREFETCHT0(c.at(row, offset))
		}
	}
}

func (t *tile) accumulate(height int, a strided, label func(string) string) {
	b, words := base("b"), integer("words")
	t.eachSum(height, func(row, v int) {
		build.VXORPS(t.sum(row, v), t.sum(row, v), t.sum(row, v))
		if t.narrowSums {
			build.VMOVUPS(t.sum(row, v), t.wideSum(row, v))
		}
	})
	steps := []int{unroll}
	if t.format == "FP32" { // the others are padded
		steps = append(steps, 1)
	}
	for _, step := range steps {
		next, test := label(fmt.Sprint("by", step, "of")), label(fmt.Sprint("test", step, "of"))
		build.JMP(operand.LabelRef(test))
		build.Label(next)
		for word := range step {
			t.multiplyWord(height, word, a, b)
		}
		if t.narrowSums {
			t.widen(height)
		}
		build.PREFETCHT1(operand.Mem{Base: t.ahead})
		build.ADDQ(operand.U8(step*t.bytes(t.vectors())/16), t.ahead)
		a.advance(operand.U8(4 * step))
		build.ADDQ(operand.U32(step*t.bytes(t.vectors())), b)
		build.SUBQ(operand.U8(step), words)
		build.Label(test)
		build.CMPQ(words, operand.U8(step))
		build.JGE(operand.LabelRef(next))
	}
}

func (t *tile) multiplyWord(height, word int, a strided, b reg.Register) {
	left, spare := t.scratch(t.vectors()), t.scratch(t.vectors()+1)
	for v := range t.vectors() {
		build.VMOVUPS(operand.Mem{Base: b, Disp: t.bytes(word*t.vectors() + v)}, t.scratch(v))
	}
	t.eachSum(height, func(row, v int) {
		if v == 0 {
			build.VBROADCASTSS(a.at(row, 4*word), left)
		}
		if t.narrowSums && word == 0 {
			build.VPMADDUBSW(t.scratch(v), left, t.sum(row, v))
		} else {
			t.multiply(left, t.scratch(v), t.sum(row, v), spare)
		}
	})
}

// widen leaves the 32-bit sums so far both in the registers and on the stack.
func (t *tile) widen(height int) {
	ones := t.scratch(0)
	build.VMOVUPS(bits(0x00010001), ones)
	t.eachSum(height, func(row, v int) {
		sum := t.sum(row, v)
		build.VPMADDWD(ones, sum, sum)
		build.VPADDD(t.wideSum(row, v), sum, sum)
		build.VMOVUPS(sum, t.wideSum(row, v))
	})
}

// store finishes the sums and writes them, moving c and add past their rows.
func (t *tile) store(height int, c, add, rowTerms reg.Register) {
	cStride, addStride := byteStride("cStride"), byteStride("addStride")
	scaled := t.format == "Int16" || t.format == "Int8"
	var colTerms operand.Mem
	if scaled {
		colTerms.Base = base("colTerms")
	}
	scale, offset := t.scratch(0), t.scratch(1)
	for row := range height {
		if scaled {
			build.VBROADCASTSS(operand.Mem{Base: rowTerms, Disp: 8 * row}, scale)
		}
		if t.format == "Int8" {
			build.VBROADCASTSS(operand.Mem{Base: rowTerms, Disp: 8*row + 4}, offset)
		}
		for v := range t.vectors() {
			sum := t.sum(row, v)
			if scaled {
				build.VCVTDQ2PS(sum, sum)
				if t.format == "Int8" {
					build.VFNMADD231PS(colTerms.Offset(t.bytes(t.vectors()+v)), offset, sum)
				}
				build.VMULPS(scale, sum, sum)
				build.VMULPS(colTerms.Offset(t.bytes(v)), sum, sum)
			}
			build.VADDPS(operand.Mem{Base: add, Disp: t.bytes(v)}, sum, sum)
			build.VMOVUPS(sum, operand.Mem{Base: c, Disp: t.bytes(v)})
		}
		build.ADDQ(cStride, c)
		build.ADDQ(addStride, add)
	}
}
