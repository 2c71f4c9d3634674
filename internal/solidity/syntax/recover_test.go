package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sound = `pragma solidity ^0.8.0;
contract A is Base {
    uint total = 1;
    struct S { uint x; uint y; }
    function f(uint n) public {
        one("text");
        if (n > 0) { two(); }
        three();
    }
    /* note */
    event E();
    function g() public { four(); }
}
contract B { function h() public {} }
`

// outline lists what a file declares, with the number of statements in each function and "!" if it is broken.
func outline(file *File) string {
	var parts []string
	for _, contract := range file.Contracts {
		parts = append(parts, contract.Name.Text+":")
		for _, variable := range contract.Variables {
			parts = append(parts, variable.Name.Text)
		}
		for _, decl := range contract.Types {
			parts = append(parts, decl.Name.Text)
		}
		for _, function := range contract.Functions {
			part := function.Name.Text
			if function.Body != nil {
				part += fmt.Sprint(len(function.Body.List))
			}
			if function.Broken {
				part += "!"
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

func TestRecovery(t *testing.T) {
	const whole = "A: total S f3 E g1 B: h0"
	if got := outline(parseClean(t, sound)); got != whole {
		t.Fatal(got)
	}
	for _, test := range []struct{ name, old, damaged, firstError, f string }{
		{"semicolon at a line's end", `"text");`, `"text")`, "6: expected ';'", "f3!"},
		{"semicolon after a variable", "= 1;", "= 1", "3: expected ';'", "f3"},
		{"semicolon after the pragma", "0.8.0;", "0.8.0", "1: expected ';'", "f3"},
		{"parenthesis", `"text")`, `"text"`, `6: expected ')', found ";"`, "f2!"},
		{"operand in a condition", "n > 0", "n >", `7: expected an expression, found ")"`, "f2!"},
		{"quote", `"text"`, `"text`, "6: expected an expression, found a string that is never closed", "f2!"},
		{"comment's end", "note */", "note\n * more", "10: this comment is never closed", "f3"},
		{"function's closing brace", "three();\n    }", "three();\n", `11: expected '}', found "event"`, "f3!"},
		{"block's closing brace", "two(); }", "two();", `11: expected '}', found "event"`, "f2!"},
		{"block's opening brace", "{ two", "two", `8: expected a name, found "("`, "f2!"},
		{"contract's closing brace", "four(); }\n}", "four(); }\n", `14: expected '}' to close A, found "contract"`, "f3"},
		{"stray brace between members", "/* note */", "}", "10: this '}' closes the contract before its last members", "f3"},
		{"stray brace between contracts", "contract B", "} contract B", `14: expected a declaration, found "}"`, "f3"},
		{"stray byte", "three", "\xff three", `8: unexpected "\xff"`, "f3"},
		{"no-break space", "function f", "function\u00a0f", `5: unexpected "\u00a0"`, "f3"},
		{"stray sign", "uint total", "# uint total", `3: unexpected "#"`, "f3"},
		{"contract's heading", "is Base", "is Base,, 1", `2: expected a name, found ","`, "f3"},
		{"function's heading", "(uint n)", "(uint n m)", `5: expected ')', found "m"`, "f3!"},
		{"variable's value", "= 1;", "= * 1;", `3: expected an expression, found "*"`, "f3"},
		{"field", "uint y;", "uint 1;", `4: expected ';', found "1"`, "f3"},
		{"assembly", "three();", "assembly { let := 1 } three();", `8: expected a name, found ":="`, "f4!"},
		{"text before the code", "pragma", "Paste this 1 time:\npragma", `1: expected ';', found "1"`, "f3"},
	} {
		file := parse(strings.Replace(sound, test.old, test.damaged, 1))
		if errors := errorsOf(file); errors == nil || errors[0] != test.firstError {
			t.Errorf("%s: got errors %q, want first %q", test.name, errors, test.firstError)
		}
		if got, want := outline(file), strings.Replace(whole, "f3", test.f, 1); got != want {
			t.Errorf("%s: kept %q, want %q", test.name, got, want)
		}
	}
}

func TestOnly04MayEndInDocumentation(t *testing.T) {
	const rest = "; contract A {}\n/** never closed\ncontract B {}"
	if got := outline(parseClean(t, "pragma solidity ^0.4.24"+rest)); got != "A:" {
		t.Error(got)
	}
	if file := parse("pragma solidity ^0.5.0" + rest); outline(file) != "A: B:" || len(file.Errors) != 1 {
		t.Error(outline(file), errorsOf(file))
	}
}

func TestFunctionsAreMarkedPastTheLastErrorKept(t *testing.T) {
	file := parse("contract C {" + strings.Repeat("function bad() public { + ; }", maxErrors+1) + "function good() public {} }")
	functions := file.Contracts[0].Functions
	if len(file.Errors) != maxErrors || !functions[maxErrors].Broken || functions[maxErrors+1].Broken {
		t.Error(len(file.Errors), outline(file))
	}
}

func TestNestingIsLimited(t *testing.T) {
	nest := func(opener, core, closer string) func(int) string {
		return func(n int) string { return strings.Repeat(opener, n) + core + strings.Repeat(closer, n) }
	}
	for name, code := range map[string]func(int) string{
		"parentheses": nest("(", "a", ")"), "signs": nest("!", "a", ""), "sums": nest("", "a", "+a"), "powers": nest("", "a", "**a"),
		"members": nest("", "a", ".b"), "calls": nest("", "a", "()"), "choices": nest("a?b:", "c", ""), "assignments": nest("a=", "b", ""),
		"sums of sums": func(n int) string { return nest("(", "a", strings.Repeat("+a", 50)+")")(n / 50) },
		"blocks":       func(n int) string { return nest("{", "", "}")(n) + "a" },
		"else":         nest("if (a) {} else ", "b", ""),
		"mappings":     func(n int) string { return nest("mapping(a=>", "b", ")")(n) + " m" },
		"assembly":     func(n int) string { return "assembly {" + nest("not(", "a", ")")(n) + "} a" },
	} {
		wrap := func(n int) string {
			return "contract C { function f() public {" + code(n) + ";} function g() public {} }"
		}
		parseClean(t, wrap(1200)) // as deep as solc goes
		file := parse(wrap(3 * MaxDepth))
		refused := slices.ContainsFunc(file.Errors, func(err Error) bool { return strings.Contains(err.Message, "levels deep") })
		if got := outline(file); !refused || !strings.HasSuffix(got, "! g0") {
			t.Errorf("%s: kept %q with errors %q", name, got, errorsOf(file))
		}
	}
}
