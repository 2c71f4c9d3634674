package model

import (
	"fmt"
	"slices"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

func TestFunctionsAreListedInSourceOrder(t *testing.T) {
	tree := syntax.Parse(&source.File{Text: `contract A {
    event Paid(uint amount);
    error Refused();
    constructor() {}
    /// Documented.
    function pay(uint a) public { // why
        emit Paid(a);
    }
    function pay() external;
    modifier guarded { _; }
    receive() external payable {}
}
function free() {}`})
	var got []string
	for _, f := range Functions(tree) {
		got = append(got, fmt.Sprintf("%d-%d %s %s.%s: %s", f.Line, f.EndLine, f.Kind, f.Contract, f.Function, f.Text))
	}
	want := []string{
		"2-2 event A.Paid: event Paid(uint amount);",
		"4-4 constructor A.constructor: constructor() {}",
		"6-8 function A.pay: function pay(uint a) public { emit Paid(a); }",
		"9-9 function A.pay: function pay() external;",
		"10-10 modifier A.guarded: modifier guarded { _; }",
		"11-11 receive A.receive: receive() external payable {}",
		"13-13 function .free: function free() {}",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPlain(t *testing.T) {
	for code, want := range map[string]string{
		" a\r\n\tb/* it's */c // d\re":  "a b c e",
		`f("http://x  /*", '\'//') / 2`: `f("http://x  /*", '\'//') / 2`,
		"a /*/ b":                       "a",
		"'é\xff\\":                      "'é\uFFFD\\",
	} {
		if got := Plain(code); got != want {
			t.Errorf("%q gives %q, want %q", code, got, want)
		}
	}
}
