package evm

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/assay-scan/assay/internal/keccak"
)

//go:embed signatures.txt
var wellKnown string

var signatures = sync.OnceValue(func() map[uint32]string {
	bySelector := map[uint32]string{}
	for line := range strings.Lines(wellKnown) {
		if !strings.HasPrefix(line, "#") {
			for signature := range strings.FieldsSeq(line) {
				bySelector[keccak.Selector(signature)] = signature
			}
		}
	}
	return bySelector
})

// Signature returns the well-known signature that has a selector, such as "transfer(address,uint256)", or "".
// It is for messages: many signatures share each selector, and a function need not do what its name says.
func Signature(selector uint32) string { return signatures()[selector] }
