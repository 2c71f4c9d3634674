package lift

import (
	"bytes"
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/evm/evmtest"
	"github.com/assay-scan/assay/internal/ir"
)

func push(target int) []byte { return []byte{byte(evm.PUSH1 + 1), byte(target >> 8), byte(target)} }

const (
	jumpDest = string(rune(evm.JUMPDEST))
	jump     = string(rune(evm.JUMP))
	jumpIf   = string(rune(evm.JUMPI))
	anything = string(rune(evm.GAS))
)

// jumpTable is blocks that each branch to a random one.
func jumpTable(blocks int) (code []byte) {
	const size = 10
	random := rand.New(rand.NewPCG(1, 2))
	for range blocks {
		code = slices.Concat(code, []byte(jumpDest+anything+anything+"\x55"+anything), push(size*random.IntN(blocks)), []byte(jumpIf))
	}
	return code
}

// doubling is functions that each call the next one twice.
func doubling(depth int) []byte {
	const first, size = 9, 18
	code := slices.Concat(push(first-2), push(first), []byte(jump+jumpDest+"\x00"))
	for at := first; at < first+depth*size; at += size {
		code = slices.Concat(code, []byte(jumpDest), push(at+8), push(at+size), []byte(jump+jumpDest), push(at+16), push(at+size), []byte(jump+jumpDest+jump))
	}
	return append(code, jumpDest+anything+anything+"\x55"+jump...)
}

// ladder is branches that all meet at the end, each with something else on the stack and in storage.
func ladder(rungs int) (code []byte) {
	const size = 14
	for i := range rungs {
		code = slices.Concat(code, push(i), []byte("\x80\x80\x55\x80\x35"), push(size*rungs+1), []byte(jumpIf+"\x50"+jumpDest))
	}
	return append(code, anything+jumpDest+"\x00"...)
}

func noise(seed uint64, size int) []byte {
	code := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(code)
	return code
}

func TestWhatCannotBeFollowedIsAGap(t *testing.T) {
	for reason, code := range map[string][]byte{
		"too many paths":   doubling(40),
		"computed address": []byte("\x60\x00\x54" + jump + jumpDest + "\x00"),
	} {
		c := Contract("", code)
		if len(c.Gaps) != 1 || !strings.Contains(c.Gaps[0].Reason, reason) || !c.Entries[0].Incomplete {
			t.Errorf("gaps are %v, want one about %q", c.Gaps, reason)
		}
	}
}

func TestEveryWriteOfAJumpTableIsSeenOnce(t *testing.T) {
	const blocks = 300
	c := Contract("", jumpTable(blocks))
	writes := slices.DeleteFunc(c.Entries[0].Ops, func(op *ir.Op) bool { return op.Kind != ir.Write })
	if len(writes) != blocks && len(c.Gaps) == 0 {
		t.Errorf("%d of %d writes were seen, and there is no gap", len(writes), blocks)
	}
}

func TestAFlagIsNotTakenForAnOverflowCheck(t *testing.T) {
	// if slot 0's flag { revert Panic(0x11) }
	code, _ := hex.DecodeString("60806040525f5460ff16600f570000" + "5b634e487b7160e01b5f52601160045260245ffd")
	if got := effects(Contract("", code).Entries[0]); got != "fail if slot 0" {
		t.Errorf("the effects are %q", got)
	}
}

// checkWellFormed checks what facts rely on.
func checkWellFormed(t *testing.T, code []byte) {
	t.Helper()
	c := Contract("", code)
	defer c.Release()
	for _, entry := range c.Entries {
		for i, op := range entry.Ops {
			if int(op.Index) != i || op.Site.Frame == nil || op.Entry() != entry || op.Kind == ir.Write && (op.Place.Op != ir.Place || op.Value == nil) {
				t.Fatalf("%v is malformed in %s", op, hex.EncodeToString(code))
			}
		}
		if slices.Contains(entry.Results, nil) {
			t.Fatalf("a result is missing in %s", hex.EncodeToString(code))
		}
	}
}

func TestDamagedAndRandomCodeGivesWellFormedIR(t *testing.T) {
	random, builds := rand.New(rand.NewPCG(3, 4)), evmtest.Builds(t)
	for seed := range uint64(400) {
		code, _ := evm.Runtime(builds[random.IntN(len(builds))].Creation)
		code = bytes.Clone(code[:len(code)-random.IntN(2)*random.IntN(len(code))])
		for range random.IntN(40) {
			code[random.IntN(len(code))] = byte(random.Uint32())
		}
		checkWellFormed(t, code)
		checkWellFormed(t, noise(seed, random.IntN(2000)))
	}
}

func FuzzContract(f *testing.F) {
	for _, build := range evmtest.Builds(f) {
		code, _ := evm.Runtime(build.Creation)
		f.Add(code)
	}
	f.Add(jumpTable(20))
	f.Add(ladder(20))
	f.Fuzz(checkWellFormed)
}

func BenchmarkHostile(b *testing.B) {
	const size = 24 << 10
	for name, code := range map[string][]byte{
		"noise": noise(1, size), "jump table": jumpTable(size / 10), "doubling": doubling(40), "ladder": ladder(size / 14),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Contract("", code)
			}
		})
	}
}

func TestAReturnAddressInMemoryIsFollowed(t *testing.T) {
	// As Vyper 0.2 calls a function twice: PUSH1 6 PC ADD, and the callee keeps that at 0x140.
	const call = "60065801610018565b"
	code, _ := hex.DecodeString("6001" + call + "6002" + call + "0000" + "5b61014052" + "339055" + "6101405156")
	c := Contract("", code)
	if got := effects(c.Entries[0]); got != "slot 1 = caller; slot 2 = caller" || len(c.Gaps) > 0 {
		t.Errorf("the effects are %q, and the gaps %v", got, c.Gaps)
	}
}
