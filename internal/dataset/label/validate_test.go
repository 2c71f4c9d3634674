package label

import (
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/dataset/record"
)

// correctionOf returns why a positive would be cleared, with no rule to keep it.
func correctionOf(t *testing.T, contract *record.Contract, category Category) string {
	t.Helper()
	var checks validation
	results, err := newSubject(contract).analyse(checks.rules())
	if err != nil || firstGap(results) != "" {
		t.Fatal(err, firstGap(results))
	}
	var result Result
	var byRules Ballot
	result.Labels[category], byRules.Votes[category] = Yes, No
	if checks.correct(&result, byRules); result.Labels[category] == Yes {
		return ""
	}
	return result.Corrections[0].Reason
}

func TestValidationJudgesWhatTheCodeDoes(t *testing.T) {
	const (
		state = `interface T { function transfer(address, uint256) external returns (bool); }
			contract C { address owner = msg.sender; bool busy; uint256 n; address payable[] list; mapping(address => uint256) credit;`
		pay = `(bool ok, ) = msg.sender.call{value: credit[msg.sender]}(""); require(ok);`
	)
	for _, test := range []struct {
		category     Category
		code, reason string
	}{
		{Reentrancy, `function f() external { payable(msg.sender).transfer(1); n = 1; }`, "no call lets"},
		{Reentrancy, `function f() external { n = 1; ` + pay + ` }`, "no state write follows"},
		{Reentrancy, `function f() external { require(!busy); busy = true; ` + pay + ` credit[msg.sender] = 0; busy = false; }`, "a lock"},
		{Reentrancy, `modifier nonReentrant { _; } function f() external nonReentrant { ` + pay + ` credit[msg.sender] = 0; }`, ""},
		{Reentrancy, `function f(uint k) external { for (uint i; i < k; i++) { n++; ` + pay + ` } }`, ""},

		{AccessControl, `function f(address a) external { require(msg.sender == owner); owner = a; }`, "checks its caller"},
		{AccessControl, `function f() external payable { credit[msg.sender] += msg.value; }`, "checks its caller"},
		{AccessControl, `modifier onlyOwner { _; } function f(address a) external onlyOwner { owner = a; }`, ""},
		{AccessControl, `function f(uint a) external { require(tx.origin == owner); n = a; }`, ""},
		{AccessControl, `function f() external { payable(msg.sender).transfer(1); }`, ""},

		{Arithmetic, `function f(uint a) external { for (uint i; i < a; ) { n += a; unchecked { i++; } } }`, "reverts if it wraps"},
		{Arithmetic, `function f(uint a) external { unchecked { uint c = n + a; require(c >= n); require(a <= c); n = c - a; } }`, "reverts if it wraps"},
		{Arithmetic, `function f(uint a) external { unchecked { n += a; } }`, ""},

		{UncheckedReturnValues, `function f() external { n = 1; }`, "no external call"},
		{UncheckedReturnValues, `function f(T t) external { require(t.transfer(owner, 1)); ` + pay + ` }`, "is tested"},
		{UncheckedReturnValues, `function f(T t) external { t.transfer(owner, 1); }`, ""},
		{UncheckedReturnValues, `function f() external { payable(owner).send(1); }`, ""},

		{DoS, `function f() external { for (uint i; i < 3; i++) list[i].transfer(1); }`, "no long loop"},
		{DoS, `function f() external view returns (uint s) { for (uint i; i < list.length; i++) s += i; }`, "no long loop"},
		{DoS, `function f(address payable[] calldata to) external { for (uint i; i < to.length; i++) to[i].transfer(1); }`, ""},
		{DoS, `function f() external { list.push(payable(msg.sender)); for (uint i; i < list.length; i++) n += i; }`, ""},
		{DoS, `function f() external payable { payable(owner).transfer(n); owner = msg.sender; }`, ""},

		{BadRandomness, `function f() external { require(block.timestamp > n); n = 0; }`, "entropy"},
		{BadRandomness, `function f() external { n = uint(keccak256(abi.encode(block.timestamp))); }`, ""},
		{BadRandomness, `function f() external view returns (bytes32) { return blockhash(n); }`, ""},

		{FrontRunning, `function f(uint a) external { credit[msg.sender] = a; }`, "no transaction's outcome"},
		{FrontRunning, `function f() external { require(!busy); busy = true; owner = msg.sender; }`, ""},
		{FrontRunning, `function f() external { payable(msg.sender).transfer(1); }`, ""},

		{TimeManipulation, `function f() external { n = block.timestamp; }`, "no timestamp"},
		{TimeManipulation, `function f() external { uint t = block.timestamp; if (t > n) busy = true; }`, ""},
		{TimeManipulation, `function f() external view returns (bool) { return block.timestamp > n; }`, ""},
		{TimeManipulation, `} contract D { constructor(uint a) { require(a > block.timestamp); }`, ""},
	} {
		got := correctionOf(t, contractOf("pragma solidity ^0.8.0;"+state+test.code+"}"), test.category)
		if !strings.Contains(got, test.reason) || (got == "") != (test.reason == "") {
			t.Errorf("%s in %s: got %q, want %q", test.category, test.code, got, test.reason)
		}
	}
}

func TestValidationSparesWhatARuleFoundOrWasNotUnderstood(t *testing.T) {
	settings := Settings{Reports: map[Tool]string{Slither: folderOf(t, map[string]string{"C.json": slitherReport("divide-before-multiply")})}}
	const caret = "pragma solidity ^0.8.0; contract C { function f() external pure returns (uint256) { return 10 ^ 18; } }"
	for source, want := range map[string]Verdict{harmless: No, caret: Yes, harmless + "contract D is Missing {}": Yes} {
		if result := labelled(t, settings, contractOf(source)); result.Labels[Arithmetic] != want {
			t.Errorf("%s: got %+v", source, result)
		}
	}
}
