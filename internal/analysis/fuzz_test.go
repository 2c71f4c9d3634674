package analysis_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/analysis"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/evm/evmtest"
	"github.com/assay-scan/assay/internal/finding"
	"github.com/assay-scan/assay/internal/solidity/lexical"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// checkNoFault looks for the panics that a scan contains and reports.
func checkNoFault(t *testing.T, result finding.Result, input string) {
	t.Helper()
	for _, diagnostic := range result.Diagnostics {
		if strings.Contains(diagnostic.Message, "a bug in assay") {
			t.Fatalf("%s, on:\n%s", diagnostic.Message, input)
		}
	}
}

// vocabulary has what the rules' examples seldom use.
var vocabulary = strings.Fields(`this super msg msg.data msg.sig tx block abi.encode abi.decode abi.encodeCall type(uint8) new delete
	0 1 256 2**256 -1 1e77 0.5 "" hex"00" true () (,) (1,2) [1,2] uint8 int bytes bytes4 string address uint[] storage memory var
	payable push pop length call delegatecall value gas selector concat wrap keccak256 ecrecover require revert selfdestruct
	addmod blockhash sload sstore mload mstore calldataload create2 break continue return try _`)

// edited replaces words by others, as four bytes of the script say for each. Such text still parses,
// so it reaches the later passes with wrong types and counts, which damaged bytes seldom do.
func edited(text string, script []byte) string {
	var pieces []string
	var words []int
	for piece := range lexical.Pieces(text) {
		if piece.Kind == lexical.Word {
			words = append(words, len(pieces))
		}
		pieces = append(pieces, piece.Text)
	}
	for edit := range slices.Chunk(script, 4) {
		if len(edit) < 4 || len(words) == 0 {
			break
		}
		at, choice := words[(int(edit[0])<<8|int(edit[1]))%len(words)], int(edit[2]&0x3f)<<8|int(edit[3])
		switch edit[2] >> 6 {
		case 0, 1:
			pieces[at] = pieces[words[choice%len(words)]]
		case 2:
			pieces[at] = vocabulary[choice%len(vocabulary)]
		default:
			pieces[at] += []string{"()", "[0]", ".length", ", 0", "++", "{value: 1}", "[:]", " = 0", " ? 1 : 2"}[choice%9]
		}
	}
	return strings.Join(pieces, "")
}

func FuzzSource(f *testing.F) {
	all := analysis.Rules()
	for _, rule := range all {
		f.Add(rule.Bad, []byte{})
		f.Add(rule.Good, []byte{0, 40, 0, 50})
	}
	for _, text := range slices.Sorted(maps.Values(fixtures(f))) {
		f.Add(text[:min(len(text), 3000)], []byte{})
	}
	f.Fuzz(func(t *testing.T, text string, script []byte) {
		text = edited(text, script)
		checkNoFault(t, analysis.Run([]*project.File{parse("a.sol", text)}, all, 1)[0], text)
	})
}

func FuzzBytecode(f *testing.F) {
	for _, build := range evmtest.Builds(f) {
		f.Add(build.Creation)
		runtime, _ := evm.Runtime(build.Creation)
		f.Add(bytes.Clone(runtime))
	}
	all := analysis.Rules()
	f.Fuzz(func(t *testing.T, code []byte) {
		code, _ = evm.Runtime(code)
		var listing strings.Builder
		for instruction := range evm.Disassemble(code) {
			listing.WriteString(instruction.String() + "\n")
		}
		evm.CloneTarget(code)
		evm.DelegateOf(code)
		checkNoFault(t, analysis.Bytecode("a.hex", code, all, analysis.Deployment{}), listing.String())
	})
}
