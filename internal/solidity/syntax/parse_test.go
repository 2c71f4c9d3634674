package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestExpressionsGroupAsTheCompilerGroupsThem(t *testing.T) {
	for _, test := range []struct{ version, want string }{
		{"^0.8.0", "‹‹a - b› - ‹c * d››"},
		{"^0.8.0", "‹x <= ‹m[k]››"},
		{"^0.8.0", "‹a || ‹b && ‹c == ‹d < e››››"},
		{"^0.8.0", "‹‹a & b› == ‹c | ‹d ^ ‹e & ‹f << ‹g + h››››››"},
		{"^0.8.0", "‹‹-a› ** ‹-b››"},
		{"^0.8.0", "‹‹!‹‹a.b›(c)›› && d›"},
		{"^0.8.0", "‹a = ‹b += ‹c ? d : ‹e ? f : ‹g = h›››››"},
		{"^0.8.0", "‹‹a++› + ‹++‹b[0]›››"},
		{"^0.8.0", "‹delete ‹‹a[1]›.b››"},
		{"^0.8.0", "‹‹‹a.call›{‹value: ‹1 ether››}›(‹d[4:]›)›"},
		{"^0.8.0", "‹‹new ‹uint[]››(n)›"},
		{"^0.8.0", "‹‹(a, , b)› = ‹f({‹x: ‹[1, 2]››})››"},
		{"^0.8.0", "‹a ** ‹b ** c››"},
		{"^0.7.6", "‹‹a ** b› ** c›"},
		{"^0.4.24", "‹‹‹‹a.call›.value›(1)›()›"},
		{"", "‹a ** ‹b ** c››"},
	} {
		file, list := body(t, test.version, strings.NewReplacer("‹", "", "›", "").Replace(test.want)+";")
		if got := grouped(file, list[0].X); got != test.want {
			t.Errorf("%s: got %s, want %s", test.version, got, test.want)
		}
	}
}

func TestLaterSyntaxRegroupsEarlierPowers(t *testing.T) {
	file, list := body(t, ">=0.6.0", "a ** b ** c; unchecked {}")
	if got := grouped(file, list[0].X); got != "‹a ** ‹b ** c››" {
		t.Error(got)
	}
}

func TestStatementKinds(t *testing.T) {
	for text, want := range map[string]StmtKind{
		"a[1].b[2] c;": DeclStmt, "a[1].b[2] = c;": ExprStmt, "(uint a, , L.S[2] memory b) = f();": DeclStmt, "(a, b[0]) = f();": ExprStmt,
		"(, address payable a) = f();": DeclStmt, "mapping(uint => uint) storage m = n;": DeclStmt, "function(uint) pure g;": DeclStmt,
		"var (a, b) = f();": DeclStmt, "uint(a).f();": ExprStmt, "emit E();": EmitStmt, "emit(1);": ExprStmt, "revert E();": RevertStmt,
		"revert();": ExprStmt, "throw;": RevertStmt, "unchecked { a; }": UncheckedStmt, "unchecked = 1;": ExprStmt, "_;": PlaceholderStmt,
		"try a.f{gas: 1}() { b; } catch {}": TryStmt, "for (;;) {}": LoopStmt, "do a; while (b);": DoStmt, "if (a) b; else c;": IfStmt,
		`assembly "evmasm" ("memory-safe") { let a := byte(0, address()) return(0, 0) }`: AssemblyStmt,
	} {
		if _, list := body(t, "", text); len(list) != 1 || list[0].Kind != want {
			t.Errorf("%s: got %d statements, the first of kind %d, want %d", text, len(list), list[0].Kind, want)
		}
	}
}

func TestElseBelongsToTheNearestIf(t *testing.T) {
	if _, list := body(t, "", "if (a) if (b) c; else d;"); list[0].Else != nil || list[0].Body.Else == nil {
		t.Error("it went to the outer one")
	}
}

func TestFunctionKinds(t *testing.T) {
	contract := parseClean(t, `contract C { function C() {} constructor() {} function() {} fallback() external {} receive() external {}
		modifier m { _; } event E(uint indexed a) anonymous; error F(); function f(); function(uint) external g; }`).Contracts[0]
	var got []FunctionKind
	for _, function := range contract.Functions {
		got = append(got, function.Kind)
	}
	want := []FunctionKind{Constructor, Constructor, Fallback, Fallback, Receive, Modifier, Event, ErrorDecl, PlainFunction}
	if !slices.Equal(got, want) || len(contract.Variables) != 1 {
		t.Errorf("got %v and %d variables, want %v and 1", got, len(contract.Variables), want)
	}
}

func TestNewWordsAreNamesIn04(t *testing.T) {
	function := parseClean(t, "pragma solidity ^0.4.24; contract C { function f(bytes calldata) override virtual {} }").Contracts[0].Functions[0]
	if len(function.Modifiers) != 2 || function.Params[0].Name.Text != "calldata" {
		t.Errorf("got %d modifiers and a parameter named %q", len(function.Modifiers), function.Params[0].Name.Text)
	}
}

