package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Package kernel's plain.go says what each of these computes.

func arithmetic(set isa) {
	l := begin(set, "add", "dst, a, b", ")")
	l.each(func() { l.store("dst", l.add(l.load("a"), l.at("b"))) })

	l = begin(set, "mul", "dst, a, b", ")")
	l.each(func() { l.store("dst", l.mul(l.load("a"), l.at("b"))) })

	l = begin(set, "scale", "dst, x", ", factor float32)")
	factor := l.scalar("factor")
	l.each(func() { l.store("dst", l.mul(factor, l.at("x"))) })

	l = begin(set, "dot", "a, b", ") float32")
	sum := l.sum()
	l.each(func() { sum.includeProduct(l.load("a"), l.at("b")) }, sum)

	l = begin(set, "bounds", "x", ") (low, high float32)")
	low, high := l.total(build.VMINPS, math.Inf(1)), l.total(build.VMAXPS, math.Inf(-1))
	l.each(func() {
		x := l.load("x")
		low.include(x)
		high.include(x)
	}, low, high)

	l = begin(set, "roundBF16", "dst, x", ")")
	l.each(func() { l.store("dst", l.apply(build.VANDPS, l.carryToBF16(l.load("x")), bits(0xffff0000))) })
}

// carryToBF16 leaves the nearest bfloat16, ties to even, in the upper half of each lane.
func (l *loop) carryToBF16(x reg.VecVirtual) reg.VecVirtual {
	odd := l.apply(build.VANDPS, l.apply(build.VPSRLD, x, operand.U8(16)), bits(1))
	return l.apply(build.VPADDD, l.apply(build.VPADDD, x, bits(0x7fff)), odd)
}

func (l *loop) exp(x reg.VecVirtual) reg.VecVirtual {
	rounder := number(3<<22 + 127) // leaves the biased exponent in the lowest bits
	shifted := l.copy(rounder)
	build.VFMADD231PS(number(math.Log2E), x, shifted)
	n, r := l.sub(shifted, rounder), l.copy(x)
	build.VFNMADD231PS(number(0.693359375), n, r)
	build.VFNMADD231PS(number(math.Ln2-0.693359375), n, r)
	series := l.polynomial(r, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 0.5, 1, 1)
	return l.zeroWhereLess(l.mul(series, l.apply(build.VPSLLD, shifted, operand.U8(23))), x, number(-50))
}

// normalTail returns t = min(|x|, 8) and the normal distribution's mass beyond t.
func (l *loop) normalTail(x reg.VecVirtual) (t, tail reg.VecVirtual) {
	t = l.apply(build.VMINPS, l.apply(build.VANDPS, x, bits(0x7fffffff)), number(8))
	power := l.polynomial(t, 5.383e-6, 4.88906e-5, 3.80036e-5, 3.2776263e-3, 2.11410061e-2, 4.9867347e-2, 1)
	for range 4 {
		power = l.mul(power, power)
	}
	return t, l.div(l.copy(number(0.5)), power)
}

func activations(set isa) {
	l := begin(set, "expSum", "dst, x", ", top, factor float32) float32")
	top, factor, sum := l.scalar("top"), l.scalar("factor"), l.sum()
	l.each(func() {
		e := l.exp(l.mul(l.sub(l.load("x"), top), factor))
		l.store("dst", e)
		sum.include(e)
	}, sum)

	l = begin(set, "logistic", "dst, x", ", gain, shift float32)")
	gain, shift, limit := l.scalar("gain"), l.scalar("shift"), l.copy(number(50))
	negated := l.mul(gain, number(-1))
	l.each(func() {
		e := l.exp(l.apply(build.VMINPS, limit, l.mul(negated, l.at("x"))))
		l.store("dst", l.add(l.div(gain, l.add(e, number(1))), shift))
	})

	l = begin(set, "gelu", "dst, x", ")")
	zero := l.copy(number(0))
	l.each(func() {
		x := l.load("x")
		t, tail := l.normalTail(x)
		y := l.apply(build.VMAXPS, zero, x)
		build.VFNMADD231PS(t, tail, y)
		l.store("dst", y)
	})

	l = begin(set, "geluGrad", "d, x", ")")
	half := l.copy(number(0.5))
	l.each(func() {
		x := l.load("x")
		t, tail := l.normalTail(x)
		density := l.exp(l.mul(l.mul(t, t), number(-0.5)))
		odd := l.sub(half, tail)
		build.VFMADD231PS(l.mul(t, number(1/math.Sqrt(2*math.Pi))), density, odd)
		signed := l.apply(build.VXORPS, odd, l.apply(build.VANDPS, x, bits(1<<31)))
		l.store("d", l.mul(l.add(signed, half), l.at("d")))
	})

	l = begin(set, "softmaxGrad", "d, p", ", mean, factor float32)")
	mean, factor := l.scalar("mean"), l.scalar("factor")
	l.each(func() { l.store("d", l.mul(l.sub(l.load("d"), mean), l.mul(factor, l.at("p")))) })
}

