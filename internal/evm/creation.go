package evm

// Runtime returns the code that creation code deploys, or code itself if it is not creation code.
// What a constructor fills in, its immutable variables, stays zero.
func Runtime(code []byte) (runtime []byte, wasCreation bool) {
	runtime = returnedPart(code)
	if runtime == nil || len(FindDispatcher(code).Functions) > 0 { // a function may hand out another contract's code
		return code, false
	}
	return runtime, true
}

// returnedPart returns the first part of code that is copied and then returned, and that control cannot run into.
func returnedPart(code []byte) []byte {
	const reach = 4 // blocks; a library's constructor checks the copy before it returns it
	p := probe{code: code}
	var part []byte
	blocksLeft := 0
	for instruction := range Disassemble(code) {
		op := instruction.Op
		if op == RETURN && blocksLeft > 0 {
			return part
		}
		if op == CODECOPY && len(p.stack) >= 3 {
			from, size := &p.stack[len(p.stack)-2], &p.stack[len(p.stack)-3]
			if max(from.is, size.is) == constant && from.BitLen() < 31 && size.BitLen() < 31 {
				start, end := int(from.Uint64()), int(from.Uint64()+size.Uint64())
				if 0 < start && start < end && end <= len(code) && endsCode(Op(code[start-1])) {
					part, blocksLeft = code[start:end], reach
				}
			}
		}
		if op.Halts() || op == JUMP || op == JUMPI {
			p.stack = p.stack[:0]
			blocksLeft--
		} else {
			p.step(instruction)
		}
	}
	return nil
}

func endsCode(op Op) bool { return op.Halts() || op == JUMP }
