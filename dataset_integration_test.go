//go:build integration

package assay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/chain/chaintest"
	"github.com/assay-scan/assay/internal/evm/evmtest"
	"github.com/assay-scan/assay/internal/keccak"
	"github.com/assay-scan/assay/internal/labels"
)

func toolOf(t *testing.T, variable, script string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Fatalf("%s is not set: set ASSAY_TOOLS and source .ci/tools/%s", variable, script)
	}
	return os.Getenv(variable)
}

// commandOn returns a way to run the assay command with every service at a local server.
func commandOn(t *testing.T, options ChainOptions) func(args ...string) *exec.Cmd {
	t.Helper()
	binary, cache := filepath.Join(t.TempDir(), "assay"), t.TempDir()
	outputOf(t, "go", "build", "-buildvcs=false", "-o", binary, "./cmd/assay")
	return func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), binary, args...)
		cmd.Env = append(os.Environ(), "ASSAY_CACHE_DIR="+cache, "ASSAY_RPC_URL="+options.RPC[0], "ASSAY_SOURCIFY_URL="+options.SourcifyURL,
			"ASSAY_ETHERSCAN_URL="+options.EtherscanURL, "ETHERSCAN_API_KEY="+options.EtherscanKey, "ASSAY_BLOCKSCOUT_URL=", "BLOCKSCOUT_API_KEY=")
		return cmd
	}
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, output)
	}
	return string(output)
}

// index fills the explorer's lists from the chain, and returns the addresses of its contracts in the order of their making.
func (c *localChain) index() (contracts []string) {
	type object = map[string]any
	text := func(value any) string { return strings.TrimPrefix(fmt.Sprint(value), "<nil>") }
	decimal := func(value any) string {
		number, _ := new(big.Int).SetString(text(value), 0)
		return number.String()
	}
	for number := 1; ; number++ {
		var block struct {
			Timestamp    string
			Transactions []object
		}
		if c.rpc(&block, "eth_getBlockByNumber", fmt.Sprintf("%#x", number), true); block.Timestamp == "" {
			return contracts
		}
		for _, tx := range block.Transactions {
			c.rpc(&tx, "eth_getTransactionReceipt", tx["hash"])
			row := chaintest.Row{"timeStamp": decimal(block.Timestamp), "txreceipt_status": decimal(tx["status"])}
			for name := range strings.FieldsSeq("hash blockHash from to input contractAddress") {
				row[name] = text(tx[name])
			}
			for name := range strings.FieldsSeq("blockNumber nonce transactionIndex value gas gasPrice gasUsed cumulativeGasUsed") {
				row[name] = decimal(tx[name])
			}
			party := cmp.Or(row["to"], row["contractAddress"])
			c.explorer.Transactions[party] = append(c.explorer.Transactions[party], row)
			var traces []struct {
				Action struct{ Init string }
				Result struct{ Address string }
			}
			c.rpc(&traces, "trace_transaction", row["hash"])
			for _, trace := range traces {
				if made := trace.Result.Address; made != "" {
					c.explorer.Creations[made] = chaintest.Row{"contractAddress": made, "txHash": row["hash"], "creationBytecode": trace.Action.Init}
					contracts = append(contracts, made)
				}
			}
		}
	}
}

