package lift

import (
	"slices"

	"github.com/holiman/uint256"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/ir"
)

var environment = [256]ir.Opcode{
	evm.ADDRESS: ir.Self, evm.ORIGIN: ir.TxOrigin, evm.CALLER: ir.Caller, evm.CALLVALUE: ir.CallValue, evm.GASPRICE: ir.GasPrice,
	evm.COINBASE: ir.Coinbase, evm.TIMESTAMP: ir.Timestamp, evm.NUMBER: ir.BlockNumber, evm.PREVRANDAO: ir.PrevRandao,
	evm.GASLIMIT: ir.GasLimit, evm.CHAINID: ir.ChainID, evm.BASEFEE: ir.BaseFee, evm.BLOBBASEFEE: ir.BaseFee, evm.GAS: ir.GasLeft,
}

func (l *lifter) pushedValue(pc int) *ir.Value {
	if l.constants[pc] == nil {
		value := evm.At(l.code, pc).Value()
		if value.IsZero() && l.solidity && evm.Op(l.code[pc]) == evm.PUSH32 && l.compiler >= firstWithImmutables {
			return l.immutable(pc)
		}
		l.constants[pc] = l.Const(&value)
	}
	return l.constants[pc]
}

// instruction carries out anything but a jump or a move on the stack.
func (l *lifter) instruction(op evm.Op) {
	pops, pushes := op.Stack()
	var operands [7]*ir.Value
	args := operands[:pops]
	for i := range args {
		args[i] = l.stack[len(l.stack)-1-i]
	}
	l.stack = l.stack[:len(l.stack)-pops]
	var result *ir.Value
	switch {
	case environment[op] != ir.Const:
		result = l.Env(environment[op])
	case op == evm.STOP:
		l.finish(nil)
	case op < evm.KECCAK256:
		result = l.calculate(op, args)
	case op >= evm.LOG0:
		l.at(l.pc)
		result = l.effect(op, args)
	default:
		result = l.access(op, args)
	}
	if pushes > 0 {
		if result == nil {
			result = l.Unknown(256, args...)
		}
		l.stack = append(l.stack, result)
	}
}

func (l *lifter) calculate(op evm.Op, args []*ir.Value) *ir.Value {
	if len(args) == 0 {
		return nil
	}
	x, y := args[0], l.False
	if len(args) > 1 {
		y = args[1]
	}
	if op == evm.SHL || op == evm.SHR || op == evm.SAR || op == evm.SIGNEXTEND || op == evm.BYTE {
		x, y = y, x
	}
	if l.surveying {
		l.noteUse(op, x, y, true)
		l.noteUse(op, y, x, false)
	} else if part := l.unpacked(op, x, y); part != nil {
		return part
	}
	if x == y && x.Any&ir.FromStorage != 0 && (op == evm.EQ || op == evm.SUB || op == evm.XOR) && l.State != nil {
		l.at(l.pc) // the test folds away, but a lock that counts is known by it
		test := l.Record(ir.Compute, l.True)
		test.Opcode, test.X, test.Y = ir.Equal, x, y
	}
	if opcode, signed, ok := op.Arithmetic(); ok {
		return l.operate(opcode, x, y, signed)
	}
	switch op {
	case evm.ISZERO:
		return l.isZero(x)
	case evm.EQ:
		return l.Equal(x, y)
	case evm.LT:
		return l.Less(x, y)
	case evm.GT:
		return l.Less(y, x)
	case evm.SLT:
		return l.SignedLess(x, y)
	case evm.SGT:
		return l.SignedLess(y, x)
	case evm.NOT:
		return l.BitNot(x)
	case evm.SIGNEXTEND: // as in source, a signed number fills its word
		if x.Op == ir.Const && y.Op == ir.Const {
			return l.Const(new(uint256.Int).ExtendSign(x.Num, y.Num))
		}
		return x
	case evm.BYTE:
		return l.Narrow(l.Binary(ir.Shr, x, l.Binary(ir.Sub, l.Int(248), l.Binary(ir.Mul, y, l.Int(8)))), 8)
	case evm.ADDMOD, evm.MULMOD:
		if x.Op == ir.Const && y.Op == ir.Const { // wrapping first would give the wrong number
			return nil
		}
		opcode, _, _ := (op - evm.ADDMOD + evm.ADD).Arithmetic()
		return l.Binary(ir.Mod, l.Binary(opcode, x, y), args[2])
	}
	return nil
}

// isZero undoes the optimiser's spelling of x == type(uint256).max.
func (l *lifter) isZero(x *ir.Value) *ir.Value {
	if x.Op == ir.Add && x.Y == l.True && x.X.Bits == 256 {
		return l.Equal(x.X, l.BitNot(l.False))
	}
	return l.Not(x)
}

// computed is arithmetic that waits for the end of its block, to see whether it is the program's or part of a check.
type computed struct {
	op          ir.Opcode
	x, y, value *ir.Value
	signed      bool
	pc          int
}

