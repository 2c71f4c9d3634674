//go:build integration

package assay

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assay-scan/assay/internal/chain/chaintest"
	"github.com/assay-scan/assay/internal/keccak"
	"github.com/assay-scan/assay/internal/solidity/project"
)

// localChain is anvil, with the contracts of testdata/chain compiled, and a Sourcify that knows those deployed.
type localChain struct {
	t        *testing.T
	url      string
	deployer string
	explorer *chaintest.Server
	sources  map[string]string
	compiled map[string]map[string]struct {
		EVM struct{ Bytecode struct{ Object string } }
	}
}

func startChain(t *testing.T) *localChain {
	t.Helper()
	tools := os.Getenv("ASSAY_CHAIN_TOOLS")
	binaries, _ := filepath.Glob(filepath.Join(tools, "node_modules/@foundry-rs/anvil-*/bin/anvil"))
	if tools == "" || len(binaries) == 0 {
		t.Fatal("anvil is not installed: set ASSAY_TOOLS and source .ci/tools/chain.sh")
	}
	c := &localChain{t: t, explorer: chaintest.New(t)}
	anvil := exec.CommandContext(t.Context(), binaries[0], "--host", "127.0.0.1", "--port", "0", "--chain-id", fmt.Sprint(chaintest.ChainID))
	log, err := anvil.StdoutPipe()
	c.check(err)
	c.check(anvil.Start())
	t.Cleanup(func() { _ = anvil.Wait() }) // the test's context has killed it
	for lines := bufio.NewScanner(log); c.url == "" && lines.Scan(); {
		if host, found := strings.CutPrefix(lines.Text(), "Listening on "); found {
			c.url = "http://" + host
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	var accounts []string
	c.rpc(&accounts, "eth_accounts")
	c.deployer = accounts[0]
	c.compile(tools)
	return c
}

func (c *localChain) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *localChain) compile(tools string) {
	disk := project.NewDisk([]project.Remapping{{Prefix: "@", Target: tools + "/node_modules/@"}})
	linker := &project.Linker{Disk: disk}
	const main = "testdata/chain/Proxies.sol"
	text, err := project.ReadFile(main)
	c.check(err)
	type object = map[string]any
	c.sources = map[string]string{}
	contents := object{}
	files, _ := linker.Programs([]*project.Source{linker.Source(main, disk.Key(main), text, false)}, 1)[0].Parse(1)
	for _, file := range files {
		src := file.Tree.Source
		name := src.Path[max(strings.Index(src.Path, "@"), 0):]
		c.sources[name], contents[name] = src.Text, object{"content": src.Text}
	}
	settings := object{"optimizer": object{"enabled": true}, "outputSelection": object{"*": object{"*": []string{"evm.bytecode.object"}}}}
	input, err := json.Marshal(object{"language": "Solidity", "sources": contents, "settings": settings})
	c.check(err)
	solc := exec.Command("node", "-e", `process.stdout.write(require("solc").compile(require("fs").readFileSync(0, "utf8")))`)
	solc.Dir, solc.Stdin = tools, bytes.NewReader(input)
	output, err := solc.Output()
	c.check(err)
	c.check(json.Unmarshal(output, &struct{ Contracts any }{&c.compiled}))
	if len(c.compiled) == 0 {
		c.t.Fatalf("solc: %s", output)
	}
}

func (c *localChain) rpc(result any, method string, params ...any) {
	c.t.Helper()
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": append([]any{}, params...)})
	c.check(err)
	response, err := http.Post(c.url, "application/json", bytes.NewReader(body))
	c.check(err)
	defer response.Body.Close()
	reply := struct{ Result, Error any }{Result: result}
	c.check(json.NewDecoder(response.Body).Decode(&reply))
	if reply.Error != nil {
		c.t.Fatalf("%s: %v", method, reply.Error)
	}
}

// send mines a transaction whose data ends in these words, and returns the address of any contract that it made.
func (c *localChain) send(to any, data string, words ...string) string {
	c.t.Helper()
	for _, word := range words {
		data += fmt.Sprintf("%064s", strings.TrimPrefix(word, "0x"))
	}
	var hash string
	c.rpc(&hash, "eth_sendTransaction", map[string]any{"from": c.deployer, "to": to, "data": "0x" + data})
	var receipt struct{ Status, ContractAddress string }
	for c.rpc(&receipt, "eth_getTransactionReceipt", hash); receipt.Status == ""; c.rpc(&receipt, "eth_getTransactionReceipt", hash) {
		time.Sleep(5 * time.Millisecond)
	}
	if receipt.Status != "0x1" {
		c.t.Fatalf("the transaction to %v failed", to)
	}
	return receipt.ContractAddress
}

func (c *localChain) deploy(contract string, args ...string) string {
	c.t.Helper()
	for file, contracts := range c.compiled {
		if compiled, found := contracts[contract]; found {
			address := c.send(nil, compiled.EVM.Bytecode.Object, args...)
			c.explorer.Verify(address, file+":"+contract, c.sources)
			return address
		}
	}
	c.t.Fatal("no contract is called", contract)
	return ""
}

func (c *localChain) call(contract, signature string, args ...string) {
	c.t.Helper()
	c.send(contract, fmt.Sprintf("%08x", keccak.Selector(signature)), args...)
}

func (c *localChain) scan(address string, bytecode bool) Result {
	c.t.Helper()
	options := Options{Chain: c.explorer.Options(), Bytecode: bytecode}
	options.Chain.RPC = []string{c.url}
	return scan(c.t, options, Address(address))[0]
}
