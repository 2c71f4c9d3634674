// Package keccak computes Ethereum's hash.
package keccak

import (
	"encoding/binary"

	"golang.org/x/crypto/sha3"
)

// Sum returns the Keccak-256 digest of data.
func Sum(data []byte) (digest [32]byte) {
	hash := sha3.NewLegacyKeccak256()
	hash.Write(data)
	hash.Sum(digest[:0])
	return digest
}

// Selector returns the four bytes that select a function, given its signature such as "balanceOf(address)".
func Selector(signature string) uint32 {
	digest := Sum([]byte(signature))
	return binary.BigEndian.Uint32(digest[:])
}
