package evm

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/evm/evmtest"
	"github.com/assay-scan/assay/internal/keccak"
)

func TestDisassembleSkipsWhatIsPushed(t *testing.T) {
	code := []byte("\x5f\x61\x5b\x5b\x5b\x8f\x90\xa2\x0c\x62\x01")
	const want = "[PUSH0 PUSH2 0x5b5b JUMPDEST DUP16 SWAP1 LOG2 0x0c PUSH3 0x01]"
	instructions := slices.Collect(Disassemble(code))
	if got := fmt.Sprint(instructions); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if cut := instructions[7].Value(); cut.Uint64() != 0x010000 {
		t.Errorf("a PUSH that is cut short pushes %v", &cut)
	}
	if valid := FindDestinations(code); slices.Index(valid, true) != 4 {
		t.Errorf("destinations are %v", valid)
	}
}

func TestEachCompilersCodeIsTakenApart(t *testing.T) {
	for _, build := range evmtest.Builds(t) {
		runtime, wasCreation := Runtime(build.Creation)
		if again, twice := Runtime(runtime); !wasCreation || twice || !bytes.Equal(again, runtime) {
			t.Errorf("%s: creation code %t, runtime code taken for it %t", build.Name, wasCreation, twice)
		}
		functions, language, labelled := 20, "Solidity", runtime
		if build.IsVyper() {
			functions, language, labelled = 12, "Vyper", build.Creation
		}
		dispatcher := FindDispatcher(runtime)
		isMint := func(f Function) bool { return Signature(f.Selector) == "mint(address,uint256)" }
		if len(dispatcher.Functions) != functions || !slices.ContainsFunc(dispatcher.Functions, isMint) {
			t.Errorf("%s has %d functions, want %d with mint: %x", build.Name, len(dispatcher.Functions), functions, dispatcher.Functions)
		}
		code, metadata := SplitMetadata(labelled)
		if metadata.Language != language || len(code) >= len(labelled) || strings.Contains(build.Name, "0.8.17") && metadata.Version != [3]uint8{0, 8, 17} {
			t.Errorf("%s has the metadata %v", build.Name, metadata)
		}
	}
}

func TestADisguisedSelectorIsNotPassedOver(t *testing.T) {
	// if selector + 0x11111111 + 1 == 0x22222222 { selfdestruct(caller) }
	code := []byte("\x5f\x35\x60\xe0\x1c\x63\x11\x11\x11\x11\x01\x60\x01\x01\x63\x22\x22\x22\x22\x14\x60\x18\x57\x00\x5b\x33\xff")
	if dispatcher := FindDispatcher(code); !dispatcher.Incomplete {
		t.Errorf("%+v looks complete", dispatcher)
	}
}

func TestSignaturesAreCanonicalAndDistinct(t *testing.T) {
	for line := range strings.Lines(wellKnown) {
		for signature := range strings.FieldsSeq(line) {
			if line[0] != '#' && (Signature(keccak.Selector(signature)) != signature || strings.Contains(signature, "uint,") || !strings.HasSuffix(signature, ")")) {
				t.Errorf("%s is misspelt, or shares its selector", signature)
			}
		}
	}
}

func TestFilesOfEachToolAreRead(t *testing.T) {
	linked := "73" + strings.Repeat("1b", 20)
	for text, want := range map[string]string{
		"6001":                   "[{ 6001}]",
		" \"0X60 01\r\nAB\"\r\n": "[{ 6001ab}]",
		"0x":                     "nothing to scan",
		"0x600":                  "odd number",
		"0x60zz":                 "'z' is not a hexadecimal digit",
		"73__$" + strings.Repeat("a", 34) + "$__\n\n// $aa$ -> L.sol:L\n":                                                           "[{ " + linked + "}]",
		"\n======= a.sol:A =======\nBinary:\n60016001\nBinary of the runtime part:\n60026002\n\n======= a.sol:I =======\nBinary:\n": "[{A 60026002}]",

		`{"abi": [], "bytecode": {"object": "0x6001"}, "deployedBytecode": {"object": "0x6002"}}`:      "[{ 6002}]",
		`{"contractName": "A", "bytecode": "0x6001", "deployedBytecode": "0x6002"}`:                    "[{A 6002}]",
		`{"contractName": "I", "bytecode": "0x", "deployedBytecode": "0x"}`:                            "nothing to scan",
		`{"data": {"bytecode": {"object": "6001"}}}`:                                                   "[{ 6001}]",
		`{"contracts": {"a.sol:A": {"bin": "6001", "bin-runtime": "6002"}, "a.sol:I": {"bin": ""}}}`:   "[{A 6002}]",
		`{"contracts": {"a.sol": {"B": {"evm": {"bytecode": {"object": "6001"}}}, "A": {"abi": []}}}}`: "[{B 6001}]",
		`{"jsonrpc": "2.0", "id": 1, "result": "0x6001"}`:                                              "[{ 6001}]",
		`{"name": "a package"}`: "no artifact",
	} {
		contracts, isArtifact, err := DecodeArtifact(text)
		if text[0] != '{' {
			isArtifact = true
			contracts, err = DecodeText(text)
		}
		var names []string
		for _, contract := range contracts {
			names = append(names, fmt.Sprintf("{%s %x}", contract.Name, contract.Code))
		}
		got := fmt.Sprint(names, err)
		if !isArtifact {
			got = "no artifact"
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
