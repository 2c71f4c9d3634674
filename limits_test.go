package assay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay-scan/assay"
)

func numbered(pattern string, count int) string {
	var text strings.Builder
	for number := range count {
		text.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(number)))
	}
	return text.String()
}

func TestPastALimitTheResultNamesItAndOthersAreWhole(t *testing.T) {
	inFunction := func(body string) string {
		return "contract C { mapping(uint => uint) m; function f(uint a) public {" + body + "} }"
	}
	twice := func(count int) string {
		return "contract C { modifier m { _; _; } function f() public " + strings.Repeat("m ", count) + "{} }"
	}
	scanner, err := assay.New(assay.Options{NoModel: true, Rules: []string{"open-selfdestruct"}})
	if err != nil {
		t.Fatal(err)
	}
	for limit, text := range map[string]string{
		"32 MiB":                  strings.Repeat(" ", assay.MaxSize+1),
		"5 million tokens":        inFunction(strings.Repeat("a;", 2_500_000)),
		"2000 levels":             inFunction(strings.Repeat("(", 3000)),
		"more than 64 modifiers":  twice(65),
		"too many internal calls": twice(64),
		"more than 50 million":    inFunction(numbered("uint v#;", 10_000) + numbered("require(a != #); if (a == #) {}", 6000)),
		"10000 contracts":         numbered("contract C# {}", 10_001),
		"500000 members":          "contract B {" + numbered("event E#();", 5000) + "}" + numbered("contract C# is B {}", 101),
	} {
		results, err := scanner.Scan(t.Context(), assay.Content("past.sol", []byte(text)),
			assay.Content("other.sol", []byte("contract D { function f() public { selfdestruct(payable(msg.sender)); } }")))
		if err != nil {
			t.Fatal(err)
		}
		if results[0].Status == assay.OK || !strings.Contains(fmt.Sprint(results[0].Diagnostics), limit) {
			t.Errorf("%s: the status is %s, with %v", limit, results[0].Status, results[0].Diagnostics)
		}
		if results[1].Status != assay.OK || len(results[1].Findings) != 1 {
			t.Errorf("%s: the other result is %+v", limit, results[1])
		}
	}
}
