package features

import (
	"encoding/json"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
	"github.com/assay-scan/assay/internal/evm"
	"github.com/assay-scan/assay/internal/evm/evmtest"
)

type values = map[string]string

func selected(t testing.TB, names ...string) *Selection {
	t.Helper()
	selection, err := Select(names...)
	if err != nil {
		t.Fatal(err)
	}
	return selection
}

// extract returns a stage's features by name, as CSV has them.
func extract(t *testing.T, c *record.Contract, stage Stage, groups ...string) values {
	t.Helper()
	selection := selected(t, append(groups, string(stage))...)
	result, got := selection.Extract(c, nil), values{}
	for index, value := range slices.Concat(result.Pre, result.Post) {
		column := selection.Columns(stage)[index]
		if again, err := column.Type.Parse(value.String()); err != nil || again != value {
			t.Errorf("%s is %v, which is no %v", column.Name, value, column.Type)
		}
		got[column.Name] = value.String()
	}
	return got
}

func expect(t *testing.T, got, want values) {
	t.Helper()
	for name := range want {
		if value, found := got[name]; !found || value != want[name] {
			t.Errorf("%s is %q, want %q", name, value, want[name])
		}
	}
}

func withSource(text string) *record.Contract {
	return &record.Contract{Sources: map[string]string{"a.sol": text}}
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func code(t *testing.T, hex string) (c record.Code) {
	t.Helper()
	if err := c.UnmarshalText([]byte(strings.ReplaceAll(hex, " ", ""))); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSelectionByStageAndGroup(t *testing.T) {
	for names, want := range map[string][2]int{
		"": {221, 176}, "pre": {221, 0}, " POST ": {0, 176}, "ABI": {15, 0}, "Opcode frequency": {150, 141},
		"post,opcode_summary,time": {0, 11}, "source-metrics,source-metrics": {31, 0},
	} {
		selection := selected(t, strings.Split(names, ",")...)
		if got := [2]int{len(selection.Columns(Pre)), len(selection.Columns(Post))}; got != want {
			t.Errorf("%q selects %v, want %v", names, got, want)
		}
	}
	for names, want := range map[string]string{"opcodes": "opcode-frequency", "post,abi": "no features in abi"} {
		if _, err := Select(strings.Split(names, ",")...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", names, err)
		}
	}
}

func TestWhatTheInputCannotGiveIsMissing(t *testing.T) {
	selection, creation := selected(t), evmtest.Code(t, "solc-0.8-plain")
	runtime, _ := evm.Runtime(creation)
	for _, test := range []struct {
		contract *record.Contract
		known    int
	}{
		{&record.Contract{}, 0},
		{withSource("contract A {}"), 31 + 15},
		{&record.Contract{ABI: json.RawMessage("[]")}, 15},
		{&record.Contract{RuntimeCode: runtime}, 158},
		{&record.Contract{CreationCode: creation}, 168 + 158},
		{&record.Contract{Deployment: &record.Deployment{}}, 1},
	} {
		result := selection.Extract(test.contract, nil)
		if known := slices.DeleteFunc(slices.Concat(result.Pre, result.Post), row.Value.Missing); len(known) != test.known || result.Problems != nil {
			t.Errorf("%d features are known, want %d; problems: %v", len(known), test.known, result.Problems)
		}
	}
}

func TestWhatWasNotUnderstoodIsMissingWithAReason(t *testing.T) {
	misnamed := withSource("contract A {}")
	misnamed.Name = "B"
	for want, contract := range map[string]*record.Contract{
		"a.sol:2: expected": withSource("contract A {\nfunction f( {} }"),
		"a base of A":       withSource(`import "./B.sol"; contract A is B {}`),
		`named "B"`:         misnamed,
		"not an array":      {ABI: json.RawMessage(`"Contract source code not verified"`)},
	} {
		result := selected(t, groupABI).Extract(contract, nil)
		if !result.Pre[0].Missing() || !strings.Contains(strings.Join(result.Problems, "\n"), want) {
			t.Errorf("%s: got %v and %q", want, result.Pre[0], result.Problems)
		}
	}
	expect(t, extract(t, withSource("contract A { function f( {} }"), Pre), values{"Contracts": "", "Uses Assembly": ""})
	expect(t, extract(t, withSource("\n"), Pre), values{"Contracts": "", "Lines": ""})
}

func TestSourceMetricsUnderEachLineEnding(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		measure := func(name string) values {
			return extract(t, withSource(strings.ReplaceAll(fixture(t, name), "\n", ending)), Pre)
		}
		expect(t, measure("Modern.sol"), values{
			"Logic Contracts": "4", "Interfaces": "1", "Contracts": "2", "Libraries": "1", "Abstract": "1",
			"Lines": "59", "nLines": "53", "nSLOC": "40", "Comment Lines": "5", "Complex. Score": "59",
			"Public Functions": "4", "Payable Functions": "2", "External Functions": "3", "Internal Functions": "1", "Private Functions": "1",
			"Pure Functions": "1", "View Functions": "1", "StateVariablesTotal": "3", "PublicStateVariables": "2", "Experimental Features": "none",
			"Can Receive Funds": "1", "Uses Assembly": "1", "Has Destroyable Contracts": "0", "Transfers ETH": "1", "Low-Level Calls": "1",
			"DelegateCall": "0", "Uses Hash Functions": "1", "ECRecover": "0", "New/Create/Create2": "1", "TryCatch": "1", "Unchecked": "1",
		})
		expect(t, measure("Old.sol"), values{
			"Public Functions": "4", "Internal Functions": "0", "View Functions": "1", "Experimental Features": "ABIEncoderV2;v0.5.0", "Complex. Score": "15",
			"Has Destroyable Contracts": "1", "Transfers ETH": "1", "DelegateCall": "1", "ECRecover": "1", "Uses Hash Functions": "0", "TryCatch": "0",
		})
	}
}

func TestCapabilitiesGoByWhatIsDone(t *testing.T) {
	for body, want := range map[string]values{
		"token.transfer(to, 1); transfer(1);":          {"Transfers ETH": "0"},
		"payable(to).transfer(1);":                     {"Transfers ETH": "1", "Low-Level Calls": "0"},
		"c.buy.gas(1).value(2)();":                     {"Transfers ETH": "1", "Low-Level Calls": "0"},
		`to.call{value: 0}("");`:                       {"Transfers ETH": "0", "Low-Level Calls": "1"},
		"oracle.value(1);":                             {"Transfers ETH": "0"},
		`to.delegatecall{gas: 1}("");`:                 {"DelegateCall": "1"},
		"assembly { pop(call(1, 2, 0, 0, 0, 0, 0)) }":  {"Transfers ETH": "0", "Low-Level Calls": "1"},
		"assembly { pop(create(keccak256(0,1),0,0)) }": {"Transfers ETH": "1", "New/Create/Create2": "1", "Uses Hash Functions": "1"},
		"disassembly(new uint[](1), new Order[](1));":  {"Uses Assembly": "0", "New/Create/Create2": "0"},
	} {
		t.Run(body, func(t *testing.T) {
			expect(t, extract(t, withSource("contract A { function f() public { "+body+" } }"), Pre), want)
		})
	}
}

func TestSeveralFilesAddUp(t *testing.T) {
	contract := &record.Contract{Remappings: []string{"x/=lib/"}, Sources: map[string]string{
		"A.sol":     "import 'x/B.sol';\ncontract A is B { function f() external {} }",
		"lib/B.sol": "contract B { function g() external payable {} }\n",
	}}
	expect(t, extract(t, contract, Pre), values{"Contracts": "2", "Lines": "3", "Can Receive Funds": "1", "NoOfFunctions": "2"})
	contract.Name = "B"
	expect(t, extract(t, contract, Pre), values{"Contracts": "2", "NoOfFunctions": "1"})
}

func TestABIOfEitherAgeOrFromSource(t *testing.T) {
	const abi = `[{"type":"constructor"},{"type":"receive"},{"type":"event","name":"Paid"},{"type":"error","name":"No"},
		{"name":"owner","constant":true,"outputs":[{"type":"address"}]},
		{"type":"function","name":"pairs","stateMutability":"view","inputs":[{"type":"address"},{"type":"uint256"}],"outputs":[{"type":"uint8"},{"type":"uint8"}]},
		{"type":"function","name":"pay","stateMutability":"payable","inputs":[
			{"type":"tuple","components":[{"type":"address"},{"type":"uint256[]"}]},{"type":"tuple","components":[{"type":"uint8"},{"type":"uint8"}]}]},
		{"type":"function","name":"spawn","payable":false,"inputs":[{"type":"address"}],"outputs":[{"type":"address"}]}]`
	for _, contract := range []*record.Contract{{ABI: json.RawMessage(abi)}, withSource(fixture(t, "Modern.sol"))} {
		expect(t, extract(t, contract, Pre), values{
			"NoOfFunctions": "4", "NoOfInputs": "5", "NoOfOutputs": "4", "NoOfConstantFunctions": "2", "NoPayableFunctions": "1",
			"NoOfUniqueInputTypes": "4", "NoOfUniqueOutputTypes": "2", "NoOfEvent": "1", "FallbackExists": "1", "ConstructorExists": "1",
			"avg_FunctionLength": "4.5", "max_InputsOutputs": "4", "avg_InputsOutputs": "2.25", "avg_ConstantPerFunction": "0.5", "avg_PayablePerFunction": "0.25",
		})
	}
}

func TestOpcodesLeaveOutDataMetadataAndArguments(t *testing.T) {
	// It jumps over a STOP and an INVALID that only look like its end. Then come a string and metadata.
	const runtime = "6005 56 00 fe 5b 21 6001 00 fe" + " 48656c6c6f" + " a164736f6c6343000811 000a"
	const constructor = "601c 80 600a 5f 39 5f f3 fe"
	contract := &record.Contract{CreationCode: code(t, constructor+runtime+"ffff"), ConstructorArguments: code(t, "ffff")}
	expect(t, extract(t, contract, Post), values{
		"opcodeLength": "28", "noOfOpcodes": "9", "noOfUniqueOpcodes": "6", "mostFrequentOpcode": "PUSH1",
		"System Operation count": "2", "Stop Operation count": "2", "Block Information Operation count": "0", "ADD_Distribution": "0",
	})
	want := values{"opcodeLength": "38", "noOfOpcodes": "17", "uniqueOpcodesRatio": row.FloatValue(1000.0 / 17).String(), "SELFDESTRUCT_Distribution": "0",
		"UNKNOWN_Distribution": row.FloatValue(1.0 / 17).String(), "Push Operation count": "6"}
	expect(t, extract(t, contract, Pre), want)
	contract.ConstructorArguments = nil
	expect(t, extract(t, contract, Pre), values{"opcodeLength": "40", "noOfOpcodes": "17"})
	contract.CreationCode = code(t, "5f 5f f3 fe 6001 00") // where the deployed code cannot be told, nothing is taken for data
	expect(t, extract(t, contract, Pre), values{"noOfOpcodes": "6"})
}

func TestTemplatesIgnoreWhatIsPushed(t *testing.T) {
	template := func(hex string) string {
		return selected(t, groupABI).Extract(&record.Contract{RuntimeCode: code(t, hex)}, nil).Traits.Template
	}
	if first := template("6001 6002 01"); first == "" || first != template("6003 6004 01") || first == template("6001 6002 02") {
		t.Errorf("got %q", first)
	}
}

func TestCompilerTraitHasThreeSources(t *testing.T) {
	for want, contract := range map[string]*record.Contract{
		"0.4.24":       {Compiler: record.Compiler{Version: "v0.4.24-nightly.2018.5.16+commit.7f965c86"}},
		"vyper:0.3.10": {Compiler: record.Compiler{Version: "vyper:0.3.10"}},
		"0.8.17":       {CreationCode: evmtest.Code(t, "solc-0.8.17-plain")},
		"vyper:0.4.3":  {CreationCode: evmtest.Code(t, "vyper-gas")},
		"0.6.2":        withSource("pragma solidity >=0.6.2 <0.9; contract A {}"),
		"":             {},
	} {
		if got := selected(t).Extract(contract, nil).Traits.Compiler; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDeploymentAndCompiler(t *testing.T) {
	sunday := time.Date(2021, time.October, 3, 18, 59, 0, 0, time.UTC)
	contract := &record.Contract{
		Compiler:     record.Compiler{Optimized: new(false), Runs: new(int64(200)), EVMVersion: "default", License: "Unknown", Libraries: []string{"A", "B", "A"}},
		Transactions: new(int64(12)),
		Deployment: &record.Deployment{Time: new(sunday.Unix()), Index: new(int64(1)), BlockTransactions: new(int64(4)),
			Value: new(big.Int).Lsh(big.NewInt(1), 70), Nonce: new(int64(0)), MethodID: code(t, "60806040")},
	}
	expect(t, extract(t, contract, Pre), values{"timeStamp": "1633287540", "OptimizationUsed": "0", "Runs": "200", "EVMVersion": "Default", "LicenseType": "", "NoOfExternalLib": "2"})
	expect(t, extract(t, contract, Post), values{
		"NoOfTransactions": "12", "nonce": "0", "gas": "", "value": "1.1805916207174113e+21", "txreceipt_status": "-1", "methodId": "0x60806040",
		"hour_sin": "-1", "hour_cos": "0", "dayofweek_sin": "-0.781831482468", "dayofweek_cos": "0.623489801859", "quarter": "4",
		"relative_tx_position": "0.25", "block_position": "early",
	})
	for hour, want := range map[int64]string{0: "night", 6: "night", 7: "morning", 12: "morning", 13: "afternoon", 18: "afternoon", 19: "evening", 23: "evening"} {
		contract.Deployment = &record.Deployment{Time: new(hour * 3600), Index: new(int64(1))}
		expect(t, extract(t, contract, Post), values{"part_of_day": want, "block_position": ""})
	}
}

func FuzzExtract(f *testing.F) {
	f.Add(fixture(f, "Modern.sol"), evmtest.Code(f, "solc-0.8-optimised"))
	f.Add(fixture(f, "Old.sol"), evmtest.Code(f, "vyper-gas"))
	f.Add("/**/ /", []byte("\xa1\x64solc\x43\x00\x08\x11\x00\x0a"))
	selection := selected(f)
	f.Fuzz(func(t *testing.T, text string, code []byte) {
		contract := withSource(text)
		contract.CreationCode, contract.RuntimeCode = code, code
		if result := selection.Extract(contract, nil); len(result.Pre) != 221 || len(result.Post) != 176 {
			t.Errorf("got %d and %d features", len(result.Pre), len(result.Post))
		}
	})
}