func (l *lifter) operate(op ir.Opcode, x, y *ir.Value, signed bool) *ir.Value {
	if op == ir.Add && x.Op == ir.Const {
		x, y = y, x
	}
	if op == ir.Add && x.Op != ir.Const && y.Op == ir.Const && y.Num[3] == 1<<64-1 { // the optimiser's x - c
		op, y = ir.Sub, l.Const(new(uint256.Int).Neg(y.Num))
	}
	var value *ir.Value
	switch shift, known := y.Uint64(); {
	case signed:
		value = l.SignedBinary(op, x, y)
	case op == ir.Shr && known && shift >= uint64(x.Bits):
		return l.False
	default:
		value = l.Binary(op, x, y)
	}
	if op > ir.Exp || l.State == nil || value.Op == ir.Const || value == x || value == y {
		return value
	}
	if c := (computed{op, x, y, value, signed, l.pc}); l.checked {
		l.unsettled = append(l.unsettled, c)
	} else if !l.isPlumbing(c) {
		l.record(c, !l.solidity || l.nearOverflowCheck(l.running))
	}
	return value
}

// isPlumbing reports whether arithmetic only finds a place in memory or storage, or packs a word.
func (l *lifter) isPlumbing(c computed) bool {
	switch {
	case c.value.Data&ir.FromUnknown != 0, c.op == ir.Add && (isSlotLike(c.x) || isSlotLike(c.y)):
		return true
	case c.op == ir.Mul:
		_, x := byteShift(ir.Mul, c.x)
		_, y := byteShift(ir.Mul, c.y)
		return x || y || c.x == l.Int(wordSize) || c.y == l.Int(wordSize)
	}
	return l.mentionsSize(c.value)
}

func (l *lifter) record(c computed, checked bool) {
	l.at(c.pc)
	l.Compute(c.op, c.x, c.y, ir.Arithmetic{Bits: 256, Signed: c.signed, Checked: checked})
}

// recordChecked keeps the arithmetic whose result outlives a test for overflow. If none does, the operation follows the test.
func (l *lifter) recordChecked() {
	for _, c := range l.unsettled {
		if slices.Contains(l.stack, c.value) {
			l.record(c, true)
			l.checkedAfter = l.running
		}
	}
	l.unsettled = l.unsettled[:0]
}

// access carries out an instruction that reads the world, or uses memory or storage.
func (l *lifter) access(op evm.Op, args []*ir.Value) *ir.Value {
	switch op {
	case evm.KECCAK256:
		return l.hash(args[0], args[1])
	case evm.BALANCE:
		return l.Balance(l.Narrow(args[0], 160))
	case evm.SELFBALANCE:
		return l.Balance(l.Env(ir.Self))
	case evm.EXTCODESIZE:
		return l.Apply(ir.CodeSize, l.Narrow(args[0], 160))
	case evm.EXTCODEHASH:
		return l.Hash(l.Apply(ir.CodeSize, l.Narrow(args[0], 160)))
	case evm.BLOCKHASH:
		return l.Apply(ir.BlockHash, args[0])
	case evm.CODESIZE:
		return l.Int(uint64(len(l.code)))
	case evm.PC:
		return l.Int(uint64(l.pc))
	case evm.CALLDATASIZE:
		return l.Len(l.Env(ir.CallData))
	case evm.CALLDATALOAD:
		return l.loadInput(args[0])
	case evm.RETURNDATASIZE:
		return l.returnedSize()
	case evm.MLOAD:
		return l.load(args[0])
	case evm.SLOAD, evm.TLOAD:
		l.at(l.pc)
		return l.loadSlot(spaceOf(op), args[0], deepestChoice)
	case evm.SSTORE, evm.TSTORE:
		l.at(l.pc)
		l.storeSlot(spaceOf(op), args[0], args[1], deepestChoice)
	case evm.MSTORE:
		if l.surveying {
			l.noteUse(op, args[1], l.False, true)
		}
		l.store(args[0], args[1])
	case evm.MSTORE8:
		if at, known := offsetOf(args[0]); known {
			l.put(cell{at: at, size: 1, from: wordSize - 1, value: args[1]})
		}
	case evm.MCOPY:
		l.copyMemory(args[0], args[1], args[2])
	case evm.CALLDATACOPY:
		l.copyInput(args[0], args[1], args[2])
	case evm.CODECOPY:
		l.copyCode(args[0], args[1], args[2])
	case evm.RETURNDATACOPY:
		l.fill(args[0], args[2], l.returned())
	case evm.EXTCODECOPY:
		l.fill(args[1], args[3], l.Unknown(256, args[0]))
	}
	return nil
}

func spaceOf(op evm.Op) ir.Space {
	if op == evm.TLOAD || op == evm.TSTORE {
		return ir.Transient
	}
	return ir.Persistent
}

// effect carries out a log, a call, or an end.
func (l *lifter) effect(op evm.Op, args []*ir.Value) *ir.Value {
	switch op {
	case evm.CALL:
		return l.call(&ir.Call{Ether: args[2]}, args)
	case evm.CALLCODE, evm.DELEGATECALL:
		return l.call(&ir.Call{Kind: ir.Delegate}, args)
	case evm.STATICCALL:
		return l.call(&ir.Call{Kind: ir.Static}, args)
	case evm.CREATE, evm.CREATE2:
		return l.Result(l.Invoke(&ir.Call{Kind: ir.Create, Ether: args[0]}, false), 160)
	case evm.RETURN:
		l.finish(l.words(args[0], args[1]))
	case evm.SELFDESTRUCT:
		l.Record(ir.Destruct, l.Narrow(args[0], 160))
		l.finish(nil)
	default:
		if op.IsLog() && !l.surveying { // the first topic only names the event
			l.Record(ir.Emit, l.List(slices.Concat(args[min(3, len(args)):], l.words(args[0], args[1]))...))
		}
	}
	return nil
}

func (l *lifter) finish(results []*ir.Value) {
	l.exits = append(l.exits, exit{l.Leave(), results})
}
