package label

import (
	"slices"
	"strings"
	"testing"
)

func readBallot(tool Tool, text string) Ballot {
	found, err := tool.analyser().read(text)
	return ballotOf(tool, found, err)
}

const (
	maianSuicidal = "[ ] Check if contract is SUICIDAL\n\x1b[92m[-] No suicidal vulnerability found\x1b[0m\n"
	maianProdigal = "[ ] Check if contract is PRODIGAL\n[+] The code does not have CALL/SUICIDE, hence it is not prodigal\n"
	maianLeak     = "[ ] Check if contract is PRODIGAL\n\x1b[91m[-] Leak vulnerability found!\x1b[0m\n  Confirmed ! The contract is prodigal !\n"
	maianGreedy   = "[ ] Check if contract is GREEDY\n[-] No lock vulnerability found because the contract cannot receive Ether\n"
)

func TestReportsBecomeVotes(t *testing.T) {
	for name, test := range map[string]struct {
		tool                  Tool
		text, votes, findings string
	}{
		"Slither": {
			Slither, `{"success":true,"error":null,"results":{"detectors":[{"check":"timestamp"},{"check":"pragma"},{"check":"suicidal"},{"check":"timestamp"}]}}`,
			"010000-1", "suicidal timestamp",
		},
		"Slither, clean": {Slither, `{"success":true,"error":null,"results":{}}`, "000000-0", ""},
		"Mythril's json": {Mythril, `{"success":true,"error":null,"issues":[{"swc-id":"107"},{"swc-id":"110"}]}`, "10000000", "SWC-107"},
		"Mythril's jsonv2": {
			Mythril, `[{"issues":[{"swcID":"SWC-114"}],"meta":{"logs":[{"level":"warning","msg":"slow"}]}}]`, "00000010", "SWC-114",
		},
		"Solhint": {
			Solhint, `[{"ruleId":"multiple-sends","severity":"Warning"},{"ruleId":"quotes","severity":"Error"},{"conclusion":"2 problem/s"}]`,
			"00-010-0", "multiple-sends",
		},
		"Solhint, amid notices": {Solhint, "A newer release is out.\r\n[]\r\nGoodbye\r\n", "00-000-0", ""},
		"Semgrep": {
			Semgrep, `{"results":[{"check_id":"rules.security.erc777-reentrancy"}],"errors":[],"paths":{"scanned":["a.sol"]}}`,
			"100--0--", "erc777-reentrancy",
		},
		"VeriSmart": {
			VeriSmart, `{"errMsg":null,"result":[{"kind":"IO","status":"proven"},{"kind":"KA","status":"unproven"}]}`, "-10-----", "KA",
		},
		"VeriSmart's exploit of what it does not cover": {
			VeriSmart, `{"errMsg":null,"result":[{"kind":"RE","status":"disproven"}]}`, "100-----", "RE",
		},
		"Aderyn": {
			Aderyn, `{"high_issues":{"issues":[{"detector_name":"weak-randomness"}]},"low_issues":{"issues":[{"detector_name":"costly-loop"}]}}`,
			"0000110-", "costly-loop weak-randomness",
		},
		"MAIAN":                      {MAIAN, maianSuicidal + maianLeak + maianGreedy, "-1--0---", "Ether_leak Ether_leak_verified"},
		"MAIAN, clean":               {MAIAN, maianSuicidal + maianProdigal + maianGreedy, "-0--0---", ""},
		"MAIAN, one check":           {MAIAN, maianGreedy, "----0---", ""},
		"MAIAN, one check cut short": {MAIAN, maianSuicidal + "[ ] Check if contract is PRODIGAL\n" + maianGreedy, "----0---", ""},
	} {
		t.Run(name, func(t *testing.T) {
			ballot := readBallot(test.tool, test.text)
			if ballot.Votes.String() != test.votes || !slices.Equal(ballot.Findings, strings.Fields(test.findings)) || ballot.Failure != "" {
				t.Errorf("got %+v, want %s for %s", ballot, test.votes, test.findings)
			}
		})
	}
}

func TestAFailedToolAbstains(t *testing.T) {
	for _, test := range []struct {
		tool          Tool
		text, because string
	}{
		{Slither, `{"success":false,"error":"no compiler","results":{}}`, "no compiler"},
		{Mythril, `{"success":false,"error":"bad pragma","issues":[]}`, "bad pragma"},
		{Mythril, `[{"issues":[{"swcID":"SWC-107"}],"meta":{"logs":[{"level":"error","msg":"Traceback\nTypeError: z3\n"}]}}]`, "failed: TypeError: z3"},
		{Solhint, `[{"severity":"Error","message":"Parse error"},{"conclusion":"1 problem/s"}]`, "Parse error"},
		{Semgrep, `{"results":[],"errors":[{"message":"timeout"}]}`, "timeout"},
		{Semgrep, `{"results":[],"errors":[],"paths":{"scanned":[]}}`, "scanned no file"},
		{VeriSmart, `{"errMsg":"Compilation Error","result":[]}`, "Compilation Error"},
		{MAIAN, "[-] Cannot compile the contract", "cannot compile"},
		{MAIAN, maianSuicidal + "Traceback (most recent call last):\n", "crashed"},
	} {
		if ballot := readBallot(test.tool, test.text); ballot.Votes != (Verdicts{}) || !strings.Contains(ballot.Failure, test.because) {
			t.Errorf("%s on %s: got %+v, want an abstention for %q", test.tool, test.text, ballot, test.because)
		}
	}
}

func TestWhatIsNoReportNeverLooksClean(t *testing.T) {
	for _, tool := range Tools() {
		for _, text := range []string{"", " \n", "Killed", "{}", "null", `[{"name":"x"}]`, `{"success":true,"results":{"detectors":[{"che`} {
			if tool == Assay {
				continue
			}
			if ballot := readBallot(tool, text); ballot.Votes != (Verdicts{}) || ballot.Failure == "" {
				t.Errorf("%s on %q: got %+v", tool, text, ballot)
			}
		}
	}
}

func FuzzReports(f *testing.F) {
	f.Add(`[{"issues":[{"swcID":"SWC-114"}],"meta":{}}]`)
	f.Add(maianSuicidal + maianLeak)
	f.Fuzz(func(t *testing.T, text string) {
		for _, tool := range Tools() {
			if tool == Assay {
				continue
			}
			if ballot := readBallot(tool, text); (ballot.Votes == Verdicts{}) && ballot.Failure == "" && tool != MAIAN {
				t.Errorf("%s abstains with no reason", tool)
			}
		}
	})
}
