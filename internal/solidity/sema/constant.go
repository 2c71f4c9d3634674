package sema

import (
	"math/big"
	"strings"

	"github.com/assay-scan/assay/internal/keccak"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// longestRational is the compiler's own limit, in bits, on the parts of a constant.
const longestRational = 4096

var smallRationals = func() (types [257]Type) {
	values := new([len(types)]big.Rat)
	for i := range types {
		types[i] = Type{Kind: Rational, Value: values[i].SetInt64(int64(i))}
	}
	return types
}()

func numberType(e *syntax.Expr) *Type {
	if n, ok := e.SmallNumber(); ok {
		if n < uint64(len(smallRationals)) {
			return &smallRationals[n]
		}
		return rational(new(big.Rat).SetUint64(n))
	}
	t := rational(e.Number())
	if digits, isHex := strings.CutPrefix(e.Text, "0x"); isHex && t.Kind == Rational {
		t.Bits = 4 * len(digits) // decides which bytesN it converts to
		if len(digits) == 40 {
			t.Kind = Address
		}
	}
	return t
}

func rational(value *big.Rat) *Type {
	if value == nil || value.Num().BitLen() > longestRational || value.Denom().BitLen() > longestRational {
		return Uint256
	}
	return &Type{Kind: Rational, Value: value}
}

// fold does arithmetic on literals exactly, as the compiler does. It returns nil where that is undefined.
func fold(op syntax.Token, a, b *big.Rat) *big.Rat {
	result := new(big.Rat)
	switch {
	case op == syntax.Div && b.Sign() != 0:
		return result.Quo(a, b)
	case op == syntax.Pow && b.IsInt() && b.Num().IsInt64():
		return power(a, b.Num().Int64())
	case a.IsInt() && b.IsInt():
		if whole := foldIntegers(op, a.Num(), b.Num()); whole != nil {
			return result.SetInt(whole)
		}
	case op == syntax.Add:
		return result.Add(a, b)
	case op == syntax.Sub:
		return result.Sub(a, b)
	case op == syntax.Mul:
		return result.Mul(a, b)
	}
	return nil
}

func power(base *big.Rat, exponent int64) *big.Rat {
	size, width := max(exponent, -exponent), int64(max(base.Num().BitLen(), base.Denom().BitLen())-1)
	if size < 0 || size > longestRational || size*width > longestRational || exponent < 0 && base.Sign() == 0 {
		return nil
	}
	result := new(big.Rat).SetInt(new(big.Int).Exp(base.Num(), big.NewInt(size), nil))
	if !base.IsInt() {
		result.SetFrac(result.Num(), new(big.Int).Exp(base.Denom(), big.NewInt(size), nil))
	}
	if exponent < 0 {
		result.Inv(result)
	}
	return result
}

func foldIntegers(op syntax.Token, a, b *big.Int) *big.Int {
	result := new(big.Int)
	shifts := b.IsUint64() && b.Uint64() <= longestRational
	switch {
	case op == syntax.Add:
		return result.Add(a, b)
	case op == syntax.Sub:
		return result.Sub(a, b)
	case op == syntax.Mul:
		return result.Mul(a, b)
	case op == syntax.Mod && b.Sign() != 0:
		return result.Rem(a, b)
	case op == syntax.BitAnd:
		return result.And(a, b)
	case op == syntax.BitOr:
		return result.Or(a, b)
	case op == syntax.BitXor:
		return result.Xor(a, b)
	case op == syntax.Shl && shifts:
		return result.Lsh(a, uint(b.Uint64()))
	case op == syntax.Shr && shifts:
		return result.Rsh(a, uint(b.Uint64()))
	}
	return nil
}

// constant evaluates an array's length or a layout's base, which may name constants. It returns nil if it cannot.
func (u *Unit) constant(e *syntax.Expr, depth int) *big.Rat {
	const deepest = 16 // ends a cycle of constants
	e = e.Unparen()
	info := u.Info(e)
	if info.Type.Value != nil || depth > deepest {
		return info.Type.Value
	}
	if variable, ok := info.Ref.(*Variable); ok && variable.Mutability == syntax.Constant && variable.Value != nil {
		variable.checkValue()
		return variable.Unit.constant(variable.Value, depth+1)
	}
	switch {
	case e.Kind == syntax.BinaryExpr:
		a, b := u.constant(e.X, depth+1), u.constant(e.Y, depth+1)
		if a == nil || b == nil {
			return nil
		}
		if value := fold(e.Op, a, b); rational(value).Kind == Rational {
			return new(big.Rat).SetInt(new(big.Int).Quo(value.Num(), value.Denom()))
		}
	case e.Kind == syntax.CallExpr && len(e.Args) == 1 && e.X.Text == "erc7201" && e.Args[0].Kind == syntax.StringExpr:
		return new(big.Rat).SetInt(NamespaceSlot(e.Args[0].Bytes()))
	case e.Kind == syntax.CallExpr && len(e.Args) == 1 && e.X.Kind == syntax.ElementaryType:
		return u.constant(e.Args[0], depth+1)
	}
	return nil
}

// NamespaceSlot returns the root of an ERC-7201 storage namespace.
func NamespaceSlot(id string) *big.Int {
	digest := keccak.Sum([]byte(id))
	previous := new(big.Int).SetBytes(digest[:])
	digest = keccak.Sum(previous.Sub(previous, big.NewInt(1)).FillBytes(digest[:]))
	digest[31] = 0
	return new(big.Int).SetBytes(digest[:])
}
