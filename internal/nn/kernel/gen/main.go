// Command gen writes the assembly of package kernel: AVX2 and AVX-512 through avo, and NEON,
// which avo lacks, as text.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an x86 vector extension.
type isa struct {
	suffix    string
	lanes     int
	size      reg.Spec
	newVector func() reg.VecVirtual
}

var (
	avx2   = isa{"AVX2", 8, reg.S256, build.YMM}
	avx512 = isa{"AVX512", 16, reg.S512, build.ZMM}
)

func main() {
	neon := flag.String("neon", "", "the file for the NEON kernels")
	flag.Parse()
	if err := os.WriteFile(*neon, []byte(neonTiles()), 0o600); err != nil {
		log.Fatal(err)
	}
	for _, t := range tiles() {
		t.generate()
	}
	for _, set := range []isa{avx2, avx512} {
		arithmetic(set)
		activations(set)
		layerNorm(set)
		training(set)
	}
	converters()
	transpose()
	build.Generate()
}
