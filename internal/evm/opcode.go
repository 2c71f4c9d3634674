// Package evm reads compiled contracts: their instructions, metadata, dispatcher and proxy patterns.
package evm

import (
	"fmt"
	"strconv"
)

// Op is the first byte of an instruction.
type Op byte

// The instructions, as of the Osaka upgrade.
const (
	STOP Op = iota
	ADD
	MUL
	SUB
	DIV
	SDIV
	MOD
	SMOD
	ADDMOD
	MULMOD
	EXP
	SIGNEXTEND
)

// Comparisons and operations on bits.
const (
	LT Op = 0x10 + iota
	GT
	SLT
	SGT
	EQ
	ISZERO
	AND
	OR
	XOR
	NOT
	BYTE
	SHL
	SHR
	SAR
	CLZ
	KECCAK256 Op = 0x20
)

// The transaction and its block.
const (
	ADDRESS Op = 0x30 + iota
	BALANCE
	ORIGIN
	CALLER
	CALLVALUE
	CALLDATALOAD
	CALLDATASIZE
	CALLDATACOPY
	CODESIZE
	CODECOPY
	GASPRICE
	EXTCODESIZE
	EXTCODECOPY
	RETURNDATASIZE
	RETURNDATACOPY
	EXTCODEHASH
	BLOCKHASH
	COINBASE
	TIMESTAMP
	NUMBER
	PREVRANDAO
	GASLIMIT
	CHAINID
	SELFBALANCE
	BASEFEE
	BLOBHASH
	BLOBBASEFEE
)

// The stack, memory, storage and jumps. PUSH1 to PUSH32, and the others with a number, are consecutive.
const (
	POP Op = 0x50 + iota
	MLOAD
	MSTORE
	MSTORE8
	SLOAD
	SSTORE
	JUMP
	JUMPI
	PC
	MSIZE
	GAS
	JUMPDEST
	TLOAD
	TSTORE
	MCOPY
	PUSH0
	PUSH1
	PUSH4  Op = 0x63
	PUSH32 Op = 0x7f
	DUP1   Op = 0x80
	DUP16  Op = 0x8f
	SWAP1  Op = 0x90
	SWAP16 Op = 0x9f
	LOG0   Op = 0xa0
	LOG4   Op = 0xa4
)

// Calls and ends.
const (
	CREATE Op = 0xf0 + iota
	CALL
	CALLCODE
	RETURN
	DELEGATECALL
	CREATE2
	STATICCALL   Op = 0xfa
	REVERT       Op = 0xfd
	INVALID      Op = 0xfe
	SELFDESTRUCT Op = 0xff
)

