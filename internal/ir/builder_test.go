package ir

import (
	"math/rand/v2"
	"testing"

	"github.com/holiman/uint256"
)

// term is an expression with its value, worked out by the EVM's rules with no simplification.
type term struct {
	value *Value
	want  uint256.Int
}

func truth(holds bool) uint256.Int {
	if holds {
		return uint256.Int{1}
	}
	return uint256.Int{}
}

func randomWord(random *rand.Rand, bits int) *uint256.Int {
	word := &uint256.Int{random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()}
	switch random.IntN(4) {
	case 0:
		word.SetUint64(random.Uint64N(3))
	case 1:
		word.SetAllOne()
	}
	return word.Lsh(word, uint(256-bits)).Rsh(word, uint(256-bits))
}

func combine(b *Builder, random *rand.Rand, x, y, z term) (made term) {
	switch op := Add + Opcode(random.IntN(int(Select-Add)+1)); op {
	case Narrow:
		made.want.And(&x.want, uint256.NewInt(0xff))
		return term{b.Narrow(x.value, 8), made.want}
	case Less:
		if random.IntN(2) == 0 {
			return term{b.SignedLess(x.value, y.value), truth(x.want.Slt(&y.want))}
		}
		return term{b.Less(x.value, y.value), truth(x.want.Lt(&y.want))}
	case Equal:
		return term{b.Equal(x.value, y.value), truth(x.want == y.want)}
	case Not:
		return term{b.Not(x.value), truth(x.want.IsZero())}
	case And:
		return term{b.And(x.value, y.value), truth(!x.want.IsZero() && !y.want.IsZero())}
	case Or:
		return term{b.Or(x.value, y.value), truth(!x.want.IsZero() || !y.want.IsZero())}
	case Select:
		if made.want = y.want; x.want.IsZero() {
			made.want = z.want
		}
		return term{b.Select(x.value, y.value, z.value), made.want}
	default:
		return term{b.Binary(op, x.value, y.value), *Fold(&made.want, op, false, &x.want, &y.want)}
	}
}

func TestSimplifyingNeverChangesAValue(t *testing.T) {
	for seed := range uint64(300) {
		random, b := rand.New(rand.NewPCG(seed, 1)), NewBuilder()
		inputs := map[*Value]*Value{}
		var terms []term
		for i, bits := range []int{1, 1, 8, 160, 256, 256} {
			param, given := b.Param(i, bits), b.Const(randomWord(random, bits))
			inputs[param], terms = given, append(terms, term{param, *given.Num}, term{given, *given.Num})
		}
		concrete := b.Suppose(FromInput, func(v *Value) *Value { return inputs[v] })
		for range 200 {
			pick := func() term { return terms[random.IntN(len(terms))] }
			made := combine(b, random, pick(), pick(), pick())
			if got := concrete.Of(made.value); got.Op != Const || *got.Num != made.want {
				t.Fatalf("seed %d: %v is %v, want %v", seed, made.value, got, &made.want)
			}
			if made.want.BitLen() > int(made.value.Bits) {
				t.Fatalf("seed %d: %v is %v, which has more than %d bits", seed, made.value, &made.want, made.value.Bits)
			}
			terms = append(terms, made)
		}
		b.Release()
	}
}

func TestEqualExpressionsAreOneValue(t *testing.T) {
	b := NewBuilder()
	x, y := b.Param(0, 256), b.Param(1, 256)
	sums := map[uint64]*Value{}
	for n := range uint64(3 * firstTable) { // the table grows on the way
		sums[n] = b.Binary(Add, b.Binary(Mul, x, y), b.Int(n))
	}
	for n, sum := range sums {
		if again := b.Binary(Add, b.Int(n), b.Binary(Mul, y, x)); again != sum {
			t.Fatalf("%v was made twice", sum)
		}
	}
}

func TestAComputedSlotIsThePlaceThatTheCompilerWouldUse(t *testing.T) {
	b := NewBuilder()
	holder, spender := b.Param(0, 160), b.Param(1, 160)
	mapping := b.Place(b.Root(Persistent, uint256.NewInt(3), 0))
	inner := b.Hash(b.Encode(false, holder, b.Int(3)))
	for slot, want := range map[*Value]*Value{
		b.Int(3):                                mapping,
		inner:                                   b.Element(mapping, holder),
		b.Hash(b.Encode(false, spender, inner)): b.Element(b.Element(mapping, holder), spender),
		b.Binary(Add, inner, b.Int(2)):          b.Field(b.Element(mapping, holder), uint256.NewInt(2), 0),
		b.Binary(Add, b.Hash(b.Encode(false, b.Int(3))), holder): b.Element(mapping, holder),
	} {
		if got := b.PlaceAt(Persistent, slot); got != want {
			t.Errorf("%v is at %v, want %v", slot, got, want)
		}
	}
}
