package features

import (
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/evm"
)

// The opcodes that have a frequency column, in the order of DIVE's tables.
const (
	creationOpcodes = `
		PUSH1 MSTORE CALLVALUE DUP1 ISZERO PUSH2 JUMPI REVERT JUMPDEST POP CALLER PUSH5 DUP2 MUL DIV JUMP MLOAD PUSH32 SWAP1 SUB ADD
		KECCAK256 SSTORE CODECOPY RETURN STOP CALLDATASIZE LT PUSH4 PUSH29 CALLDATALOAD AND EQ EXP PUSH3 DUP3 CALLDATACOPY DUP4 DUP6 GAS
		DELEGATECALL RETURNDATASIZE DUP5 RETURNDATACOPY SWAP3 SLOAD SWAP2 LOG3 LOG1 LOG2 PUSH6 PUSH7 UNKNOWN SWAP12 MCOPY SWAP15 SWAP10
		TIMESTAMP PUSH28 NOT OR PUSH20 DUP9 CALL SWAP4 SWAP5 DUP8 EXTCODESIZE TSTORE SGT DUP13 DUP11 SWAP14 PUSH26 BLOBHASH CALLCODE
		PUSH9 INVALID SHR DUP7 SHL SWAP6 SLT PUSH8 GT NUMBER PUSH14 PUSH11 DUP10 ADDRESS PUSH31 CREATE PUSH10 PUSH12 PUSH0 PUSH19 PUSH16
		BALANCE PUSH18 SELFBALANCE PUSH15 CREATE2 PUSH21 XOR DUP12 BLOBBASEFEE BLOCKHASH ADDMOD LOG4 PUSH17 SELFDESTRUCT EXTCODECOPY
		SWAP16 CHAINID PUSH24 SMOD PC MSIZE SAR SWAP8 EXTCODEHASH PUSH23 SWAP7 SWAP9 PREVRANDAO PUSH22 STATICCALL GASLIMIT CODESIZE
		ORIGIN GASPRICE SDIV SWAP13 MSTORE8 COINBASE PUSH25 PUSH27 PUSH13 MOD DUP15 SWAP11 BYTE DUP16 SIGNEXTEND DUP14 LOG0 MULMOD
		BASEFEE PUSH30 TLOAD`
	runtimeOpcodes = `
		PUSH1 MSTORE CALLDATASIZE LT PUSH2 JUMPI PUSH4 PUSH29 CALLDATALOAD DIV AND DUP2 EQ DUP1 JUMPDEST JUMP SWAP1 POP EXP SUB ISZERO
		MLOAD PUSH3 MUL DUP3 ADD PUSH32 REVERT CALLDATACOPY DUP4 DUP6 GAS DELEGATECALL RETURNDATASIZE DUP5 RETURNDATACOPY RETURN
		CALLVALUE SWAP3 STOP SLOAD CALLER SWAP2 LOG3 LOG1 LOG2 SSTORE PUSH20 DUP9 CALL SWAP4 SWAP5 DUP8 EXTCODESIZE SHR DUP7 SHL SWAP6
		SLT PUSH8 GT SGT PUSH5 NUMBER PUSH14 PUSH11 NOT DUP10 ADDRESS PUSH31 CREATE PUSH9 PUSH10 OR PUSH12 PUSH16 BALANCE PUSH18
		SELFBALANCE PUSH15 CREATE2 PUSH7 TIMESTAMP PUSH21 XOR CODECOPY DUP12 EXTCODECOPY SWAP15 SWAP16 SWAP8 SWAP7 DUP11 SWAP9
		STATICCALL GASLIMIT ADDMOD PUSH0 ORIGIN GASPRICE SELFDESTRUCT SMOD SWAP13 EXTCODEHASH CALLCODE MSTORE8 COINBASE SDIV PUSH23
		SWAP10 CODESIZE DUP15 SWAP11 SWAP12 LOG4 PUSH22 PUSH6 PUSH19 BYTE MOD SIGNEXTEND DUP16 DUP14 PUSH25 DUP13 PUSH28 SAR PUSH17
		PUSH13 PC SWAP14 PUSH27 LOG0 MULMOD CHAINID MSIZE BLOCKHASH PUSH24 PUSH26 BASEFEE PUSH30`
)

