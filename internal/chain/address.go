// Package chain reads deployed contracts: verified source from explorers, and code and state by JSON-RPC.
package chain

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/assay-scan/assay/internal/keccak"
)

// Address is an account's address.
type Address [20]byte

// ErrChecksum refuses an address whose letter case shows that it was mistyped.
var ErrChecksum = errors.New("bad checksum: the address's capital letters do not match its digits, so it may be mistyped")

// ParseAddress reads 0x and 40 hexadecimal digits. Mixed case must be EIP-55's checksum.
func ParseAddress(text string) (Address, error) {
	if !hasHexPrefix(text) {
		return Address{}, errors.New("not an address: it does not start with 0x")
	}
	digits := text[2:]
	if len(digits) != 2*len(Address{}) {
		return Address{}, fmt.Errorf("not an address: it has %d characters after 0x, not 40", len(digits))
	}
	raw, err := hex.DecodeString(digits)
	if err != nil {
		return Address{}, errors.New("not an address: it has a character that is not a hexadecimal digit")
	}
	address := Address(raw)
	if digits != strings.ToLower(digits) && digits != strings.ToUpper(digits) && digits != address.String()[2:] {
		return Address{}, ErrChecksum
	}
	return address, nil
}

func hasHexPrefix(text string) bool {
	return strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X")
}

// String writes the address with its checksum.
func (a Address) String() string {
	digits := hex.AppendEncode(nil, a[:])
	hash := keccak.Sum(digits)
	for index, digit := range digits {
		if digit >= 'a' && hash[index/2]&(0x80>>(index%2*4)) != 0 {
			digits[index] -= 'a' - 'A'
		}
	}
	return "0x" + string(digits)
}

// IsZero reports whether a is the zero address.
func (a Address) IsZero() bool { return a == Address{} }

// Word is the content or the number of a storage slot.
type Word [32]byte

// Address returns the last 20 bytes, as the EVM reads an address.
func (w Word) Address() Address { return Address(w[12:]) }
