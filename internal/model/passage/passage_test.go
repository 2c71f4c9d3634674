package passage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/project"
	"github.com/assay-scan/assay/internal/solidity/sema"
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
	for _, f := range Declared(tree, false) {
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
		if got := plain(code, nil); got != want {
			t.Errorf("%q gives %q, want %q", code, got, want)
		}
	}
}

const token = `pragma solidity ^0.6.2;
interface IRouter { function swap(uint256 amount) external; }
contract Base {
    address _owner;
    modifier onlyOwner { require(msg.sender == _owner, "not the owner"); _; }
    function unused() internal {}
}
contract Token is Base {
    uint256 fee;
    uint256 visits;
    mapping(address => uint256) balances;
    constructor() public { _owner = 0x7a250d5630B4cF539739dF2C5dAcb4c659F2488D; }
    function setFee(uint256 visits) external virtual onlyOwner { fee = visits; }
    function visit(IRouter router) external { visits++; router.swap(1); }
    function transfer(address to, uint256 amount) external { balances[to] = amount - fee; }
}`

func subjectOf(t *testing.T, texts map[string]string, file string) Subject {
	t.Helper()
	files, _ := project.InMemory(texts, nil).Parse(1)
	return Subject{Units: slices.DeleteFunc(sema.Declare(files), func(u *sema.Unit) bool { return u.Source.Path != file })}
}

func textsOf(passages []Passage) (texts []string) {
	for _, p := range passages {
		texts = append(texts, p.Text)
	}
	return texts
}

func TestReachableMarksStateAndDropsWhatCannotRun(t *testing.T) {
	got := textsOf(Reachable.Read(subjectOf(t, map[string]string{"a.sol": token}, "a.sol")))
	want := []string{
		"pragma solidity 0.6.2",
		`modifier onlyOwner{require(msg.sender==#owner,"");_;}`,
		"guarded function setFee(uint visits)external`onlyOwner{@fee=visits;}",
		"unchecked function visit(IRouter router)external{$visits++;router.swap(1);}",
		"unchecked function transfer(address to,uint amount)external{@balances[to]=amount-@fee;}",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	all := textsOf(Bodies.Read(subjectOf(t, map[string]string{"a.sol": token}, "a.sol")))
	for _, text := range append(want, "function unused()internal{}", "constructor()public{#owner=ADDRESS;}") {
		if !slices.Contains(all, text) {
			t.Errorf("%q lacks %q", all, text)
		}
	}
}

func TestInheritedCodeIsReadAsIfTheFilesWereJoined(t *testing.T) {
	before, after, _ := strings.Cut(token, "contract Token")
	apart := subjectOf(t, map[string]string{"base.sol": before, "a.sol": "import './base.sol'; contract Token" + after}, "a.sol")
	got, want := Reachable.Read(apart), Reachable.Read(subjectOf(t, map[string]string{"a.sol": token}, "a.sol"))
	if !slices.Equal(textsOf(got), textsOf(want)) || got[1].File != "base.sol" {
		t.Errorf("got %v", got)
	}
}

func TestADisguiseChangesOnlyTheNamesThatAreFree(t *testing.T) {
	subject := subjectOf(t, map[string]string{"a.sol": token}, "a.sol")
	subject.Disguise = 7
	for _, view := range []View{Reachable, Functions} {
		text := strings.Join(textsOf(view.Read(subject)), "\n")
		for word, kept := range map[string]bool{"fee": false, "onlyOwner": false, "balances": false, "transfer(": true, ".swap(": true, "msg.sender": true} {
			if strings.Contains(text, word) != kept {
				t.Errorf("%s: %q is kept: %v, in\n%s", view, word, !kept, text)
			}
		}
	}
}

func TestChunksAreNumberedAsInBELT(t *testing.T) {
	code := "pragma solidity ^0.4.24; contract A { uint total; /* why */ function add(uint value) { total += value + msg.value; after; } }"
	got := textsOf(Chunks.Read(subjectOf(t, map[string]string{"a.sol": code}, "a.sol")))
	if want := "contract A { uint v1 ; function f1 ( uint v2 ) { v1 += v2 + msg . value ; ; } }"; !slices.Equal(got, []string{want}) {
		t.Errorf("got %q", got)
	}
}

func TestGuardsLocksCallsAndWritesShowThroughOtherFunctions(t *testing.T) {
	const code = `pragma solidity ^0.8.0;
contract A {
    address a; bool b; uint c; mapping(address => bool) d;
    function who() internal view returns (address) { return msg.sender; }
    function check() internal view { if (who() != a) revert(); }
    modifier m() { check(); _; }
    modifier n() { require(!b); b = true; _; b = false; }
    function pay() private { payable(a).transfer(1); }
    function note() private { c = 1; }
    function f() external m { pay(); }
    function g() external n { note(); }
    function h() external { require(!d[who()]); note(); }
}`
	got := textsOf(Reachable.Read(subjectOf(t, map[string]string{"a.sol": code}, "a.sol")))[3:]
	want := []string{
		"modifier m(){`check();_;}", "modifier n(){require(!$b);$b=true;_;$b=false;}",
		"guarded function pay()private{payable(#a).transfer(1);}", "function note()private{$c=1;}",
		"guarded function f()external`m{\\pay();}", "locked function g()external``n{'note();}",
		"function h()external{require(!#d[who()]);'note();}",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(token)
	f.Add("contract A { modifier m() { if (!f(msg.sender)) throw; _; x; } function f() constant returns (bool) { return a[] == true; } }")
	f.Fuzz(func(t *testing.T, code string) {
		subject := subjectOf(t, map[string]string{"a.sol": code}, "a.sol")
		disguised := subject
		disguised.Disguise = 1
		for _, view := range []View{Reachable, Bodies, Functions, Chunks} {
			if plain := view.Read(subject); len(plain) == 0 || len(plain) != len(view.Read(disguised)) {
				t.Errorf("%s has %d passages, and another count in disguise", view, len(plain))
			}
		}
	})
}
