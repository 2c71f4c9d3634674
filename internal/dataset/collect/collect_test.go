package collect

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/chain"
	"github.com/assay-scan/assay/internal/chain/chaintest"
	"github.com/assay-scan/assay/internal/solidity/project"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func at(digit string) string { return "0x" + strings.Repeat(digit, 40) }

func TestLists(t *testing.T) {
	fill := strings.NewReplacer("$A", at("1"), "$B", at("2")).Replace
	for _, test := range [][2]string{
		{"$A\r\n\r\n$B\r\n", "$A $B"},
		{"address\n# mine\n$A\n'$B", "$A $B"},
		{"Exported today\n\nTxhash;Creator;Contract Address\n0x" + strings.Repeat("3", 64) + ";$B;$A\n", "$A"},
		{"ID,ABI\n$A,\"[{\"\"a\"\":\n1}]\"\n", "$A"},
		{"id,Implementation,ADDR,Chain ID\n1,$B,$A,56\n2,,$B,\n", "bsc:$A $B"},
		{"id,token\nfirst,$A\n", "$A"},
		{"name,address\na,$A\nb,\nc,1.23E+47\nd,0x12\n", "$A 3!this line has 4!not an address: a spreadsheet 5!not an address: it has 2"},
		{"creator,address\n$B,1.23E+47\n", "none of its addresses"},
		{"address\n", "found no addresses"},
		{"some notes", "found no addresses"},
	} {
		entries, err := parseList(fill(test[0]))
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, entry := range entries {
				if entry.Err != nil {
					got += fmt.Sprint(entry.Line, "!", entry.Err, " ")
				} else {
					got += entry.Target.String() + " "
				}
			}
		}
		rest := got
		for word := range strings.FieldsSeq(fill(test[1])) {
			var found bool
			if _, rest, found = strings.Cut(rest, word); !found || strings.Count(got, at("2")) != strings.Count(test[1], "$B") {
				t.Errorf("%q: got %s, want %s", test[0], got, test[1])
				break
			}
		}
	}
}

// creation deploys the runtime code 33ff.
const creation = "600280600b6000396000f333ff"

// describeFolder collects a folder of these files, and says what came of each.
func describeFolder(t *testing.T, files map[string]string, input string) (lines []string, entries []*Entry) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil || os.WriteFile(name, []byte(text), 0o666) != nil {
			t.Fatal(name, err)
		}
	}
	found := must((&Finder{Output: "data"}).Find(t.Context(), []string{input, input}))
	result := must(Collect(t.Context(), nil, Shard{References: found.References}, Settings{}))
	for _, e := range result.Entries {
		lines = append(lines, fmt.Sprintf("%s name=%s %v creation=%d runtime=%d abi=%s %s%v",
			e.ID, e.Name, slices.Sorted(maps.Keys(e.Sources)), len(e.CreationCode), len(e.RuntimeCode), e.ABI, e.Compiler.Version, e.Compiler.Libraries))
	}
	for _, drop := range result.Drops {
		reason, _, _ := strings.Cut(strings.ReplaceAll(drop.Reason, ",", ":"), ":")
		lines = append(lines, drop.ID+" dropped: "+reason)
	}
	return lines, result.Entries
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAFolderOfLooseFiles(t *testing.T) {
	lines, _ := describeFolder(t, map[string]string{
		"src/A.sol": "contract A {}", "src/A.bin": creation, "src/A.abi": "[ ]", "runtime/a.hex": "0x33ff\n",
		"x/B.sol": "contract B {}", "y/B.sol": "contract B {}", "y/B.hex": "00",
		"Alone.bin": creation, "Alone.bin-runtime": "33ff",
		"Empty.sol": "", "Odd.hex": "0x123", "notes.json": `{"a": 1}`, "data/sources/Old.sol": "contract Old {}", "data/manifest.json": "{}",
		"Reply.sol":     `{"status":"1","result":[{"SourceCode":"contract R {}","ContractName":"R","ABI":"[]","CompilerVersion":"v0.4.1","Library":"L:12;:M:34"}]}`,
		"combined.json": `{"version":"0.5.0+commit.1","contracts":{"c.sol:C":{"abi":"[]","bin":"` + creation + `"},"c.sol:D":{"bin-runtime":"00"},"c.sol:I":{"bin":""}}}`,
	}, ".")
	wantLines(t, lines,
		"Reply.sol name=R [R.sol] creation=0 runtime=0 abi=[] v0.4.1[L M]",
		"src/A.sol name= [A.sol] creation=13 runtime=2 abi=[] []",
		"x/B.sol name= [B.sol] creation=0 runtime=0 abi= []",
		"y/B.sol name= [B.sol] creation=0 runtime=1 abi= []",
		"Alone.bin name= [] creation=13 runtime=2 abi= []",
		"combined.json#C name=C [] creation=13 runtime=0 abi=[] v0.5.0+commit.1[]",
		"combined.json#D name=D [] creation=0 runtime=1 abi= v0.5.0+commit.1[]",
		"Empty.sol dropped: it is empty", "Odd.hex dropped: not bytecode", "notes.json dropped: not a contract")
}