func TestADataSetFromAddressesToProfile(t *testing.T) {
	voters, python := toolOf(t, "ASSAY_VOTERS", "voters.sh"), toolOf(t, "ASSAY_DATASET_PYTHON", "dataset.sh")
	c := startChain(t)
	file, err := os.ReadFile("testdata/dataset/Contracts.sol")
	c.check(err)
	pieces := strings.Split(string(file), "// ----\n")
	var jobs []evmtest.Job
	for index, name := range []string{"Bank", "Counter", "Factory", "Locker"} {
		jobs = append(jobs, evmtest.Job{Source: pieces[0] + pieces[min(index+1, 3)], Contract: name, Optimise: true})
	}
	compiled := evmtest.Solc(t, "0.8", jobs)

	gift := fmt.Sprintf("%064x", 7)
	c.rpc(nil, "evm_setAutomine", false) // so that the bank is the second of two in its block
	c.rpc(nil, "eth_sendTransaction", map[string]any{"from": c.deployer, "to": c.deployer})
	c.rpc(nil, "eth_sendTransaction", map[string]any{"from": c.deployer, "data": "0x" + compiled[0].Creation + gift, "value": "0x56bc75e2d63100001"})
	c.rpc(nil, "evm_mine")
	c.rpc(nil, "evm_setAutomine", true)
	counter := c.send(nil, compiled[1].Creation)
	factory := c.send(nil, compiled[2].Creation)
	c.call(factory, "make()")
	c.call(counter, "bump()")
	c.call(counter, "bump()")
	addresses := c.index()

	releases, _ := filepath.Glob(filepath.Join(voters, "solc/solc-0.8.*"))
	list := []string{"Contracts of note", "", "Creator;Contract Address"}
	for index, address := range addresses {
		list = append(list, c.deployer+";"+address)
		if job := jobs[index]; job.Contract != "Factory" {
			c.explorer.Publish(address, chaintest.Row{
				"SourceCode": job.Source, "ContractName": job.Contract, "CompilerVersion": "v" + strings.TrimPrefix(filepath.Base(releases[0]), "solc-"),
				"OptimizationUsed": "1", "Runs": "200", "Library": "", "ConstructorArguments": map[string]string{"Bank": gift}[job.Contract],
			})
		}
	}
	options := c.explorer.Options()
	options.RPC = []string{c.url}
	dir := filepath.Join(t.TempDir(), "data")
	build := commandOn(t, options)("dataset", "build", "-", "--output", dir, "--rate", "1000",
		"--tools", "assay,slither,solhint", "--solc", filepath.Join(voters, "solc"))
	build.Stdin = strings.NewReader(strings.Join(append(list, ";"+c.deployer), "\r\n"))
	build.Env = append(build.Env, "PATH="+filepath.Join(voters, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Log(succeed(t, build))

	var tables map[string][]map[string]any
	decoder := json.NewDecoder(strings.NewReader(string(outputOf(t, python, "testdata/dataset/read.py", dir))))
	decoder.UseNumber()
	c.check(decoder.Decode(&tables))
	for _, test := range [][3]string{
		{"Contracts", "ContractName", "Bank Counter Locker"},
		{"Dropped", "origin", fmt.Sprintf("%d:%s %[1]d:%[3]s", chaintest.ChainID, factory, c.deployer)},
		{"Transaction-based", "value", "100000000000000000001 0 0"},
		{"Transaction-based", "to", "<nil> <nil> " + factory},
		{"POST_ProcessedData", "NoOfTransactions", "1 3 0"},
		{"POST_ProcessedData", "confirmations", "5 4 2"},
		{"POST_ProcessedData", "nonce", "1 2 4"},
		{"POST_ProcessedData", "relative_tx_position", "0.5 0.0 0.0"},
		{"POST_ProcessedData", "methodId", fmt.Sprintf("0x%.8s 0x%.8s 0x%08x", compiled[0].Creation, compiled[1].Creation, keccak.Selector("make()"))},
		{"Input", "input", "0x" + compiled[0].Creation + gift + " 0x" + compiled[1].Creation + " 0x" + compiled[3].Creation},
		{"Tool_Results", "Slither_1", "1 0 0"},
		{"Tool_Results", "assay_1", "1 0 0"},
		{"Tool_Results", "Solhint_2", "0 0 1"},
		{"Tool_Results", "Mythril_1", "<nil> <nil> <nil>"},
		{"DIVE_Labels", "Reentrancy", "1 0 0"},
		{"DIVE_Labels", "Access Control", "0 0 1"},
	} {
		var cells []string
		for _, row := range tables[test[0]] {
			cells = append(cells, fmt.Sprint(row[test[1]]))
		}
		if got := strings.Join(cells, " "); got != test[2] {
			t.Errorf("%s of %s: got %s, want %s", test[1], test[0], got, test[2])
		}
	}
	for name, columns := range map[string]int{"PRE_ProcessedData": 1 + 221, "POST_ProcessedData": 1 + 176} {
		if got := len(tables[name][0]); got != columns {
			t.Errorf("%s has %d columns, want %d", name, got, columns)
		}
	}
	if set, err := labels.Read(dir, ""); err != nil || len(set.Rows) != 3 || set.Names[0] != "reentrancy" || set.Rows[0].Truth[0] != 1 || set.Rows[0].Split == "" {
		t.Errorf("training would read %+v, %v", set, err)
	}
	for name, want := range map[string]string{"profile.html": "Reentrancy", "manifest.json": `"Slither": "0.`} {
		if text, err := os.ReadFile(filepath.Join(dir, name)); !strings.Contains(string(text), want) || strings.Contains(string(text), chaintest.Key) {
			t.Errorf("%s lacks %s, or has the key: %v", name, want, err)
		}
	}
}

func TestTheDataSetsPythonIsLintedAndTyped(t *testing.T) {
	for _, check := range []string{
		"ruff check --no-cache --line-length 120 --extend-select ANN,B,I,UP",
		"ruff format --no-cache --line-length 120 --check",
		"mypy --strict --no-site-packages --ignore-missing-imports --cache-dir " + os.DevNull,
	} {
		succeed(t, exec.Command(toolOf(t, "ASSAY_DATASET_PYTHON", "dataset.sh"), strings.Fields("-m "+check+" testdata/dataset/read.py")...))
	}
}
