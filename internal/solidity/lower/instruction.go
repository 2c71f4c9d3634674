package lower

import (
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// instruction lowers an instruction of inline assembly.
func (l *lowerer) instruction(name string, args []*ir.Value) *ir.Value {
	var result *ir.Value
	switch len(args) {
	case 0:
		result = l.nullary(name)
	case 1:
		result = l.unaryInstruction(name, args[0])
	case 2:
		result = l.binaryInstruction(name, args[0], args[1])
	}
	if result == nil {
		result = l.otherInstruction(name, args)
	}
	return result
}

func (l *lowerer) nullary(name string) *ir.Value {
	if op, ok := environment[name]; ok {
		return l.env(op)
	}
	switch name {
	case "selfbalance":
		return l.Balance(l.Env(ir.Self))
	case "calldatasize":
		return l.Len(l.Env(ir.CallData))
	case "returndatasize":
		if l.returned != nil && l.returned.Op == ir.Signer {
			return l.Select(l.returned, l.Int(32), l.False)
		} else if l.returned != nil {
			return l.Len(l.returned)
		}
	case "stop":
		l.Finish(ir.Halt, nil)
	case "invalid":
		l.Revert()
	}
	return nil
}

func (l *lowerer) unaryInstruction(name string, x *ir.Value) *ir.Value {
	switch name {
	case "iszero":
		return l.Not(x)
	case "not":
		return l.BitNot(x)
	case "pop":
		return l.False
	case "mload":
		return l.loadWord(x)
	case "sload":
		return l.Read(l.slot(ir.Persistent, x))
	case "tload":
		return l.Read(l.slot(ir.Transient, x))
	case "calldataload":
		if l.isAppendedArgument(x) {
			return l.Unknown(256)
		}
		return l.Get(l.Env(ir.CallData), x, 256)
	case "balance":
		return l.Balance(x)
	case "extcodesize":
		return l.Apply(ir.CodeSize, x)
	case "extcodehash":
		return l.Hash(l.Apply(ir.CodeSize, x))
	case "blockhash":
		return l.Apply(ir.BlockHash, x)
	case "selfdestruct", "suicide":
		l.Finish(ir.Destruct, x)
	}
	return nil
}

// isAppendedArgument reports whether a position in the call data is among the fixed arguments that a clone
// appends, before two bytes that give their length. The caller does not choose those.
func (l *lowerer) isAppendedArgument(position *ir.Value) bool {
	return l.FindData(position, ir.FromInput, func(v *ir.Value) bool {
		return v.Op == ir.Get && v.X.Op == ir.CallData && v.Y.Op == ir.Sub && v.Y.X.Op == ir.Len && v.Y.Y == l.Int(2)
	}) != nil
}

// slot finds a computed slot's place. The slot of an array holds its length.
func (l *lowerer) slot(space ir.Space, slot *ir.Value) *ir.Value {
	place := l.PlaceAt(space, slot)
	if place.Op == ir.Place && place.Var.Shape == ir.Sequence {
		return l.Length(place)
	}
	return place
}

// loadWord reads memory. Beyond the words that this block stored, a pointer stands for what it points to.
func (l *lowerer) loadWord(at *ir.Value) *ir.Value {
	switch word := l.memory.Load(at); {
	case word != nil:
		return word
	case at == l.Int(0x40):
		// It is not kept among the stored words, or it would pass for an argument of a call that is built over it.
		if l.freePointer == nil {
			l.freePointer = l.Unknown(256)
		}
		return l.freePointer
	case at.Op == ir.Const:
		word = l.Unknown(256)
		l.memory.Store(at, word)
		return word
	case at.Op == ir.Add && at.Y.Op == ir.Const:
		return l.Get(at.X, l.List(at.Y), 256)
	case at.Op == ir.Add:
		return l.Get(at, l.False, 256)
	}
	return l.lengthOf(at)
}

var binaryInstructions = map[string]struct {
	op               ir.Opcode
	signed, reversed bool
}{
	"add": {op: ir.Add}, "sub": {op: ir.Sub}, "mul": {op: ir.Mul}, "div": {op: ir.Div}, "mod": {op: ir.Mod}, "exp": {op: ir.Exp},
	"sdiv": {op: ir.Div, signed: true}, "smod": {op: ir.Mod, signed: true},
	"and": {op: ir.BitAnd}, "or": {op: ir.BitOr}, "xor": {op: ir.BitXor},
	"shl": {op: ir.Shl, reversed: true}, "shr": {op: ir.Shr, reversed: true}, "sar": {op: ir.Shr, signed: true, reversed: true},
}

func (l *lowerer) binaryInstruction(name string, x, y *ir.Value) *ir.Value {
	if instruction, ok := binaryInstructions[name]; ok {
		if instruction.reversed {
			x, y = y, x
		}
		return l.operate(instruction.op, x, y, ir.Arithmetic{Bits: 256, Signed: instruction.signed})
	}
	switch name {
	case "eq":
		return l.Equal(x, y)
	case "lt", "slt":
		return l.compare(syntax.Less, x, y, name == "slt")
	case "gt", "sgt":
		return l.compare(syntax.Greater, x, y, name == "sgt")
	case "keccak256", "sha3":
		return l.Hash(l.region(x, y))
	case "signextend":
		return y
	case "mstore":
		l.memory.Store(x, y)
	case "sstore":
		l.Write(l.slot(ir.Persistent, x), y)
	case "tstore":
		l.Write(l.slot(ir.Transient, x), y)
	case "revert":
		l.Revert()
	case "return":
		l.Finish(ir.Halt, l.region(x, y))
	default:
		return nil
	}
	return l.False
}

// region returns the content of a range of memory.
func (l *lowerer) region(at, size *ir.Value) *ir.Value {
	if words := l.memory.Words(at, size); len(words) > 0 || size.IsZero() {
		return l.Encode(false, words...)
	}
	if at.Op == ir.Add && at.Y == l.Int(32) { // the data of a bytes, past its length
		return at.X
	}
	return l.Unknown(256, at)
}

func (l *lowerer) otherInstruction(name string, args []*ir.Value) *ir.Value {
	switch count := len(args); {
	case count == 7 && name == "call":
		return l.callInstruction(&ir.Call{Ether: args[2]}, args)
	case count == 7 && name == "callcode", count == 6 && name == "delegatecall":
		return l.callInstruction(&ir.Call{Kind: ir.Delegate}, args)
	case count == 6 && name == "staticcall":
		return l.callInstruction(&ir.Call{Kind: ir.Static}, args)
	case count == 3 && name == "create", count == 4 && name == "create2":
		return l.Result(l.Invoke(&ir.Call{Kind: ir.Create, Ether: args[0], Data: l.region(args[1], args[2])}, false), 160)
	case count == 3 && name == "calldatacopy":
		l.memory.Store(args[0], l.Get(l.Env(ir.CallData), args[1], 256))
	case count == 3 && name == "returndatacopy" && l.returned != nil:
		l.memory.Store(args[0], l.returned)
	case name == "addmod", name == "mulmod":
		return l.modular(name, args)
	case count >= 2 && len(name) == 4 && name[:3] == "log":
		l.Record(ir.Emit, l.List(args[2:]...))
	}
	return l.Unknown(256, args...)
}

// callInstruction takes gas, target, [value,] input, its size, output, its size.
func (l *lowerer) callInstruction(call *ir.Call, args []*ir.Value) *ir.Value {
	const ecrecover = 1
	ranges := args[len(args)-4:]
	input, size, output, outputSize := ranges[0], ranges[1], ranges[2], ranges[3]
	if call.Target = l.Narrow(args[1], 160); args[0].Data&ir.FromGas == 0 {
		call.Gas = args[0]
	}
	if call.Target == l.Int(ecrecover) {
		// It always succeeds, and answers nothing to a bad signature.
		l.returned = l.Apply(ir.Signer, l.List(l.memory.Words(input, size)...))
		l.memory.Store(output, l.returned)
		return l.True
	}
	if l.memory.Input(call, input, size) {
		call.Name = l.selectorNames[call.Selector]
	} else if !size.IsZero() {
		l.setInput(call, l.region(input, size))
	}
	if l.returned = l.Result(l.Invoke(call, true), 256); !outputSize.IsZero() {
		l.memory.Store(output, l.returned)
	}
	return call.Success
}