// The instructions without a number in their name.
var plain = [256]struct {
	name         string
	pops, pushes uint8
}{
	STOP: {"STOP", 0, 0}, ADD: {"ADD", 2, 1}, MUL: {"MUL", 2, 1}, SUB: {"SUB", 2, 1}, DIV: {"DIV", 2, 1}, SDIV: {"SDIV", 2, 1},
	MOD: {"MOD", 2, 1}, SMOD: {"SMOD", 2, 1}, ADDMOD: {"ADDMOD", 3, 1}, MULMOD: {"MULMOD", 3, 1}, EXP: {"EXP", 2, 1},
	SIGNEXTEND: {"SIGNEXTEND", 2, 1}, LT: {"LT", 2, 1}, GT: {"GT", 2, 1}, SLT: {"SLT", 2, 1}, SGT: {"SGT", 2, 1}, EQ: {"EQ", 2, 1},
	ISZERO: {"ISZERO", 1, 1}, AND: {"AND", 2, 1}, OR: {"OR", 2, 1}, XOR: {"XOR", 2, 1}, NOT: {"NOT", 1, 1}, BYTE: {"BYTE", 2, 1},
	SHL: {"SHL", 2, 1}, SHR: {"SHR", 2, 1}, SAR: {"SAR", 2, 1}, CLZ: {"CLZ", 1, 1}, KECCAK256: {"KECCAK256", 2, 1},
	ADDRESS: {"ADDRESS", 0, 1}, BALANCE: {"BALANCE", 1, 1}, ORIGIN: {"ORIGIN", 0, 1}, CALLER: {"CALLER", 0, 1},
	CALLVALUE: {"CALLVALUE", 0, 1}, CALLDATALOAD: {"CALLDATALOAD", 1, 1}, CALLDATASIZE: {"CALLDATASIZE", 0, 1},
	CALLDATACOPY: {"CALLDATACOPY", 3, 0}, CODESIZE: {"CODESIZE", 0, 1}, CODECOPY: {"CODECOPY", 3, 0}, GASPRICE: {"GASPRICE", 0, 1},
	EXTCODESIZE: {"EXTCODESIZE", 1, 1}, EXTCODECOPY: {"EXTCODECOPY", 4, 0}, RETURNDATASIZE: {"RETURNDATASIZE", 0, 1},
	RETURNDATACOPY: {"RETURNDATACOPY", 3, 0}, EXTCODEHASH: {"EXTCODEHASH", 1, 1}, BLOCKHASH: {"BLOCKHASH", 1, 1},
	COINBASE: {"COINBASE", 0, 1}, TIMESTAMP: {"TIMESTAMP", 0, 1}, NUMBER: {"NUMBER", 0, 1}, PREVRANDAO: {"PREVRANDAO", 0, 1},
	GASLIMIT: {"GASLIMIT", 0, 1}, CHAINID: {"CHAINID", 0, 1}, SELFBALANCE: {"SELFBALANCE", 0, 1}, BASEFEE: {"BASEFEE", 0, 1},
	BLOBHASH: {"BLOBHASH", 1, 1}, BLOBBASEFEE: {"BLOBBASEFEE", 0, 1}, POP: {"POP", 1, 0}, MLOAD: {"MLOAD", 1, 1},
	MSTORE: {"MSTORE", 2, 0}, MSTORE8: {"MSTORE8", 2, 0}, SLOAD: {"SLOAD", 1, 1}, SSTORE: {"SSTORE", 2, 0}, JUMP: {"JUMP", 1, 0},
	JUMPI: {"JUMPI", 2, 0}, PC: {"PC", 0, 1}, MSIZE: {"MSIZE", 0, 1}, GAS: {"GAS", 0, 1}, JUMPDEST: {"JUMPDEST", 0, 0},
	TLOAD: {"TLOAD", 1, 1}, TSTORE: {"TSTORE", 2, 0}, MCOPY: {"MCOPY", 3, 0}, CREATE: {"CREATE", 3, 1}, CALL: {"CALL", 7, 1},
	CALLCODE: {"CALLCODE", 7, 1}, RETURN: {"RETURN", 2, 0}, DELEGATECALL: {"DELEGATECALL", 6, 1}, CREATE2: {"CREATE2", 4, 1},
	STATICCALL: {"STATICCALL", 6, 1}, REVERT: {"REVERT", 2, 0}, INVALID: {"INVALID", 0, 0}, SELFDESTRUCT: {"SELFDESTRUCT", 1, 0},
}

// IsPush reports whether op is one of PUSH0 to PUSH32.
func (op Op) IsPush() bool { return PUSH0 <= op && op <= PUSH32 }

// IsDup reports whether op is one of DUP1 to DUP16.
func (op Op) IsDup() bool { return DUP1 <= op && op <= DUP16 }

// IsSwap reports whether op is one of SWAP1 to SWAP16.
func (op Op) IsSwap() bool { return SWAP1 <= op && op <= SWAP16 }

// IsLog reports whether op is one of LOG0 to LOG4.
func (op Op) IsLog() bool { return LOG0 <= op && op <= LOG4 }

// Defined reports whether op is an instruction. Any other byte fails as INVALID does.
func (op Op) Defined() bool { return PUSH0 <= op && op <= LOG4 || plain[op].name != "" }

// Fails reports whether op ends the call and undoes it.
func (op Op) Fails() bool { return op == REVERT || op == INVALID || !op.Defined() }

// Halts reports whether op ends the call, well or badly.
func (op Op) Halts() bool { return op == STOP || op == RETURN || op == SELFDESTRUCT || op.Fails() }

// DataSize returns the number of bytes that follow op in the code.
func (op Op) DataSize() int {
	if op.IsPush() {
		return int(op - PUSH0)
	}
	return 0
}

// Stack returns how many words op takes from the stack, and how many it leaves there.
func (op Op) Stack() (pops, pushes int) {
	switch {
	case op.IsPush():
		return 0, 1
	case op.IsDup():
		return int(op-DUP1) + 1, int(op-DUP1) + 2
	case op.IsSwap():
		return int(op-SWAP1) + 2, int(op-SWAP1) + 2
	case op.IsLog():
		return int(op-LOG0) + 2, 0
	}
	return int(plain[op].pops), int(plain[op].pushes)
}

// String returns the mnemonic, or the byte in hexadecimal if it is no instruction.
func (op Op) String() string {
	switch {
	case op.IsPush():
		return "PUSH" + strconv.Itoa(int(op-PUSH0))
	case op.IsDup():
		return "DUP" + strconv.Itoa(int(op-DUP1)+1)
	case op.IsSwap():
		return "SWAP" + strconv.Itoa(int(op-SWAP1)+1)
	case op.IsLog():
		return "LOG" + strconv.Itoa(int(op-LOG0))
	case op.Defined():
		return plain[op].name
	}
	return fmt.Sprintf("0x%02x", byte(op))
}
