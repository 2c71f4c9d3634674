package lower

import (
	"math/big"
	"strings"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/keccak"
	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// environment has what the transaction and its block provide, under Solidity's names and assembly's.
var environment = map[string]ir.Opcode{
	"msg.sender": ir.Caller, "caller": ir.Caller, "tx.origin": ir.TxOrigin, "origin": ir.TxOrigin,
	"this": ir.Self, "address": ir.Self, "msg.value": ir.CallValue, "callvalue": ir.CallValue, "msg.data": ir.CallData,
	"now": ir.Timestamp, "block.timestamp": ir.Timestamp, "timestamp": ir.Timestamp,
	"block.number": ir.BlockNumber, "block.slotnum": ir.BlockNumber, "number": ir.BlockNumber, "slotnum": ir.BlockNumber,
	"block.coinbase": ir.Coinbase, "coinbase": ir.Coinbase, "block.gaslimit": ir.GasLimit, "gaslimit": ir.GasLimit,
	"block.difficulty": ir.PrevRandao, "block.prevrandao": ir.PrevRandao, "difficulty": ir.PrevRandao, "prevrandao": ir.PrevRandao,
	"block.basefee": ir.BaseFee, "block.blobbasefee": ir.BaseFee, "basefee": ir.BaseFee, "blobbasefee": ir.BaseFee,
	"tx.gasprice": ir.GasPrice, "gasprice": ir.GasPrice, "msg.gas": ir.GasLeft, "gasleft": ir.GasLeft, "gas": ir.GasLeft,
	"block.chainid": ir.ChainID, "chainid": ir.ChainID,
}

func (l *lowerer) env(op ir.Opcode) *ir.Value {
	if l.Entry.Kind == ir.Constructor && (op == ir.Caller || op == ir.TxOrigin) {
		op = ir.Deployer
	}
	return l.Env(op)
}

func (l *lowerer) builtinValue(e *syntax.Expr, name string) *ir.Value {
	if op, ok := environment[name]; ok {
		return l.env(op)
	}
	switch name {
	case "msg.sig":
		if l.Entry.Kind == ir.Function {
			return l.selector(l.Entry.Selector, l.Entry.Name)
		}
		return l.Get(l.Env(ir.CallData), l.False, 256)
	case "address.balance":
		return l.Balance(l.eval(e.X))
	case "address.code":
		return l.Get(l.Apply(ir.CodeSize, l.eval(e.X)), l.False, 256)
	case "address.codehash":
		return l.Hash(l.Apply(ir.CodeSize, l.eval(e.X)))
	case "function.selector":
		return l.selectorOf(e.X)
	case "type.min", "type.max":
		return l.limit(l.typeOf(e), name == "type.max")
	case "type.interfaceId", "type.name", "type.creationCode", "type.runtimeCode":
		return l.Hash(l.Text(l.frame.unit.Source.Slice(e.Span))) // some constant
	}
	return l.Unknown(256)
}

func (l *lowerer) selectorOf(function *syntax.Expr) *ir.Value {
	switch ref := l.info(function).Ref.(type) {
	case *sema.Function:
		if ref.Kind == syntax.Event {
			return l.Hash(l.Text(ref.Signature()))
		}
		return l.selector(ref.Selector(), ref.Name.Text)
	case *sema.Variable:
		if !ref.Local && ref.Visibility == syntax.Public {
			return l.selector(keccak.Selector(ref.Signature()), ref.Name.Text)
		}
	}
	return l.Unknown(256)
}

func (l *lowerer) limit(t *sema.Type, greatest bool) *ir.Value {
	var bound uint256.Int
	switch {
	case t.Kind == sema.Int:
		if bound.Lsh(uint256.NewInt(1), uint(t.Bits-1)); !greatest {
			return l.Const(bound.Neg(&bound))
		}
	case !greatest:
		return l.False
	case t.Kind == sema.Enum:
		bound.SetUint64(uint64(len(t.Fields)))
	default:
		bound.Lsh(uint256.NewInt(1), uint(bitsOf(t)))
	}
	return l.Const(bound.SubUint64(&bound, 1))
}

func (l *lowerer) builtinCall(site *callSite, name string) *ir.Value {
	switch name {
	case "require", "assert":
		if len(site.Args) > 0 {
			cond := l.eval(site.Args[0])
			l.at(site.Span)
			if fail := l.Require(cond); fail != nil {
				fail.Assertion = name == "assert"
			}
		}
		return l.False
	case "revert":
		l.at(site.Span)
		l.Revert()
		return l.False
	case "address.transfer", "address.send":
		return l.payment(site, name == "address.send")
	case "address.call":
		return l.lowLevelCall(site, ir.Plain)
	case "address.staticcall":
		return l.lowLevelCall(site, ir.Static)
	case "address.delegatecall", "address.callcode":
		return l.lowLevelCall(site, ir.Delegate)
	case "array.push", "array.pop":
		return l.resize(site, name == "array.push")
	case "abi.decode":
		return l.decode(site)
	case "abi.encodeCall":
		if len(site.Args) == 2 {
			return l.Encode(true, append([]*ir.Value{l.selectorOf(site.Args[0])}, l.eval(site.Args[1]).Items()...)...)
		}
	}
	args := l.evalCopies(site.Args)
	l.at(site.Span)
	return l.builtinOf(site, name, args)
}

// builtinOf applies a builtin that needs nothing but the values of its arguments.
func (l *lowerer) builtinOf(site *callSite, name string, args []*ir.Value) *ir.Value {
	switch name {
	case "gasleft":
		return l.Env(ir.GasLeft)
	case "abi.encode":
		return l.Encode(false, args...)
	case "abi.encodePacked", "bytes.concat", "string.concat":
		return l.Encode(true, args...)
	}
	if len(args) == 0 {
		return l.Unknown(256)
	}
	switch name {
	case "keccak256", "sha3":
		if len(args) == 1 {
			return l.Hash(args[0])
		}
		return l.Hash(l.Encode(true, args...))
	case "sha256", "ripemd160":
		return l.Hash(l.Encode(true, append(args, l.Text(name))...))
	case "abi.encodeWithSelector", "abi.encodeWithSignature":
		if args[0].Op == ir.Text {
			function, _, _ := strings.Cut(l.TextOf(args[0]), "(")
			args[0] = l.selector(keccak.Selector(l.TextOf(args[0])), function)
		} else if t := l.typeOf(site.Args[0]); t.Kind == sema.Rational {
			args[0] = l.Binary(ir.Shl, args[0], l.Int(224))
		}
		return l.Encode(true, args...)
	case "ecrecover":
		return l.Apply(ir.Signer, l.List(args...))
	case "blockhash", "block.blockhash":
		return l.Apply(ir.BlockHash, args[0])
	case "selfdestruct", "suicide":
		l.Finish(ir.Destruct, args[0])
	case "value.wrap", "value.unwrap":
		return args[0]
	case "addmod", "mulmod":
		return l.modular(name, args)
	case "erc7201":
		if args[0].Op == ir.Text {
			return l.number(new(big.Rat).SetInt(sema.NamespaceSlot(l.TextOf(args[0]))))
		}
	}
	return l.Unknown(256, args...)
}

// modular is opaque on constants, where wrapping first would give the wrong number.
func (l *lowerer) modular(name string, args []*ir.Value) *ir.Value {
	if len(args) != 3 || args[0].Op == ir.Const && args[1].Op == ir.Const {
		return l.Unknown(256, args...)
	}
	op := ir.Add
	if name == "mulmod" {
		op = ir.Mul
	}
	return l.Binary(ir.Mod, l.Binary(op, args[0], args[1]), args[2])
}

func (l *lowerer) resize(site *callSite, grows bool) *ir.Value {
	array, t := l.eval(site.callee.X), l.typeOf(site.callee.X)
	var item *ir.Value
	if len(site.Args) > 0 && t.Elem != nil {
		item = l.evalAs(site.Args[0], t.Elem)
	}
	switch l.at(site.Span); {
	case !array.Ref || t.Elem == nil:
		return l.Unknown(256)
	case !grows:
		l.Write(l.Length(array), l.Binary(ir.Sub, l.Read(l.Length(array)), l.True))
		return l.False
	}
	place, length := l.appendTo(array, t, item)
	if item == nil {
		return l.get(target{t: t.Elem, place: place})
	}
	return length
}

func (l *lowerer) decode(site *callSite) *ir.Value {
	if len(site.Args) == 0 {
		return l.Unknown(256)
	}
	data, types := l.evalCopies(site.Args[:1])[0], []*sema.Type{l.typeOf(site.Expr)}
	if types[0].Kind == sema.Tuple {
		types = types[0].Parts
	}
	parts := make([]*ir.Value, len(types))
	for i, t := range types {
		parts[i] = l.Get(data, l.Int(uint64(i)), bitsOf(t))
	}
	return l.tuple(parts)
}
