package evm

import "bytes"

// The parts of an EIP-1167 clone around its target. The jump's offset, between the last two, follows the target's length.
var (
	cloneStart = []byte("\x36\x3d\x3d\x37\x3d\x3d\x3d\x36\x3d")
	cloneCall  = []byte("\x5a\xf4\x3d\x82\x80\x3e\x90\x3d\x91\x60")
	cloneEnd   = []byte("\x57\xfd\x5b\xf3")
)

// CloneTarget returns the address to which an EIP-1167 minimal proxy forwards every call.
// Bytes after the proxy's own are allowed: they cannot run, and clones keep their arguments there.
func CloneTarget(code []byte) (target [20]byte, ok bool) {
	const push0 = 0x5f
	rest, ok := bytes.CutPrefix(code, cloneStart)
	if !ok || len(rest) == 0 {
		return target, false
	}
	size := int(rest[0]) - push0 // a target with leading zeros may take a shorter PUSH
	if size < 1 || size > len(target) || len(rest) < 1+size {
		return target, false
	}
	jumpDest := byte(len(cloneStart) + 1 + size + len(cloneCall) + 3)
	if !bytes.HasPrefix(rest[1+size:], bytes.Join([][]byte{cloneCall, {jumpDest}, cloneEnd}, nil)) {
		return target, false
	}
	copy(target[len(target)-size:], rest[1:])
	return target, true
}

// DelegateOf returns the address whose code an ordinary account runs under EIP-7702.
func DelegateOf(code []byte) (delegate [20]byte, ok bool) {
	rest, ok := bytes.CutPrefix(code, []byte("\xef\x01\x00"))
	if !ok || len(rest) != len(delegate) {
		return delegate, false
	}
	return [20]byte(rest), true
}

// MayDelegate reports whether code has an instruction that runs another's code on its own storage.
// Data after the code can look like one, so only false is certain.
func MayDelegate(code []byte) bool {
	const push1, push32, callCode, delegateCall = 0x60, 0x7f, 0xf2, 0xf4
	for pc := 0; pc < len(code); pc++ {
		switch op := code[pc]; {
		case op == callCode || op == delegateCall:
			return true
		case op >= push1 && op <= push32:
			pc += int(op-push1) + 1
		}
	}
	return false
}
