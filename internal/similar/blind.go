package similar

import (
	"strings"
	"sync"

	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// role says where a word is the language's. Anywhere else, an author may have chosen it.
type role uint8

const (
	anywhere role = 1 << iota
	afterDot
	inAssembly
	noise // says nothing of what the code does
)

var roles = sync.OnceValue(func() map[string]role {
	all := map[string]role{}
	for r, words := range map[role]string{
		anywhere: `_ abi addmod address assembly assert block blockhash bool break byte bytes case catch constant constructor continue
			days default delete do ecrecover else emit ether external fallback false for function gasleft gwei hours if int internal keccak256
			let mapping minutes modifier msg mulmod new now payable private public pure receive require return returns revert seconds
			selfdestruct sha256 sha3 storage string suicide super switch this throw true try tx type uint unchecked var view weeks wei while`,
		afterDot: `allowance approve balance balanceOf blockhash call callcode chainid code codehash coinbase data decode delegatecall
			difficulty encode encodePacked encodeWithSelector encodeWithSignature gas gasprice length max min number origin pop prevrandao push
			selector send sender sig staticcall timestamp transfer transferFrom value`,
		inAssembly: `add and call calldatacopy calldataload calldatasize caller callvalue create create2 delegatecall div eq exp extcodehash
			extcodesize gas gt iszero lt mload mod mstore mul not or origin returndatacopy returndatasize shl shr sload sstore staticcall sub xor`,
		noise: `virtual override memory calldata`,
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] |= r
		}
	}
	return all
})

// blind takes out of a function what a copier changes: layout, strings, numbers above 1, and names, which become x.
func blind(code string) string {
	text, previous, assembly := make([]byte, 0, len(code)), "", false
	for span := range syntax.Tokens(code) {
		token := code[span.Start:span.End]
		word, r := token, roles()[token]
		_, _, sized := syntax.SplitSized(token)
		switch first, last := token[0], token[len(token)-1]; {
		case r == noise:
			continue
		case last == '"' || last == '\'' || first == '"' || first == '\'':
			word = `""`
		case '0' <= first && first <= '9':
			if token != "0" && token != "1" {
				word = "100"
			}
		case token == "uint256":
			word = "uint"
		case !isWordByte(first), sized, r&anywhere != 0, r&afterDot != 0 && previous == ".":
		case r&inAssembly != 0 && assembly && previous != "." && strings.HasPrefix(strings.TrimSpace(code[span.End:]), "("):
		default:
			word = "x"
		}
		if len(text) > 0 && isWordByte(word[0]) && isWordByte(text[len(text)-1]) {
			text = append(text, ' ')
		}
		text, previous, assembly = append(text, word...), token, assembly || token == "assembly"
	}
	return string(text)
}

func isWordByte(b byte) bool {
	return b == '_' || b == '$' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
