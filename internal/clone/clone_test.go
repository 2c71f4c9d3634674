package clone

import (
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

func familyOf(texts ...string) string {
	trees := make([]*syntax.File, len(texts))
	for index, text := range texts {
		trees[index] = syntax.Parse(&source.File{Text: text})
	}
	return Family(trees...)
}

func TestClonesShareAFamily(t *testing.T) {
	const (
		fee  = `function setFee(uint256 fee) public { require(fee < 5, "high"); rate = fee; }`
		move = `function move(address to, Order memory o) public returns (bool) { if (on) { pay(to); } return true; }`
	)
	want := familyOf("contract Coin {" + fee + move + "}")
	for _, texts := range [][]string{
		{"// Moon\ncontract Moon {\r\n" + move + "/* ! */" + strings.NewReplacer("fee", "x", "setFee", "y", "256", "", "5", "99", "high", "").Replace(fee) + "}"},
		{"contract A {" + fee + "constructor(string memory name) {} }", "interface I { function f() external; } contract B is A {" + strings.ReplaceAll(move, "Order", "Deal") + "}"},
	} {
		if familyOf(texts...) != want {
			t.Errorf("%s is of another family", texts)
		}
	}
	for _, other := range []string{fee, move + "function setFee(uint fee) public { for (;;) {} }", move + strings.Replace(fee, "uint256", "address", 1)} {
		if familyOf("contract Coin {"+other+"}") == want {
			t.Errorf("%s is of the same family", other)
		}
	}
}

func TestATemplateWithALineAddedStaysInItsFamily(t *testing.T) {
	var functions strings.Builder
	for count := range distinctive {
		functions.WriteString("function f(" + strings.Repeat("bool, ", count) + "uint) public { g(); }")
	}
	template := "contract Coin {" + functions.String() + "}"
	if familyOf(template) != familyOf(strings.Replace(template, "g();", "require(!banned[msg.sender]); g();", 1)) {
		t.Error("one added line made a new family")
	}
}
