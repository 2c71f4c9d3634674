package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assay-scan/assay/internal/chain/chaintest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"assay": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			serveChain(t, env)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// serveChain gives a script a chain and explorers of its own, so that none can reach a public service.
func serveChain(t *testing.T, env *testscript.Env) {
	t.Helper()
	server := chaintest.New(t)
	address := func(name, digit, code string) string {
		env.Setenv(name, "0x"+strings.Repeat(digit, 40))
		if code != "" {
			server.Accounts[env.Getenv(name)] = chaintest.Account{Code: code}
		}
		return env.Getenv(name)
	}
	verified := address("VERIFIED", "1", "00")
	server.Verify(verified, "../../etc/Box.sol:Box", map[string]string{
		"../../etc/Box.sol": "contract Box {\n function close() external { selfdestruct(payable(msg.sender)); }\n}\n" +
			"contract Unused { function run(address code) external { code.delegatecall(\"\"); } }",
	})
	address("CLONE", "2", "363d3d373d3d3d363d73"+verified[2:]+"5af43d82803e903d91602b57fd5bf3")
	address("UNVERIFIED", "3", "33ff") // selfdestruct(msg.sender)
	address("WALLET", "4", "")
	server.Deploy(address("DEPLOYED", "5", ""), "=Box", "contract Box { function close() external { selfdestruct(payable(msg.sender)); } }", "33ff", 7)
	server.Deploy(address("LATER", "6", ""), "Plain", "pragma solidity ^0.8.0; contract Plain { uint public n; }", "6000", 9)
	options := server.Options()
	env.Setenv("ASSAY_RPC_URL", options.RPC[0])
	env.Setenv("ASSAY_SOURCIFY_URL", options.SourcifyURL)
	env.Setenv("ASSAY_ETHERSCAN_URL", options.EtherscanURL)
	env.Setenv("ASSAY_BLOCKSCOUT_URL", options.BlockscoutURL)
	env.Setenv("ETHERSCAN_API_KEY", chaintest.Key)
	env.Setenv("BLOCKSCOUT_API_KEY", chaintest.Key)
	env.Setenv("ASSAY_CACHE_DIR", filepath.Join(env.WorkDir, "cache"))
	env.Setenv("SERVER", server.URL)
}

// exits runs a command and checks its exact status, as in: exits 2 assay scan missing.sol
func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}