func layerNorm(set isa) {
	l := begin(set, "addSum", "dst, a, b", ") float32")
	sum := l.sum()
	l.each(func() {
		v := l.add(l.load("a"), l.at("b"))
		l.store("dst", v)
		sum.include(v)
	}, sum)

	l = begin(set, "spread", "x", ", mean float32) float32")
	mean, sum := l.scalar("mean"), l.sum()
	l.each(func() {
		v := l.sub(mean, l.at("x"))
		sum.includeProduct(v, v)
	}, sum)

	l = begin(set, "normalise", "dst, x, gain, bias", ", mean, factor float32)")
	mean, factor := l.scalar("mean"), l.scalar("factor")
	l.each(func() {
		v := l.mul(l.sub(l.load("x"), mean), factor)
		l.store("x", v)
		build.VFMADD213PS(l.at("bias"), l.load("gain"), v)
		l.store("dst", v)
	})

	l = begin(set, "normSums", "d, unit, gain, dGain, dBias", ") (sum, dot float32)")
	sum, dot := l.sum(), l.sum()
	l.each(func() {
		d, unit, dGain := l.load("d"), l.load("unit"), l.load("dGain")
		build.VFMADD231PS(d, unit, dGain)
		l.store("dGain", dGain)
		l.store("dBias", l.add(d, l.at("dBias")))
		d = l.mul(d, l.at("gain"))
		l.store("d", d)
		sum.include(d)
		dot.includeProduct(d, unit)
	}, sum, dot)

	l = begin(set, "normGrad", "d, unit", ", mean, slope, factor float32)")
	mean, slope, factor := l.scalar("mean"), l.scalar("slope"), l.scalar("factor")
	l.each(func() {
		d := l.sub(l.load("d"), mean)
		build.VFNMADD231PS(l.at("unit"), slope, d)
		l.store("d", l.mul(d, factor))
	})
}

func training(set isa) {
	l := begin(set, "dropout", "dst, x", ", key uint32, threshold, factor float32)")
	counter := l.apply(build.VPADDD, l.scalar("key"), table("lanes", func(lane uint32) uint32 { return lane }))
	threshold, factor := l.scalar("threshold"), l.scalar("factor")
	l.each(func() {
		h := counter
		for _, round := range [][2]uint32{{16, 0x7feb352d}, {15, 0x846ca68b}} {
			h = l.apply(build.VXORPS, h, l.apply(build.VPSRLD, h, operand.U8(round[0])))
			h = l.apply(build.VPMULLD, h, bits(round[1]))
		}
		build.VCVTDQ2PS(l.apply(build.VPSRLD, h, operand.U8(8)), h)
		l.store("dst", l.zeroWhereLess(l.mul(factor, l.at("x")), h, threshold))
		build.VPADDD(bits(uint32(l.lanes)), counter, counter)
	})

	l = begin(set, "adam", "w, grad, m, v", ", clip, beta1, beta2, epsilon, rate, keep float32)")
	clip, beta1, beta2 := l.scalar("clip"), l.scalar("beta1"), l.scalar("beta2")
	epsilon, rate, keep := l.scalar("epsilon"), l.scalar("rate"), l.scalar("keep")
	rest1, rest2 := l.sub(l.copy(number(1)), beta1), l.sub(l.copy(number(1)), beta2)
	l.each(func() {
		g := l.mul(clip, l.at("grad"))
		m, v := l.mul(beta1, l.at("m")), l.mul(beta2, l.at("v"))
		build.VFMADD231PS(rest1, g, m)
		build.VFMADD231PS(rest2, l.mul(g, g), v)
		m = l.zeroWhereLess(m, l.apply(build.VANDPS, m, bits(0x7fffffff)), number(1e-30))
		v = l.zeroWhereLess(v, v, number(1e-34))
		l.store("m", m)
		l.store("v", v)
		build.VSQRTPS(v, v)
		w := l.mul(keep, l.at("w"))
		build.VFNMADD231PS(rate, l.div(m, l.add(v, epsilon)), w)
		l.store("w", w)
	})
}
