package label

import (
	"bytes"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// ballotsOf gives MAIAN, Mythril and so on one vote each, on reentrancy.
func ballotsOf(marks string) (ballots []Ballot) {
	for index, mark := range marks {
		ballots = append(ballots, Ballot{Tool: Tools()[index], Votes: Verdicts{Verdict(strings.IndexRune(verdictMarks, mark))}})
	}
	return ballots
}

func TestPanelsDecide(t *testing.T) {
	four := Tools()[:4]
	mixed := Panel{AtLeastOne: four[:1], Majority: four[1:]}
	inverted := Panel{AtLeastOne: four[:2], Inverters: map[Tool]Tool{MAIAN: Semgrep}}
	for name, test := range map[string]struct {
		panel Panel
		want  map[string]Verdict
	}{
		"at least one": {Panel{AtLeastOne: four}, map[string]Verdict{"0010": Yes, "0-00": No, "----": Unknown, "00001": No}},
		"majority":     {Panel{Majority: four}, map[string]Verdict{"1100": Yes, "1000": No, "10--": Yes, "1-00": No, "----": Unknown}},
		"two pools":    {mixed, map[string]Verdict{"1000": Yes, "0110": Yes, "0100": No, "0---": No}},
		"an inverter":  {inverted, map[string]Verdict{"101": No, "100": Yes, "10-": Yes, "111": Yes, "001": No, "--1": Unknown}},
	} {
		for marks, want := range test.want {
			if got := test.panel.decide(Reentrancy, ballotsOf(marks)); got != want {
				t.Errorf("%s with %s: got %d, want %d", name, marks, got, want)
			}
		}
	}
}

// measured is a tool's result on a hundred positives.
func measured(tool Tool, tp, fp int, overlap map[Tool]float64) Measure {
	return Measure{Tool: tool, Counts: []Counts{{TP: tp, FP: fp, FN: 100 - tp}}, Overlap: overlap}
}

func TestRolesFollowFromMeasures(t *testing.T) {
	good, thorough, alsoThorough := measured(Slither, 57, 10, nil), measured(Mythril, 95, 50, nil), measured(Solhint, 100, 900, nil)
	withSlither := func(overlap float64) map[Tool]float64 { return map[Tool]float64{Slither: overlap} }
	alone, inverted := Panel{AtLeastOne: []Tool{Slither}}, Panel{AtLeastOne: []Tool{Slither}, Inverters: map[Tool]Tool{Slither: Semgrep}}
	for name, test := range map[string]struct {
		measures []Measure
		want     Panel
	}{
		"silent":                  {[]Measure{good, measured(Semgrep, 0, 0, nil)}, alone},
		"always wrong, and alone": {[]Measure{good, measured(Semgrep, 0, 5, nil)}, alone},
		"always wrong, with it":   {[]Measure{good, measured(Semgrep, 0, 5, withSlither(20))}, inverted},
		"weak, mostly with it":    {[]Measure{good, measured(Semgrep, 7, 40, withSlither(60))}, inverted},
		"weak, with its own":      {[]Measure{good, measured(Semgrep, 7, 40, withSlither(59))}, Panel{AtLeastOne: []Tool{Semgrep, Slither}}},
		"weak and redundant":      {[]Measure{measured(Slither, 80, 0, nil), measured(Semgrep, 12, 60, withSlither(100))}, alone},
		"one high":                {[]Measure{good, thorough}, Panel{AtLeastOne: []Tool{Mythril, Slither}}},
		"more high than low":      {[]Measure{good, thorough, alsoThorough}, Panel{Majority: []Tool{Mythril, Slither, Solhint}}},
		"as many low as high": {
			[]Measure{good, thorough, alsoThorough, measured(Assay, 70, 0, nil)},
			Panel{AtLeastOne: []Tool{Slither, Assay}, Majority: []Tool{Mythril, Solhint}},
		},
		"no positives": {
			[]Measure{{Tool: Slither, Counts: []Counts{{FP: 1, TN: 3}}}, {Tool: MAIAN, Category: DoS}}, alone,
		},
	} {
		if got := AssignRoles(test.measures).Panels[Reentrancy]; !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestSeveralSetsAreAveraged(t *testing.T) {
	measures, err := ReadMeasures(strings.NewReader("Tool;DASP rank;TP;FP;FN;TN;overlap_pct_Slither;overlap_pct_assay\n" +
		"slither;1;1;1;0;0;100;50,5%\n\nSLITHER;1;50.0;0;50;0;100;10,5%\n"))
	if err != nil || len(measures) != 1 {
		t.Fatal(measures, err)
	}
	recall, _ := measures[0].Recall()
	precision, _ := measures[0].Precision()
	if overlap := measures[0].Overlap[Assay]; recall != 0.75 || precision != 0.75 || overlap != 30.5 {
		t.Errorf("got recall %v, precision %v and overlap %v", recall, precision, overlap)
	}
}

func TestFaultyMeasuresAreRefused(t *testing.T) {
	const header = "dasp_rank,tool,tp,fp,fn,tn,overlap_pct_Slither\n"
	for text, want := range map[string]string{
		"tool,recall\nSlither,1\n":        "needs the columns",
		header:                            "no rows",
		header + "9,Slither,1,1,1,1,0\n":  "line 2: dasp_rank is 9",
		header + "1,Oyente,1,1,1,1,0\n":   `unknown tool "Oyente"`,
		header + "1,Slither,-1,1,1,1,0\n": "not a count",
		header + "1,assay,1,1,1,1,NaN\n":  "not a percentage",
		header + "1,assay,1,1,1,1,5\n":    "lacks the column overlap_pct_assay",
	} {
		if _, err := ReadMeasures(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestRolesSurviveTheirFile(t *testing.T) {
	var text bytes.Buffer
	if err := PublishedRoles().Write(&text); err != nil {
		t.Fatal(err)
	}
	roles, err := ReadRoles(filepath.Join(folderOf(t, map[string]string{"roles.json": "\uFEFF" + text.String()}), "roles.json"))
	if err != nil || !reflect.DeepEqual(roles, PublishedRoles()) {
		t.Errorf("got %+v and %v", roles, err)
	}
}

func TestFaultyRolesAreRefused(t *testing.T) {
	const head = `{"version":1,"tools":["Slither"],"panels":`
	for text, want := range map[string]string{
		`{"version":2,"panels":7}`:                         "format version 2",
		`{"name":"something else"}`:                        "not a file that",
		`{"version":1,"tools":[null],"panels":{"DoS":{}}}`: "has no name",
		`roles`:              "not a file that",
		head + `{"Gas":{}}}`: `unknown category "Gas"`,
		head + `{"DoS":{"mayority":["Slither"]}}}`:                            `unknown field "mayority"`,
		head + `{"DoS":{"majority":["Solhint"]}}}`:                            "Solhint is not among the tools",
		head + `{"DoS":{"majority":["Slither"],"at_least_one":["slither"]}}}`: "Slither has two roles",
	} {
		if _, err := decodeRoles(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
