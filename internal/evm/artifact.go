package evm

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Compiled is one contract's code, as a file holds it: runtime or creation code.
type Compiled struct {
	Name string // may be empty
	Code []byte
}

// ErrNoCode says that a file is meant to hold bytecode, and holds none.
var ErrNoCode = errors.New("nothing to scan: there is no bytecode, as for an interface, an abstract contract or an ordinary account")

// LooksLikeHex reports whether a text starts as bytecode in hexadecimal does, or as solc --bin prints it, and Solidity cannot.
func LooksLikeHex(text string) bool {
	const enough = 8
	text = strings.TrimLeft(text, " \t\r\n\"")
	_, err := hex.DecodeString(text[:min(len(text), enough)])
	return strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X") || len(text) >= enough && err == nil || strings.HasPrefix(text, solcHeading)
}

const solcHeading = "======= "

// DecodeText reads hexadecimal, or what solc prints for --bin and --bin-runtime.
func DecodeText(text string) ([]Compiled, error) {
	if !strings.HasPrefix(strings.TrimSpace(text), solcHeading) {
		return decodeAll([]named{{hex: text}})
	}
	var found []named
	for line := range strings.Lines(text) {
		if heading, isHeading := strings.CutPrefix(line, solcHeading); isHeading {
			found = append(found, named{name: unqualified(strings.TrimRight(heading, "= \r\n"))})
		} else if len(found) > 0 && LooksLikeHex(line) { // the runtime part comes last
			found[len(found)-1].hex = line
		}
	}
	return decodeAll(found)
}

func unqualified(name string) string { return name[strings.LastIndex(name, ":")+1:] }

type named struct{ name, hex string }

func decodeAll(found []named) (contracts []Compiled, err error) {
	for _, contract := range found {
		code, err := decodeHex(contract.hex)
		if err != nil {
			return nil, err
		}
		if len(code) > 0 {
			contracts = append(contracts, Compiled{contract.name, code})
		}
	}
	if contracts == nil {
		return nil, ErrNoCode
	}
	return contracts, nil
}

// decodeHex allows quotes, 0x and white space. A library that is not yet linked gets a made-up address.
func decodeHex(text string) ([]byte, error) {
	const addressDigits = 40
	var digits []byte
	for line := range strings.Lines(strings.Trim(text, " \t\r\n\"")) {
		if !strings.HasPrefix(line, "//") { // solc lists the libraries after the code
			digits = append(digits, strings.Join(strings.FieldsFunc(line, unicode.IsSpace), "")...)
		}
	}
	if len(digits) >= 2 && strings.EqualFold(string(digits[:2]), "0x") {
		digits = digits[2:]
	}
	for at := 0; at+addressDigits <= len(digits); at += 2 {
		if digits[at] == '_' && digits[at+1] == '_' {
			copy(digits[at:], strings.Repeat("1b", addressDigits/2))
		}
	}
	code, err := hex.AppendDecode(nil, digits)
	if bad, ok := errors.AsType[hex.InvalidByteError](err); ok {
		return nil, fmt.Errorf("not bytecode: %q is not a hexadecimal digit", rune(bad))
	} else if err != nil {
		return nil, errors.New("not bytecode: it has an odd number of hexadecimal digits, so it may be cut short")
	}
	return code, nil
}

// object is bytecode in JSON: a string, or an object that has one.
type object struct {
	hex     string
	present bool
}

func (o *object) UnmarshalJSON(data []byte) error {
	var inner struct{ Object, Bytecode *string }
	if o.present = json.Unmarshal(data, &o.hex) == nil; !o.present && json.Unmarshal(data, &inner) == nil {
		if text := cmp.Or(inner.Object, inner.Bytecode); text != nil {
			o.hex, o.present = *text, true
		}
	}
	return nil
}

// artifact has the fields in which Foundry, Hardhat, Truffle, Brownie, Remix, solc and Vyper put one contract.
type artifact struct {
	ContractName               string
	DeployedBytecode, Bytecode object
	BinRuntime                 object `json:"bin-runtime"`
	BytecodeRuntime            object `json:"bytecode_runtime"`
	Bin                        object
	EVM, Data                  *artifact
}

// code prefers runtime code, which needs no constructor taken off.
func (a *artifact) code() (found object) {
	if a == nil {
		return found
	}
	for _, o := range [...]object{a.DeployedBytecode, a.BinRuntime, a.BytecodeRuntime, a.Bytecode, a.Bin, a.EVM.code(), a.Data.code()} {
		if len(o.hex) > len("0x") {
			return o
		}
		found.present = found.present || o.present
	}
	return found
}

// DecodeArtifact reads a compiler's JSON, or a node's reply to eth_getCode. isArtifact is false for any other text.
func DecodeArtifact(text string) (contracts []Compiled, isArtifact bool, err error) {
	var document struct {
		artifact
		Contracts map[string]json.RawMessage
		JSONRPC   string
		Result    object
	}
	if _, broken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &document)); broken {
		return nil, false, nil
	}
	var found []named
	add := func(name string, code object) {
		if code.present {
			found = append(found, named{unqualified(name), code.hex})
		}
	}
	if add(document.ContractName, document.code()); document.JSONRPC != "" {
		add("", document.Result)
	}
	for _, key := range slices.Sorted(maps.Keys(document.Contracts)) {
		var one artifact // of --combined-json; standard output has a file's contracts here instead
		var several map[string]*artifact
		if json.Unmarshal(document.Contracts[key], &one) == nil && one.code().present {
			add(key, one.code())
		} else if json.Unmarshal(document.Contracts[key], &several) == nil {
			for _, name := range slices.Sorted(maps.Keys(several)) {
				add(name, several[name].code())
			}
		}
	}
	if found == nil {
		return nil, false, nil
	}
	contracts, err = decodeAll(found)
	return contracts, true, err
}
