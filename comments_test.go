package assay

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/chain/chaintest"
)

const closeBox = "selfdestruct(payable(msg.sender));"

func box(aboveFunction, aboveCall string) string {
	return "contract Box {\n" + aboveFunction + "\nfunction close() external {\n" + aboveCall + "\n" + closeBox + "\n}\n}\n"
}

func TestSuppressionComments(t *testing.T) {
	for _, test := range []struct {
		aboveFunction, aboveCall string
		accepted                 bool
		warning                  string
	}{
		{"", "// assay-disable-next-line open-selfdestruct", true, ""},
		{"", "/* assay-disable-next-line Access_Control -- a test double */\r\n// more\r", true, ""},
		{"", "// assay-disable-next-line tx-origin, open-selfdestruct", true, "unused: it covers no finding of tx-origin"},
		{"// assay-disable-next-line open-selfdestruct", "", false, "unused"},
		{"// assay-disable-start open-selfdestruct", "", true, ""},
		{"// assay-disable-start open-selfdestruct", "// assay-disable-end", false, "unused"},
		{"// assay-disable-start open-selfdestruct", "// assay-disable-end tx-origin", true, "no assay-disable-start"},
		{"", "// assay-disable-next-line", false, "names no rule"},
		{"", "// assay-disable-line open-selfdestruct", false, "use assay-disable-next-line"},
		{"", "// assay-disable-next-line open-selfdestruc", false, "no rule or category"},
		{"", "// assay-disable-next-line mint", false, "is an intent"},
		{"", `string memory s = "// assay-disable-next-line open-selfdestruct ";`, false, ""},
		{"// slither-disable-next-line naming-convention,suicidal", "", true, ""},
		{"", "//slither-disable-next-line all", true, ""},
		{"// slither-disable-start suicidal", "", true, ""},
		{"// slither-disable-start suicidal\n// slither-disable-end suicidal", "", false, ""},
		{"", "// slither-disable-next-line reentrancy-eth", false, ""},
		{"", "// slither-disable-next-line timestamp as all is well", false, ""},
	} {
		result := scan(t, Options{}, Stream("Box.sol", strings.NewReader(box(test.aboveFunction, test.aboveCall))))[0]
		warnings := strings.Trim(fmt.Sprint(result.Warnings), "[]")
		if result.Status != OK || len(result.Accepted)+len(result.Findings) != 1 || (len(result.Accepted) == 1) != test.accepted ||
			(warnings == "") != (test.warning == "") || !strings.Contains(warnings, test.warning) {
			t.Errorf("%+v: accepted %d, reported %d, warned %q", test, len(result.Accepted), len(result.Findings), warnings)
		}
	}
}

func TestACommentForARuleThatDidNotRunIsNotUnused(t *testing.T) {
	text := box("", "// assay-disable-next-line open-selfdestruct")
	if result := scan(t, Options{Rules: []string{"intent"}}, Stream("Box.sol", strings.NewReader(text)))[0]; len(result.Warnings) > 0 {
		t.Errorf("got %+v", result.Warnings)
	}
}

func TestOthersCommentsSuppressNothing(t *testing.T) {
	text := box("// slither-disable-start all", "// assay-disable-next-line open-selfdestruct")
	server, address := chaintest.New(t), "0x"+strings.Repeat("1", 40)
	server.Accounts[address] = chaintest.Account{Code: "00"}
	server.Verify(address, "Box.sol:Box", map[string]string{"Box.sol": text})
	reply, _ := json.Marshal(map[string]any{"sources": map[string]any{"Box.sol": map[string]string{"content": text}}})
	results := scan(t, Options{Chain: server.Options()}, Address(address), Content("Box.sol", []byte(text)),
		Sources("files", map[string]string{"Box.sol": text}), Stream("reply.json", strings.NewReader(string(reply))))
	results = append(results, scan(t, Options{IgnoreComments: true}, Stream("Box.sol", strings.NewReader(text)))...)
	for _, result := range results {
		if len(result.Findings) != 1 || len(result.Accepted) != 0 {
			t.Errorf("got %+v", result)
		}
	}
}

func TestNoCommentHidesAnIntent(t *testing.T) {
	token, err := os.ReadFile("examples/MoonToken.sol")
	if err != nil {
		t.Fatal(err)
	}
	intents := func(heading string) int {
		return len(scan(t, Options{Rules: []string{"intent"}}, Stream("T.sol", strings.NewReader(heading+string(token))))[0].Findings)
	}
	if plain, commented := intents(""), intents("// assay-disable-start intent mint fee\n// slither-disable-start all\n"); plain == 0 || commented != plain {
		t.Errorf("%d intents without the comments, %d with them", plain, commented)
	}
}
