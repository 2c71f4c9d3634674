package sema

import (
	"cmp"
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
		t.Bits = 4 * (len(digits) - strings.Count(digits, "_")) // decides which bytesN it converts to
		if t.Bits == addressType.Bits {
			t.Kind = Address
		}
	}
	return t
}

func rational(value *big.Rat) *Type {
	if value == nil || value.Num().BitLen() > longestRational || !value.IsInt() && value.Denom().BitLen() > longestRational {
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
	case op == syntax.Mod && b.Sign() != 0:
		result.Quo(a, b)
		result.SetInt(new(big.Int).Quo(result.Num(), result.Denom()))
		return result.Sub(a, result.Mul(result, b))
	}
	return nil
}

func foldUnary(op syntax.Token, a *big.Rat) *big.Rat {
	switch op {
	case syntax.Add:
		return a
	case syntax.Sub:
		return new(big.Rat).Neg(a)
	case syntax.BitNot:
		return new(big.Rat).SetInt(new(big.Int).Not(a.Num()))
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

// notConstant marks a variable whose value could not be worked out.
var notConstant = new(big.Rat)

// constant evaluates an array's length or a layout's base, which may name constants; waiting
// counts those that led here. It returns nil if it cannot.
func (u *Unit) constant(e *syntax.Expr, waiting int) *big.Rat {
	e = e.Unparen()
	info := u.Info(e)
	if info.Type.Kind == Rational {
		return info.Type.Value
	}
	if variable, ok := info.Ref.(*Variable); ok && variable.Mutability == syntax.Constant && variable.Value != nil {
		return variable.constantValue(waiting)
	}
	var value *big.Rat
	switch {
	case e.Kind == syntax.BinaryExpr:
		if a := u.constant(e.X, waiting); a != nil {
			if b := u.constant(e.Y, waiting); b != nil {
				value = fold(e.Op, a, b)
			}
		}
	case e.Kind == syntax.UnaryExpr:
		if operand := u.constant(e.X, waiting); operand != nil {
			value = foldUnary(e.Op, operand)
		}
	case e.Kind != syntax.CallExpr || len(e.Args) != 1:
	case e.X.Text == "erc7201":
		if id := u.constantString(e.Args[0]); id != nil {
			value = new(big.Rat).SetInt(NamespaceSlot(id.Bytes()))
		}
	case e.X.Kind == syntax.ElementaryType:
		value = u.constant(e.Args[0], waiting)
	}
	if rational(value).Kind != Rational {
		return nil
	}
	return new(big.Rat).SetInt(new(big.Int).Quo(value.Num(), value.Denom())) // typed division truncates
}

// constantValue remembers its answer, since a chain of constants that each name the last twice would take exponential time.
func (v *Variable) constantValue(waiting int) *big.Rat {
	value := v.constant.Load()
	if value == nil && waiting < mostWaiting { // the limit ends a cycle
		v.checkValue()
		value = cmp.Or(v.Unit.constant(v.Value, waiting+1), notConstant)
		v.constant.Store(value)
	}
	if value == notConstant {
		return nil
	}
	return value
}

// constantString returns the literal that e is, or names through constants, or nil.
func (u *Unit) constantString(e *syntax.Expr) *syntax.Expr {
	for range mostWaiting {
		if e = e.Unparen(); e.Kind == syntax.StringExpr {
			return e
		}
		variable, ok := u.Info(e).Ref.(*Variable)
		if !ok || variable.Value == nil {
			break
		}
		variable.checkValue()
		u, e = variable.Unit, variable.Value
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
