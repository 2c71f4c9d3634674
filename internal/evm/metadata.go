package evm

import (
	"bytes"
	"encoding/binary"
)

// Metadata is what a compiler says of itself at the end of the code. Anyone can forge it.
type Metadata struct {
	// Language is "Solidity" or "Vyper"; it is empty if the code has no metadata.
	Language string
	// Version is the compiler's major, minor and patch numbers, or zeros if it left them out.
	Version [3]uint8
}

// The keys of the CBOR map, each with the head of its value. solc has named its version since 0.5.9.
var metadataKeys = []struct {
	key, language string
	hasVersion    bool
}{
	{"\x64solc\x43", "Solidity", true}, {"\x65vyper\x83", "Vyper", true},
	{"\x64ipfs\x58", "Solidity", false}, {"\x65bzzr0\x58", "Solidity", false}, {"\x65bzzr1\x58", "Solidity", false},
	{"\x64solc\x78", "Solidity", false}, // a nightly build, which spells its version out
}

// SplitMetadata returns code without the CBOR that ends it, whose length is in the last two bytes.
// Such bytes can still be run, so whatever must not be fooled reads the whole code.
func SplitMetadata(code []byte) ([]byte, Metadata) {
	const lengthSize, longest = 2, 256
	const cborArray, cborMap, cborType = 0x80, 0xa0, 0xe0
	if len(code) < lengthSize {
		return code, Metadata{}
	}
	end := len(code) - lengthSize
	length := int(binary.BigEndian.Uint16(code[end:]))
	for _, start := range [...]int{end - length, len(code) - length} { // Vyper counts the length's own bytes since 0.3.10
		if start < 0 || start >= end || length > longest || code[start]&cborType != cborMap && code[start]&cborType != cborArray {
			continue
		}
		for _, known := range metadataKeys {
			if _, value, found := bytes.Cut(code[start:end], []byte(known.key)); found {
				metadata := Metadata{Language: known.language}
				if known.hasVersion {
					copy(metadata.Version[:], value)
				}
				return code[:start], metadata
			}
		}
	}
	return code, Metadata{}
}
