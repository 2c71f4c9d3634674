// Package ir describes what a contract does, with no trace of the language it was written in.
//
// Each entry point is one list of operations over an acyclic graph of blocks: internal calls and
// modifiers are expanded in place, and a loop's body appears once. Operands are Values, immutable
// expressions over the state in which the transaction began. Equal expressions are one Value,
// so they compare with ==.
package ir

import "github.com/holiman/uint256"

// Opcode says what a Value computes, and from which operands.
type Opcode uint8

// The opcodes.
const (
	Const   Opcode = iota // Num
	Text                  // a literal string; see Builder.TextOf
	Param                 // argument number Aux of an entry point
	Symbol                // stands for something in a what-if question; Aux tells them apart
	Unknown               // not modelled; X lists what it may depend on

	Caller
	TxOrigin
	Deployer // the caller of the constructor
	Self
	CallValue
	CallData
	Timestamp
	BlockNumber
	Coinbase
	PrevRandao
	GasLimit
	BaseFee
	GasPrice
	GasLeft
	ChainID
	BlockHash // of block X
	Balance   // ether held by X; Aux counts the calls made before
	CodeSize  // of the account X

	Add
	Sub
	Mul
	Div // this, Mod, Shr and Less are signed if Aux is Signed
	Mod
	Exp
	Shl // X << Y
	Shr
	BitAnd
	BitOr
	BitXor
	Narrow // X cut to Aux bits

	Less // the only ordering: a >= b is Not(Less(a, b))
	Equal
	Not
	And
	Or
	Select // X ? Y : Z

	Place   // the storage of Var; within X, at key Y, if it has a parent and a key
	Load    // what place X held when the transaction began
	Varying // a local that a loop changes, in some round; X is its value before the loop

	List   // X, then the rest in Y
	Encode // the ABI encoding of list X; Aux is Packed or 0
	Hash   // of X
	Signer // the address recovered from list X: hash, v, r, s
	Array  // X zeros, in memory
	With   // the struct or array X, with member Y replaced by Z
	Get    // member Y of the struct or array X
	Len    // of the array X

	Result  // result number Aux of the call Source; X lists its target and arguments
	Success // whether the call Source succeeded
	Func    // an internal function, numbered by the front end in Aux
)

// Values of Aux.
const (
	Signed = 1
	Packed = 1
)

// Origin is a set of the sources that a value draws on.
type Origin uint32

// The origins.
const (
	FromCaller Origin = 1 << iota
	FromTxOrigin
	FromDeployer
	FromSelf
	FromInput // parameters and call data
	FromCallValue
	FromTime
	FromBlockNumber
	FromBlockData // what a block's maker chooses: its hash, randomness, beneficiary, gas limit or fee
	FromGas
	FromChainID
	FromBalance
	FromCodeSize
	FromStorage
	FromCall
	FromHash
	FromSigner
	FromLoop
	FromUnknown
	FromActor    // a Symbol for an account
	FromQuantity // a Symbol for a number

	FromAnything = ^Origin(0)
)

var ownOrigin = [Func + 1]Origin{
	Param: FromInput, Unknown: FromUnknown, Caller: FromCaller, TxOrigin: FromTxOrigin, Deployer: FromDeployer, Self: FromSelf,
	CallValue: FromCallValue, CallData: FromInput, Timestamp: FromTime, BlockNumber: FromBlockNumber,
	Coinbase: FromBlockData, PrevRandao: FromBlockData, GasLimit: FromBlockData, BaseFee: FromBlockData, BlockHash: FromBlockData,
	GasPrice: FromGas, GasLeft: FromGas, ChainID: FromChainID, Balance: FromBalance, CodeSize: FromCodeSize,
	Load: FromStorage, Varying: FromLoop, Hash: FromHash, Signer: FromSigner, Result: FromCall, Success: FromCall,
}

// Value is an expression. Make one only through a Builder, and never change it.
type Value struct {
	Op Opcode
	// Ref says that the value is a Place, or a Select between places.
	Ref bool
	// Bits bounds the value: it is below 2**Bits. Conditions have one bit.
	Bits uint16
	Aux  int32
	ID   int32 // dense within the contract; operands have lower IDs
	// Data is the origins that flow into the value. Any adds those that only choose or
	// look it up: the condition of a Select, a key in storage, the arguments of a call.
	Data, Any Origin
	hash      uint32
	variables uint64 // a filter over the variables that it mentions

	X, Y, Z *Value
	Var     *Variable // of a Place or a Load
	Num     *uint256.Int
	Source  *Op
}

// IsZero reports whether v is the constant 0, or false.
func (v *Value) IsZero() bool { return v.Op == Const && v.Num.IsZero() }

// IsTrue reports whether v is a constant other than 0.
func (v *Value) IsTrue() bool { return v.Op == Const && !v.Num.IsZero() }

// Uint64 returns the value of a constant that is small enough.
func (v *Value) Uint64() (uint64, bool) {
	if v.Op != Const || !v.Num.IsUint64() {
		return 0, false
	}
	return v.Num.Uint64(), true
}

// Items returns the members of a List. Any other value is a list of itself, and nil is empty.
func (v *Value) Items() (items []*Value) {
	if v != nil && v.Op != List {
		return []*Value{v}
	}
	for ; v != nil; v = v.Y {
		items = append(items, v.X)
	}
	return items
}

// Keys returns the keys of a Place, or of the place of a Load, outermost first.
func (v *Value) Keys() []*Value {
	if v.Op == Load {
		v = v.X
	}
	if v.X == nil {
		return nil
	}
	if v.Y == nil {
		return v.X.Keys()
	}
	return append(v.X.Keys(), v.Y)
}

// HasKey reports whether a Place, or the place of a Load, has a key that matches.
func (v *Value) HasKey(matches func(key *Value) bool) bool {
	if v.Op == Load {
		v = v.X
	}
	for ; v != nil; v = v.X {
		if v.Y != nil && matches(v.Y) {
			return true
		}
	}
	return false
}

// Other returns the operand of a two-operand value that is not the given one, or nil if neither is.
func (v *Value) Other(operand *Value) *Value {
	switch operand {
	case v.X:
		return v.Y
	case v.Y:
		return v.X
	}
	return nil
}

// Bare strips conversions to a narrower type.
func (v *Value) Bare() *Value {
	for v.Op == Narrow {
		v = v.X
	}
	return v
}

// MayMention is a quick test: if it is false, v mentions no place of the variable.
func (v *Value) MayMention(variable *Variable) bool { return v.variables&variable.bit() != 0 }
