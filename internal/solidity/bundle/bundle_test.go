package bundle

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

const (
	files    = `{"src/T.sol": {"content": "contract T {}"}, "lib/x/B.sol": {"content": "\ufeffcontract B {}"}}`
	standard = `{"language": "Solidity", "sources": ` + files + `, "settings": {"remappings": ["x/=lib/x/"]}}`
)

func etherscan(sourceCode, more string) string {
	quoted, _ := json.Marshal(sourceCode)
	return `{"status": "1", "message": "OK", "result": [{"SourceCode": ` + string(quoted) + `, "ContractName": "T"` + more + `}]}`
}

func TestDecode(t *testing.T) {
	both := map[string]string{"src/T.sol": "contract T {}", "lib/x/B.sol": "contract B {}"}
	remappings := []string{"x/=lib/x/"}
	named := Bundle{Sources: both, Remappings: remappings, Contract: "T", ContractFile: "src/T.sol"}
	proxy := named
	proxy.Proxy, proxy.Implementation = true, "0xab"
	for name, test := range map[string]struct {
		text string
		want Bundle
	}{
		"standard JSON":    {standard, Bundle{Sources: both, Remappings: remappings}},
		"SourceCode alone": {"\n{" + standard + "}\n", Bundle{Sources: both, Remappings: remappings}},
		"build-info":       {`{"solcVersion": "0.8.20", "input": ` + standard + `, "output": {}}`, Bundle{Sources: both, Remappings: remappings}},
		"Etherscan, one file": {
			etherscan("contract T {}", `, "Proxy": "0"`),
			Bundle{Sources: map[string]string{"T.sol": "contract T {}"}, Contract: "T", ContractFile: "T.sol"},
		},
		"Etherscan, files":         {etherscan(files, ""), Bundle{Sources: both, Contract: "T"}},
		"Etherscan, standard JSON": {etherscan("{"+standard+"}", `, "ContractFileName": "src/T.sol", "Proxy": "1", "Implementation": "0xab"`), proxy},
		"Blockscout's getsourcecode": {`{"status": "1", "result": {"SourceCode": "contract T {}", "FileName": "src/T.sol", "ContractName": "T",
			"IsProxy": "true", "ImplementationAddress": "0xab", "CompilerSettings": {"remappings": ["x/=lib/x/"]},
			"AdditionalSources": [{"Filename": "lib/x/B.sol", "SourceCode": "contract B {}"}]}}`, proxy},
		"Blockscout's REST": {`{"name": "T", "language": "solidity", "file_path": "src/T.sol", "source_code": "contract T {}",
			"compiler_settings": {"remappings": ["x/=lib/x/"]}, "implementations": [{"address_hash": "0xab"}],
			"additional_sources": [{"file_path": "lib/x/B.sol", "source_code": "contract B {}"}]}`, proxy},
		"Sourcify with metadata": {`{"match": "match", "sources": ` + files + `, "metadata": {"language": "Solidity",
			"sources": {"src/T.sol": {"urls": []}}, "settings": {"remappings": ["x/=lib/x/"], "compilationTarget": {"src/T.sol": "T"}}}}`, named},
		"Sourcify with its input": {`{"match": "exact_match", "stdJsonInput": ` + standard + `, "compilation": {"fullyQualifiedName": "src/T.sol:T"},
			"proxyResolution": {"isProxy": true, "implementations": [{"address": "0xab"}]}}`, proxy},
	} {
		got, err := Decode(test.text)
		if err != nil || !reflect.DeepEqual(*got, test.want) {
			t.Errorf("%s:\n got %+v, %v\nwant %+v", name, got, err, test.want)
		}
	}
}

func TestDecodeSaysWhyNot(t *testing.T) {
	for _, test := range [][2]string{
		{etherscan("", `, "ABI": "Contract source code not verified"`), "no verified source"},
		{`{"status": "1", "result": [{"Address": "0xab"}]}`, "no verified source"},
		{`{"match": null, "chainId": "1"}`, "no verified source"},
		{`{"creation_bytecode": "0x60"}`, "no verified source"},
		{etherscan("# @version 0.3.1", `, "CompilerVersion": "vyper:0.3.1"`), "in Vyper"},
		{`{"language": "Yul", "sources": {}}`, "in Yul"},
		{`{"source_code": "x: uint256", "language": "vyper"}`, "in Vyper"},
		{`{"status": "0", "message": "NOTOK", "result": "Invalid API Key"}`, "error: Invalid API Key"},
		{`{"status": "0", "message": "No data found", "result": null}`, "error: No data found"},
		{`{"customCode": "unsupported_chain", "message": "No such chain"}`, "error: No such chain"},
		{`{"match": "match"}`, "fields=all"},
		{`{"sources": {"A.sol": {"urls": ["A.sol"]}}}`, `"A.sol" has no content`},
		{`{"language": "Solidity", "sources": {}}`, "lists no sources"},
		{"{\n\"sources\": {\n\"A.sol\" 1", "broken JSON at line 3"},
		{`{"name": "a package", "scripts": {}}`, "not Solidity"},
		{`[{"type": "function"}]`, "not Solidity"},
		{`{}`, "not Solidity"},
	} {
		if _, err := Decode(test[0]); err == nil || !strings.Contains(err.Error(), test[1]) {
			t.Errorf("%s: got %v, want %q", test[0], err, test[1])
		}
	}
}
