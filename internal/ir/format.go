package ir

import (
	"fmt"
	"strings"
)

var opcodeNames = [...]string{
	Const: "const", Text: "text", Param: "arg", Symbol: "symbol", Unknown: "unknown", Caller: "caller", TxOrigin: "origin",
	Deployer: "deployer", Self: "this", CallValue: "value", CallData: "calldata", Timestamp: "time", BlockNumber: "block",
	Coinbase: "coinbase", PrevRandao: "prevrandao", GasLimit: "gaslimit", BaseFee: "basefee", GasPrice: "gasprice",
	GasLeft: "gasleft", ChainID: "chainid", BlockHash: "blockhash", Balance: "balance", CodeSize: "codesize",
	Add: "+", Sub: "-", Mul: "*", Div: "/", Mod: "%", Exp: "**", Shl: "<<", Shr: ">>", BitAnd: "&", BitOr: "|", BitXor: "^",
	Narrow: "narrow", Less: "<", Equal: "==", Not: "!", And: "&&", Or: "||", Select: "select", Place: "place", Load: "load",
	Varying: "varying", List: "list", Encode: "encode", Hash: "hash", Signer: "signer", Array: "array", With: "with",
	Get: "get", Len: "len", Result: "result", Success: "success", Func: "func",
}

func (op Opcode) String() string { return opcodeNames[op] }

// String spells a value out to a limited depth, for tests and debugging.
func (v *Value) String() string { return v.spell(9) }

func (v *Value) spell(depth int) string {
	if v == nil {
		return ""
	}
	if depth--; depth < 0 {
		return "…"
	}
	switch v.Op {
	case Const:
		if v.Bits > 128 {
			return v.Num.Hex()
		}
		return v.Num.Dec()
	case Param, Symbol, Unknown, Text:
		return fmt.Sprint(v.Op, v.Aux)
	case Place, Load:
		parts := []string{v.Var.String()}
		for _, key := range v.Keys() {
			parts = append(parts, "["+key.spell(depth)+"]")
		}
		return strings.Join(parts, "")
	case Not:
		return "!" + v.X.spell(depth+1)
	case Select:
		return "(" + v.X.spell(depth) + " ? " + v.Y.spell(depth) + " : " + v.Z.spell(depth) + ")"
	case List:
		return strings.TrimSuffix(v.X.spell(depth)+", "+v.Y.spell(depth+1), ", ")
	case Result:
		return v.Source.Call.Name + "(" + v.X.spell(depth) + ")"
	}
	switch {
	case v.X == nil:
		return v.Op.String()
	case v.Op >= Add && v.Op <= Or && v.Y != nil:
		return "(" + v.X.spell(depth) + " " + v.Op.String() + " " + v.Y.spell(depth) + ")"
	}
	return v.Op.String() + "(" + strings.TrimRight(v.X.spell(depth)+", "+v.Y.spell(depth)+", "+v.Z.spell(depth), ", ") + ")"
}

// String spells an operation out, for tests and debugging.
func (o *Op) String() string {
	switch o.Kind {
	case Read:
		return "read " + o.Place.String()
	case Write:
		return fmt.Sprintf("%v = %v", o.Place, o.Value)
	case Invoke:
		call := o.Call
		kind := [...]string{Plain: "call", Static: "staticcall", Delegate: "delegatecall", Create: "create"}[call.Kind]
		return fmt.Sprintf("%s %v.%s%v ether %v", kind, call.Target, call.Name, call.Args, call.Ether)
	}
	kind := [...]string{Branch: "branch", Fail: "fail if", Compute: "compute", Emit: "emit", Destruct: "destruct", Halt: "halt", Opaque: "opaque"}
	return strings.TrimSpace(kind[o.Kind] + " " + o.Value.String())
}
