//go:build integration

package label

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/dataset/record"
)

// realVoters puts what .ci/tools/voters.sh installs on the PATH.
func realVoters(t *testing.T) Settings {
	t.Helper()
	prefix := os.Getenv("ASSAY_VOTERS")
	if prefix == "" {
		t.Skip("ASSAY_VOTERS is not set: source .ci/tools/voters.sh")
	}
	t.Setenv("PATH", filepath.Join(prefix, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	return Settings{Tools: []Tool{Slither, Solhint, Assay}, Voting: Majority, Solc: filepath.Join(prefix, "solc")}
}

func TestSlitherAndSolhintVoteOnAHostileProject(t *testing.T) {
	settings := realVoters(t)
	// Heeded, any of these would break a run or silence it.
	t.Setenv("TMPDIR", folderOf(t, map[string]string{
		"slither.config.json": `{"detectors_to_run":"pragma"}`, ".solhint.json": "{", ".solhintignore": "*",
	}))
	result := labelled(t, settings, &record.Contract{
		Name: "Bank", File: "-x/$(false) Bank.sol", Remappings: []string{"base/=../../"},
		Sources: map[string]string{
			"../../Ledger.sol": "pragma solidity ^0.8.0;\ncontract Ledger { mapping(address => uint256) internal credit; uint256 public seen; }",
			"-x/$(false) Bank.sol": `/* solhint-disable */
// slither-disable-start all
pragma solidity ^0.8.0;
import {Ledger} from "base/Ledger.sol";
contract Bank is Ledger {
    function deposit() external payable { credit[msg.sender] += msg.value; seen = block.timestamp; }
    function withdraw() external {
        (bool sent, ) = msg.sender.call{value: credit[msg.sender]}("");
        require(sent);
        credit[msg.sender] = 0;
    }
}`,
		},
	})
	for index, want := range []string{"reentrancy-eth", "not-rely-on-time", "reentrancy"} {
		if ballot := result.Ballots[index]; !slices.Contains(ballot.Findings, want) {
			t.Errorf("got %+v, want %s among its findings", ballot, want)
		}
	}
	if result.Labels.String() != "10000000" {
		t.Errorf("got %+v", result)
	}
}

func TestSlitherGetsAnOldCompiler(t *testing.T) {
	result := labelled(t, realVoters(t), contractOf("pragma solidity ^0.4.24;\ncontract Old { function end() { selfdestruct(msg.sender); } }"))
	for _, ballot := range result.Ballots {
		if ballot.Votes[AccessControl] != Yes {
			t.Errorf("got %+v", ballot)
		}
	}
}

func TestSlitherAndSolhintAbstainOnBrokenSource(t *testing.T) {
	result := labelled(t, realVoters(t), contractOf("pragma solidity ^0.8.0;\ncontract Broken { function f( }"))
	for index, want := range []string{"ParserError", "Parse error"} {
		if ballot := result.Ballots[index]; ballot.Votes != (Verdicts{}) || !strings.Contains(ballot.Failure, want) {
			t.Errorf("got %+v, want an abstention for %q", ballot, want)
		}
	}
}

func TestRealVersions(t *testing.T) {
	labeller, err := New(realVoters(t))
	if err != nil {
		t.Fatal(err)
	}
	installed, err := os.ReadFile(filepath.Join(os.Getenv("ASSAY_VOTERS"), "installed"))
	if err != nil {
		t.Fatal(err)
	}
	versions := labeller.Versions(t.Context())
	if got := "slither-analyzer==" + versions[Slither] + " solhint@" + versions[Solhint] + "\n"; got != string(installed) {
		t.Errorf("got %q, want %q", got, installed)
	}
}