func TestImports(t *testing.T) {
	text := `import "a"; import 'b' as B; /* import "no"; */ import * as C from "c"; import {D, E as F} from "d"; string constant s = "import 'no'";`
	var got []string
	for _, directive := range parseClean(t, text).Imports {
		got = append(got, fmt.Sprintf("%s %s%v", directive.Path, directive.Alias, directive.Symbols))
	}
	if want := []string{"a []", "b B[]", "c C[]", "d [{D D} {E F}]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := ImportPaths(text); !slices.Equal(got, []string{"a", "b", "c", "d"}) {
		t.Errorf("ImportPaths: got %q", got)
	}
}

func TestHiddenText(t *testing.T) {
	if _, list := body(t, "", "// a comment\r hidden();\n"); len(list) != 1 {
		t.Error("a lone carriage return did not end the comment")
	}
	if got := parseClean(t, "// \u202e \u202c é \u2066").DirectionMarks; !slices.Equal(got, []int32{3, 14}) {
		t.Errorf("direction marks: got %v", got)
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"12": "12", "1_000": "1000", "0xFf": "255", "0x1e10": "7696", "1e3": "1000", "2.5E-1": "1/4", ".5": "1/2", "1. ether": "1000000000000000000",
		"2 days": "172800", "1.5 gwei": "1500000000", "0x": "0", "18446744073709551616": "18446744073709551616", "1e99999999": "", "0xg": "",
	} {
		_, list := body(t, "", text+";")
		var got string
		if value := list[0].X.Number(); value != nil {
			got = value.RatString()
		}
		if small, ok := list[0].X.SmallNumber(); got != want || ok && fmt.Sprint(small) != want {
			t.Errorf("%s: got %q (as a small number, %d), want %q", text, got, small, want)
		}
	}
}

func TestStrings(t *testing.T) {
	for text, want := range map[string]string{
		`"a"`: "a", `''`: "", `"a" /* "x" */ 'b'`: "ab", `"it's"`: "it's", `"\"\'\\\n\t"`: "\"'\\\n\t", `"\xff\u00e9"`: "\xffé",
		"'a\\\r\nb'": "ab", `hex"00_ff" hex'01'`: "\x00\xff\x01", `unicode"é"`: "é",
	} {
		if _, list := body(t, "", text+";"); list[0].X.Bytes() != want {
			t.Errorf("%s: got %q, want %q", text, list[0].X.Bytes(), want)
		}
	}
}

func TestPragmas(t *testing.T) {
	for constraint, want := range map[string][2]Version{
		"^0.4.24": {V(4, 24), V(5, 0)}, "0.5.17": {V(5, 17), V(5, 18)}, "=0.7.6": {V(7, 6), V(7, 7)}, "~0.6.2": {V(6, 2), V(7, 0)},
		">=0.4.22<0.6.0": {V(4, 22), V(6, 0)}, ">0.4.99 <=0.6.1": {V(4, 100), V(6, 2)}, "> 0.7": {V(8, 0), unbounded}, "0.8.x": {V(8, 0), V(9, 0)},
		"^0.8.1 || ^0.6.0": {V(6, 0), V(9, 0)}, "0.5.1 - 0.7.2": {V(5, 1), V(7, 3)}, "^ 0.4 .8": {V(4, 8), V(5, 0)}, `"0.6.12"`: {V(6, 12), V(6, 13)},
		"<0.6.0": {V(4, 0), V(6, 0)}, "*": {V(4, 0), unbounded}, ">=0.5.0 <1.0.0": {V(5, 0), unbounded},
	} {
		if file := parseClean(t, "pragma solidity "+constraint+";"); file.Version != want[0] || file.Newest+1 != want[1] {
			t.Errorf("%s: got %v to %v, want %v to %v", constraint, file.Version, file.Newest+1, want[0], want[1])
		}
	}
}

func TestNewestVersion(t *testing.T) {
	for text, want := range map[string]Version{
		"contract C {}": Unbounded,
		"pragma solidity >=0.6.0 <0.9.0; pragma solidity <0.8.5;": V(8, 4),
		"pragma solidity >=0.4.0; contract C { function f() {} }": V(7, 999),
		"pragma solidity ^0.6.0; pragma solidity ^0.8.1;":         V(8, 1),
	} {
		if got := parseClean(t, text).Newest; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestSyntaxDatesAFile(t *testing.T) {
	const wide = "pragma solidity >=0.4.0; "
	for text, want := range map[string]Version{
		"contract C { function f() public {} }":                  V(8, 0),
		"function f() view {}":                                   V(8, 0),
		"interface I { function f(bytes calldata) external; }":   V(8, 0),
		"contract C { function f() {} }":                         V(4, 0),
		"contract C { function f(string s) public {} }":          V(4, 0),
		"contract C { constructor() public {} }":                 V(4, 22),
		wide + "contract C { address payable a; }":               V(5, 0),
		wide + "contract C { function f() public virtual {} }":   V(6, 0),
		wide + "contract C { uint immutable a; }":                V(6, 5),
		wide + "error E();":                                      V(8, 4),
		"pragma solidity ^0.6.0; pragma solidity ^0.6.2; // two": V(6, 2),
	} {
		if got := parseClean(t, text).Version; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	texts, size := fixtures(b), 0
	for i := range texts {
		texts[i] = strings.Repeat(texts[i], 10) // the size of a deployed contract's file
		size += len(texts[i])
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, text := range texts {
			if file := parse(text); file.Errors != nil {
				b.Fatal(errorsOf(file))
			}
		}
	}
}