func TestAProjectAndItsArtifacts(t *testing.T) {
	files := map[string]string{
		"foundry.toml": "", "remappings.txt": "dep/=lib/dep/src/\n", "test/T.t.sol": "contract T {}",
		"src/Token.sol": `import "dep/Base.sol"; contract Token is Base {}`, "lib/dep/src/Base.sol": "contract Base {}",
		"out/Base.sol/Base.json": `{"abi":[],"bytecode":{"object":"0x"},"deployedBytecode":{"object":"0x"}}`,
		"out/Token.sol/Token.json": `{"abi":[],"bytecode":{"object":"0x` + creation + `","linkReferences":{"l.sol":{"Lib":[]}}},"deployedBytecode":{"object":"0x33ff"},
			"metadata":{"compiler":{"version":"0.8.20+commit.a"},"settings":{"optimizer":{"enabled":true,"runs":7},"compilationTarget":{"src/Token.sol":"Token"}}}}`,
	}
	const token = " name=Token [lib/dep/src/Base.sol src/Token.sol] creation=13 runtime=2 abi=[] v0.8.20+commit.a[Lib]"
	lines, entries := describeFolder(t, files, ".")
	wantLines(t, lines, "src/Token.sol"+token)
	entries[0].Sources["elsewhere/Base.sol"] = "" // so that only the remapping can find it
	parsed, _ := project.InMemory(entries[0].Sources, entries[0].Remappings).Parse(1)
	if base := parsed[2].Imports[0]; base == nil || base.Tree.Source.Path != "lib/dep/src/Base.sol" || *entries[0].Compiler.Runs != 7 {
		t.Errorf("the import is lost, or the settings: %v, %+v", entries[0].Remappings, entries[0].Compiler)
	}
	lines, _ = describeFolder(t, files, "out")
	wantLines(t, lines, "out/Token.sol/Token.json"+token, "out/Base.sol/Base.json dropped: there is no bytecode")
}

func TestEachExplorersMetadata(t *testing.T) {
	for want, reply := range map[string]string{
		`0x01 {"version":"v0.8.1","optimized":true,"runs":9,"evm_version":"paris","license":"MIT","libraries":["L"]}`: `{"status":"1","result":[{
			"SourceCode":"{{\"sources\":{\"a.sol\":{\"content\":\"contract A {}\"}},\"settings\":{\"libraries\":{\"l.sol\":{\"L\":\"0x1\"}}}}}",
			"CompilerVersion":"v0.8.1","OptimizationUsed":"1","Runs":"9","EVMVersion":"paris","Library":"","LicenseType":"MIT","ConstructorArguments":"01"}]}`,
		`0x02 {"version":"v0.8.2","optimized":true,"runs":8,"libraries":["L"]}`: `{"status":"1","result":{"SourceCode":"contract A {}",
			"CompilerVersion":"v0.8.2","OptimizationUsed":"true","OptimizationRuns":8,"ConstructorArguments":"0x02","ExternalLibraries":[{"name":"L"}]}}`,
		`0x03 {"version":"v0.8.3","optimized":false,"runs":200,"evm_version":"Default","libraries":[]}`: `{"match":"match","sources":{"a.sol":{"content":"contract A {}"}},
			"compilation":{"compilerVersion":"0.8.3","compilerSettings":{"optimizer":{"runs":200}}},"creationBytecode":{"transformationValues":{"constructorArguments":"0x03"}}}`,
		`0x {"version":"vyper:0.3.10"}`: `{"status":"1","result":[{"SourceCode":"x: uint256","CompilerVersion":"vyper:0.3.10","SimilarMatch":"0x1","ConstructorArguments":"04"}]}`,
	} {
		entry := must(decodeReply(reply))
		if got := fmt.Sprint(entry.ConstructorArguments, " ", string(must(json.Marshal(entry.Compiler)))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEachDroppedAddressHasItsReason(t *testing.T) {
	server := chaintest.New(t)
	server.Deploy(at("1"), "Kept", "contract Kept {}", "00", 1)
	server.Deploy(at("2"), "Unborn", "contract Unborn {}", "00", 2)
	delete(server.Transactions, at("2"))
	server.Accounts[at("3")], server.Accounts[at("4")] = chaintest.Account{Code: "00"}, chaintest.Account{Code: "ef0100" + at("1")[2:]}
	server.Accounts[at("6")], server.Replies[chaintest.Etherscan][at("6")] = chaintest.Account{Code: "00"}, `{"status":"0","result":"Oops `+chaintest.Key+`"}`
	shard := Shard{Blocks: map[string]uint64{fmt.Sprint(chaintest.ChainID): chaintest.Block}}
	for _, digit := range "123456" {
		shard.References = append(shard.References, Reference{ID: fmt.Sprint(chaintest.ChainID, ":", at(string(digit)))})
	}
	client := must(chain.NewClient(server.Options()))
	result := must(Collect(t.Context(), client, shard, Settings{}))
	var reasons []string
	for _, drop := range result.Drops {
		reasons = append(reasons, fmt.Sprint(strings.Split(drop.Reason, ":")[0], " ", drop.Passing, " ", strings.Contains(drop.Reason, chaintest.Key)))
	}
	wantLines(t, reasons, "no deployment false false", "not verified false false", "no code of its own false false", "no code false false", "Etherscan answered with an error true false")
	if len(result.Entries) != 1 || *result.Entries[0].Deployment.Confirmations != chaintest.Block-1 {
		t.Errorf("kept %+v", result.Entries)
	}
	if result = must(Collect(t.Context(), client, shard, Settings{KeepIncomplete: true})); len(result.Entries) != 3 {
		t.Errorf("with the incomplete, kept %d", len(result.Entries))
	}
	server.Inject(chaintest.Etherscan, slices.Repeat([]http.HandlerFunc{chaintest.Refusal("Max daily rate limit reached")}, 9)...)
	if _, err := Collect(t.Context(), client, shard, Settings{}); err == nil || !strings.Contains(err.Error(), "daily") {
		t.Errorf("with the quota spent: %v", err)
	}
}
