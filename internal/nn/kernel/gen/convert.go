package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These move data more than they compute, so AVX-512 machines use the AVX2 versions too.

func converters() {
	l := begin(avx2, "toBF16", "x, dst", ")")
	l.narrow(2, func() reg.VecVirtual {
		return l.apply(build.VPSRAD, l.carryToBF16(l.load("x")), operand.U8(16))
	})

	l = begin(avx2, "toInt16", "x, dst", ", factor float32)")
	factor := l.scalar("factor")
	l.narrow(2, func() reg.VecVirtual { return l.nearest(l.mul(factor, l.at("x"))) })

	l = begin(avx2, "toUint8", "x, dst", ", factor float32, zero int32)")
	factor, zero := l.scalar("factor"), l.scalar("zero")
	l.narrow(1, func() reg.VecVirtual { return l.apply(build.VPADDD, l.nearest(l.mul(factor, l.at("x"))), zero) })
}

func (l *loop) nearest(v reg.VecVirtual) reg.VecVirtual {
	build.VCVTPS2DQ(v, v)
	return v
}

// narrow saturates 32-bit integers to signed pairs of bytes or to unsigned bytes, and stores them in dst.
func (l *loop) narrow(size uint8, integers func() reg.VecVirtual) {
	l.blocks(func() {
		l.part = 0
		low := integers()
		l.part = 1
		v := l.apply(build.VPACKSSDW, low, integers())
		build.VPERMQ(operand.U8(0xd8), v, v)
		dst := operand.Mem{Base: l.bases["dst"], Index: l.index, Scale: size}
		if size == 2 {
			build.VMOVDQU(v, dst)
			return
		}
		upper := build.XMM()
		build.VEXTRACTI128(operand.U8(1), v, upper)
		build.VPACKUSWB(upper, v.AsX(), upper)
		build.VMOVDQU(upper, dst)
	})
	finish()
}

// strided addresses up to eight rows that lie a stride apart.
type strided struct {
	bases  []reg.Register // of every third row
	stride reg.Register
}

func newStrided(base, stride reg.Register, rows int) strided {
	s := strided{stride: stride}
	for row := 0; row < rows; row += 3 {
		next := build.GP64()
		if row == 0 {
			build.MOVQ(base, next)
		} else {
			build.LEAQ(s.at(row-1, 0), next)
			build.ADDQ(stride, next)
		}
		s.bases = append(s.bases, next)
	}
	return s
}

func (s strided) at(row, offset int) operand.Mem {
	m := operand.Mem{Base: s.bases[row/3], Disp: offset}
	if row%3 > 0 {
		m.Index, m.Scale = s.stride, uint8(row%3)
	}
	return m
}

func (s strided) advance(by operand.Op) {
	for _, base := range s.bases {
		build.ADDQ(by, base)
	}
}

func base(slice string) reg.Register { return build.Load(build.Param(slice).Base(), build.GP64()) }

func integer(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// byteStride loads a stride that is given in words.
func byteStride(name string) reg.Register {
	stride := integer(name)
	build.SHLQ(operand.U8(2), stride)
	return stride
}

// transpose turns 16 rows into 16 columns, four at a time, so that it writes whole cache lines.
func transpose() {
	build.TEXT("transposeAVX2", build.NOSPLIT, "func(dst, src []float32, dstStride, srcStride, cols int)")
	build.Pragma("noescape")
	l := &loop{isa: avx2}
	dst, src, cols := base("dst"), base("src"), integer("cols")
	dstStride, srcStride := byteStride("dstStride"), byteStride("srcStride")
	build.Label("next")
	in, out := newStrided(src, srcStride, 8), newStrided(dst, dstStride, 4)
	for half := range 2 {
		var rows [4]reg.VecVirtual
		for i := range rows {
			rows[i] = build.YMM()
			build.VMOVUPS(in.at(i, 0), rows[i].AsX())
			build.VINSERTF128(operand.U8(1), in.at(i+4, 0), rows[i], rows[i])
		}
		for i, interleave := range []instruction{build.VUNPCKLPS, build.VUNPCKHPS} {
			upper, lower := l.apply(interleave, rows[0], rows[1]), l.apply(interleave, rows[2], rows[3])
			build.VMOVUPS(l.apply(build.VUNPCKLPD, upper, lower), out.at(2*i, 32*half))
			build.VMOVUPS(l.apply(build.VUNPCKHPD, upper, lower), out.at(2*i+1, 32*half))
		}
		if half == 0 {
			for _, b := range in.bases {
				build.LEAQ(operand.Mem{Base: b, Index: srcStride, Scale: 8}, b)
			}
		}
	}
	build.ADDQ(operand.U8(16), src)
	build.LEAQ(operand.Mem{Base: dst, Index: dstStride, Scale: 4}, dst)
	build.SUBQ(operand.U8(4), cols)
	build.JG(operand.LabelRef("next"))
	finish()
}
