//go:build integration

package evmtest

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "compile the samples again, and keep what comes out")

// spellings are how older versions write what Sample.sol has.
var spellings = map[string][]string{
	"0.4": {"payable(msg.sender)", "msg.sender", "receive() external", "function() external", "(bool sent, )", "bool sent"},
	"0.5": {"payable(msg.sender)", "msg.sender", "receive() external", "function() external"},
}

func TestBuildsAreWhatTheCompilersGive(t *testing.T) {
	check := func(name, code string) {
		path := "testdata/compiled/" + name + ".hex"
		if *update {
			if err := os.WriteFile(path, []byte(code+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		} else if strings.TrimSpace(Source(t, "compiled/"+name+".hex")) != code {
			t.Errorf("%s is out of date: run this test with -update", path)
		}
	}
	for _, version := range []string{"0.4", "0.5", "0.6", "0.7", "0.8.17", "0.8"} {
		source := strings.NewReplacer(spellings[version]...).Replace(Source(t, "Sample.sol"))
		jobs := []Job{{source, "Sample", false, false}, {source, "Sample", true, false}}
		if strings.HasPrefix(version, "0.8") {
			jobs = append(jobs, Job{source, "Sample", true, true})
		}
		for i, output := range Solc(t, version, jobs) {
			if output.Error != "" {
				t.Fatalf("solc %s: %s", version, output.Error)
			}
			check("solc-"+version+"-"+[...]string{"plain", "optimised", "via-ir"}[i], output.Creation)
		}
	}
	for _, goal := range []string{"none", "gas", "codesize"} { // a linear dispatcher, a sparse table and a dense one
		printed, err := exec.CommandContext(t.Context(), Vyper(t), "--optimize", goal, "testdata/Sample.vy").Output()
		if err != nil {
			t.Fatalf("vyper: %v", err)
		}
		check("vyper-"+goal, strings.TrimPrefix(strings.TrimSpace(string(printed)), "0x"))
	}
}
