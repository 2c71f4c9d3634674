package input

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/solidity/bundle"
)

func namesBytecode(name string) bool {
	return slices.Contains([]string{".hex", ".bin", ".bin-runtime"}, strings.ToLower(path.Ext(name)))
}

// Bytecode returns the compiled contracts in a text; isBytecode is false if it is meant as something else.
// A document that has sources as well is judged from those.
func Bytecode(name, text string) (contracts []evm.Compiled, isBytecode bool, err error) {
	switch {
	case bundle.LooksLikeJSON(text):
		if _, err := bundle.Decode(text); err == nil || errors.Is(err, bundle.ErrUnverified) {
			return nil, false, nil
		}
		return evm.DecodeArtifact(text)
	case namesBytecode(name) && (!utf8.ValidString(text) || strings.Contains(text, "\x00")):
		return []evm.Compiled{{Code: []byte(text)}}, true, nil
	case namesBytecode(name) || evm.LooksLikeHex(text):
		contracts, err = evm.DecodeText(text)
		return contracts, true, err
	}
	return nil, false, nil
}
