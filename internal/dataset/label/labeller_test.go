package label

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/labels"
)

func contractOf(body string) *record.Contract {
	return &record.Contract{ID: "C.sol", Sources: map[string]string{"C.sol": body}}
}

const drainable = `pragma solidity ^0.8.0;
contract Bank {
    mapping(address => uint256) credit;
    function deposit() external payable { credit[msg.sender] += msg.value; }
    function withdraw() external {
        // assay-ignore reentrancy
        (bool sent, ) = msg.sender.call{value: credit[msg.sender]}("");
        require(sent);
        credit[msg.sender] = 0;
    }
}
`

const harmless = "pragma solidity ^0.8.0;\ncontract Adder { function add(uint256 a, uint256 b) external pure returns (uint256) { return a + b; } }\n"

func TestRulesLabelByDefault(t *testing.T) {
	named := contractOf(drainable + harmless)
	named.Name = "Adder"
	for name, test := range map[string]struct {
		contract        *record.Contract
		labels, failure string
	}{
		"a fault, whatever the comments": {contractOf(drainable), "10000000", ""},
		"no fault":                       {contractOf(harmless), "00000000", ""},
		"only the deployed contract":     {named, "00000000", ""},
		"a missing base":                 {contractOf(drainable + "contract D is Missing {}"), "1-------", "Missing"},
		"bytecode":                       {&record.Contract{RuntimeCode: record.Code{0x33, 0xff}}, "01000000", ""},
		"Vyper, by its code": {
			&record.Contract{Sources: map[string]string{"a.vy": "x: uint256"}, RuntimeCode: record.Code{0x33, 0xff}}, "01000000", "",
		},
		"nothing": {&record.Contract{}, "--------", "no source"},
	} {
		result := labelled(t, Settings{}, test.contract)
		failure := result.Ballots[0].Failure
		if result.Labels.String() != test.labels || !strings.Contains(failure, test.failure) || (failure == "") != (test.failure == "") {
			t.Errorf("%s: got %+v, want %s and the failure %q", name, result, test.labels, test.failure)
		}
		if got, want := result.Unlabelled() != "", test.labels == "--------"; got != want {
			t.Errorf("%s: Unlabelled is %q", name, result.Unlabelled())
		}
	}
}

func TestVotesAndCorrectionsAreKept(t *testing.T) {
	folder := folderOf(t, map[string]string{"slither/C.json": slitherReport("timestamp"), "solhint/C.json": ""})
	settings := Settings{Tools: []Tool{Assay}, Reports: map[Tool]string{Slither: folder + "/slither", Solhint: folder + "/solhint"}}
	result := labelled(t, settings, contractOf(drainable))

	cells := map[string]string{}
	values := slices.Concat(result.LabelRow(), result.ToolRow())
	for index, column := range slices.Concat(Columns(), ToolColumns()) {
		cells[column.Name] = values[index].String()
	}
	for name, want := range map[string]string{
		"Reentrancy": "1", "Time manipulation": "0", "assay_1": "1", "Slither_1": "0", "Slither_7": "", "Slither_8": "1", "Solhint_1": "", "MAIAN_2": "",
	} {
		if got, exists := cells[name]; !exists || got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	const notes = "[[findings Slither timestamp] [failure Solhint its report is empty] [findings assay reentrancy] " +
		"[correction Time manipulation no timestamp takes part in a condition or comparison]]"
	if got := fmt.Sprint(result.NoteRows()); got != notes {
		t.Errorf("got the notes %s", got)
	}
	if again := throughJSON(t, result); !reflect.DeepEqual(again, result) {
		t.Errorf("JSON made %+v of %+v", again, result)
	}

	settings.SkipValidation = true
	if got := labelled(t, throughJSON(t, settings), contractOf(drainable)).Labels.String(); got != "10000001" {
		t.Errorf("without validation: got %s", got)
	}
}

func throughJSON[T any](t *testing.T, value T) (again T) {
	t.Helper()
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &again)
	}
	if err != nil {
		t.Fatal(err)
	}
	return again
}

func TestFaultySettingsAreRefused(t *testing.T) {
	t.Setenv("PATH", folderOf(t, map[string]string{"semgrep": "", "slither": ""}))
	t.Setenv("HOME", t.TempDir())
	twice := folderOf(t, map[string]string{"a.json": "", "a.sol.json": ""})
	for want, settings := range map[string]Settings{
		`unknown tool "Oyente"`:    {Tools: []Tool{"Oyente"}},
		"Mythril is not installed": {Tools: []Tool{Mythril}},
		"Semgrep needs its rules":  {Tools: []Tool{Semgrep}, SemgrepRules: "p/smart-contracts"},
		"Slither needs solc":       {Tools: []Tool{Slither}},
		"has no compiler":          {Tools: []Tool{Slither}, Solc: twice},
		"unknown voting method":    {Voting: "lottery"},
		"give assay no part":       {Voting: Power},
		"not for majority":         {Voting: Majority, Roles: PublishedRoles()},
		"has no .json file":        {Reports: map[Tool]string{Slither: t.TempDir()}},
		"for the same contract":    {Reports: map[Tool]string{Slither: twice}},
		"not from reports":         {Reports: map[Tool]string{Assay: twice}},
		"cannot be negative":       {Timeout: -1},
	} {
		if _, err := New(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCalibrationCountsVotesAgainstKnownLabels(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"labels.csv": "file,Reentrancy\na.sol,1\nb.sol,0\nc.sol,0\nd.sol,\ne.json,1\n",
		"a.sol":      drainable, "b.sol": harmless, "c.sol": harmless, "d.sol": harmless, "e.json": "{",
	})
	reports := folderOf(t, map[string]string{"a.json": slitherReport("reentrancy-eth"), "b.json": slitherReport("reentrancy-events"), "d.json": slitherReport("x")})
	set, err := labels.Read(folder, "")
	if err != nil {
		t.Fatal(err)
	}
	labeller, err := New(Settings{Tools: []Tool{Assay}, Reports: map[Tool]string{Slither: reports}})
	if err != nil {
		t.Fatal(err)
	}
	trial, err := labeller.Try(t.Context(), []*labels.Set{set}, 2, func() {})
	if err != nil {
		t.Fatal(err)
	}
	want := []Measure{
		{Reentrancy, Slither, []Counts{{TP: 1, FP: 1}}, map[Tool]float64{Assay: 50}},
		{Reentrancy, Assay, []Counts{{TP: 1, TN: 2}}, map[Tool]float64{Slither: 100}},
	}
	if got := trial.Measures(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if count, first := trial.Failures(Slither); count != 2 || !strings.Contains(first, "no report") {
		t.Errorf("got %d failures, first %q", count, first)
	}
}