// opcodeCategory is the opcodes from first to last, which is how the Yellow Paper groups them.
type opcodeCategory struct {
	name        string
	first, last evm.Op
}

var (
	stop          = opcodeCategory{"Stop", evm.STOP, evm.STOP}
	arithmetic    = opcodeCategory{"Arithmetic", evm.ADD, evm.SIGNEXTEND}
	comparison    = opcodeCategory{"Comparison", evm.LT, evm.ISZERO}
	bitwise       = opcodeCategory{"Bitwise Logic", evm.AND, evm.CLZ}
	hashing       = opcodeCategory{"KECCAK256", evm.KECCAK256, evm.KECCAK256}
	environmental = opcodeCategory{"Environmental Information", evm.ADDRESS, evm.EXTCODEHASH}
	block         = opcodeCategory{"Block Information", evm.BLOCKHASH, evm.BLOBBASEFEE}
	flow          = opcodeCategory{"Stack, Memory, Storage, and Flow", evm.POP, evm.MCOPY}
	push          = opcodeCategory{"Push", evm.PUSH0, evm.PUSH32}
	duplication   = opcodeCategory{"Duplication", evm.DUP1, evm.DUP16}
	exchange      = opcodeCategory{"Exchange", evm.SWAP1, evm.SWAP16}
	logging       = opcodeCategory{"Logging", evm.LOG0, evm.LOG4}
	system        = opcodeCategory{"System", evm.CREATE, evm.SELFDESTRUCT}
)

func creationFeatures() []Feature {
	return opcodeFeatures("creation code", func(s *subject) *opcodeCounts { return s.creation() }, creationOpcodes,
		arithmetic, duplication, bitwise, stop, system, flow, logging, push, exchange, comparison, hashing, environmental, block)
}

func runtimeFeatures() []Feature {
	return opcodeFeatures("runtime code", func(s *subject) *opcodeCounts { return s.runtime() }, runtimeOpcodes,
		comparison, stop, duplication, bitwise, exchange, system, environmental, arithmetic, push, logging, block, flow)
}

func opcodeFeatures(code string, part func(*subject) *opcodeCounts, mnemonics string, categories ...opcodeCategory) []Feature {
	type c = opcodeCounts
	summary := []from[c]{
		count("opcodeLength", "Bytes of "+code+".", func(c *c) int { return c.size }),
		count("noOfOpcodes", "Instructions in the "+code+".", func(c *c) int { return len(c.sequence) }),
		count("noOfUniqueOpcodes", "Distinct opcodes. All the bytes that are no instruction count as one, UNKNOWN.", (*c).distinct),
		category("mostFrequentOpcode", "The commonest opcode; of several, the first to appear.", (*c).commonest),
		measure("uniqueOpcodesRatio", "noOfUniqueOpcodes as a percentage of noOfOpcodes.", func(c *c) float64 { return ratio(100*c.distinct(), len(c.sequence)) }),
	}
	var totals, frequencies []from[c]
	for _, category := range categories {
		members := category.first.String()
		if category.last != category.first {
			members += " to " + category.last.String()
		}
		totals = append(totals, count(category.name+" Operation count", "Instructions that are "+members+".", func(c *c) (total int) {
			for _, n := range c.counts[category.first : int(category.last)+1] {
				total += n
			}
			return total
		}))
	}
	byMnemonic := map[string]evm.Op{}
	for op := range 256 {
		byMnemonic[mnemonic(evm.Op(op))] = evm.Op(op)
	}
	for name := range strings.FieldsSeq(mnemonics) {
		op := byMnemonic[name]
		frequencies = append(frequencies, measure(name+"_Distribution", "The share of the "+code+"'s instructions that are "+name+".",
			func(c *c) float64 { return ratio(c.counts[op], len(c.sequence)) }))
	}
	return slices.Concat(group(groupOpcodeSummary, part, summary), group(groupOpcodeCategory, part, totals), group(groupOpcodeFrequency, part, frequencies))
}
