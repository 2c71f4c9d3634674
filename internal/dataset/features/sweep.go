package features

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"

	"github.com/assay-scan/assay/internal/evm"
)

// unknown stands for every byte that is no instruction.
const unknown = evm.Op(0x0c)

// opcodeCounts describes the instructions of some code.
type opcodeCounts struct {
	size     int
	sequence []byte // the opcodes, without what they push
	counts   [256]int
}

func (s *subject) runtimeCode() []byte {
	if len(s.RuntimeCode) > 0 {
		return s.RuntimeCode
	}
	if runtime, found := evm.Runtime(s.CreationCode); found {
		return runtime
	}
	return nil
}

func (s *subject) countRuntime() *opcodeCounts {
	code := s.runtimeCode()
	if len(code) == 0 {
		return nil
	}
	counts := &opcodeCounts{size: len(code)}
	counts.sweep(code, true)
	return counts
}

// countCreation reads the constructor and the code that it deploys. What else creation code holds is data.
func (s *subject) countCreation() *opcodeCounts {
	code := bytes.TrimSuffix(s.CreationCode, s.ConstructorArguments)
	if len(code) == 0 {
		return nil
	}
	counts := &opcodeCounts{size: len(code)}
	if runtime, found := evm.Runtime(code); found {
		counts.sweep(code[:cap(code)-cap(runtime)], true) // runtime is a slice of code
		counts.sweep(runtime, true)
	} else {
		counts.sweep(code, false) // what would look like data holds the code that is deployed
	}
	return counts
}

// sweep adds the instructions of code. Between those and any data, solc puts an INVALID, or before 0.5 a STOP:
// one that control cannot run into, and that lies past every place that a jump could name.
func (c *opcodeCounts) sweep(code []byte, stopAtData bool) {
	code, _ = evm.SplitMetadata(code)
	furthestTarget, canRunInto := 0, true
	for instruction := range evm.Disassemble(code) {
		op := instruction.Op
		if !op.Defined() {
			op = unknown
		}
		c.counts[op]++
		c.sequence = append(c.sequence, byte(op))
		if stopAtData && (op == evm.INVALID || op == evm.STOP) && !canRunInto && instruction.PC > furthestTarget {
			return
		}
		canRunInto = !op.Halts() && op != evm.JUMP
		if size := len(instruction.Data); size > 0 && size <= 3 {
			target := 0
			for _, digit := range instruction.Data {
				target = target<<8 | int(digit)
			}
			if target < len(code) && evm.Op(code[target]) == evm.JUMPDEST {
				furthestTarget = max(furthestTarget, target)
			}
		}
	}
}

func (c *opcodeCounts) distinct() (n int) {
	for _, count := range c.counts {
		n += oneIf(count > 0)
	}
	return n
}

// commonest returns the first to appear of the opcodes with the highest count.
func (c *opcodeCounts) commonest() string {
	if len(c.sequence) == 0 {
		return ""
	}
	best := c.sequence[0]
	for _, op := range c.sequence {
		if c.counts[op] > c.counts[best] {
			best = op
		}
	}
	return mnemonic(evm.Op(best))
}

// template names the sequence of opcodes.
func (c *opcodeCounts) template() string {
	digest := sha256.Sum256(c.sequence)
	return hex.EncodeToString(digest[:8])
}

func mnemonic(op evm.Op) string {
	if op == unknown {
		return "UNKNOWN"
	}
	return op.String()
}
