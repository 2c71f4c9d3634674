package sema_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// exercise asks of a unit all that later passes do.
func exercise(unit *sema.Unit) *sema.Unit {
	for _, contract := range resolve(unit).Contracts {
		contract.StorageLayout()
		contract.Interface()
	}
	return unit
}

// checkSound holds any text to what later passes rely on.
func checkSound(t *testing.T, text string) {
	t.Helper()
	defer func() {
		if fault := recover(); fault != nil {
			t.Fatalf("%v on:\n%s", fault, text)
		}
	}()
	unit := exercise(declareOne(text))
	complaints(unit) // their offsets are in the text
	seen := map[int32]bool{}
	walk{expression: func(e *syntax.Expr, _, _ bool) {
		if e.Start > e.End || int(e.End) > len(text) || seen[e.ID] || unit.Info(e).Type == nil {
			panic(fmt.Sprintf("unsound node %+v", *e))
		}
		seen[e.ID] = true
	}}.file(unit.File.Tree)
	for _, directive := range unit.File.Tree.Imports {
		if !slices.Contains(syntax.ImportPaths(text), directive.Path) {
			panic("ImportPaths misses " + directive.Path)
		}
	}
}

func TestDamagedSourcesStaySound(t *testing.T) {
	random, token := rand.New(rand.NewPCG(3, 4)), regexp.MustCompile(`(?s)\w+\s*|.\s*`)
	for _, path := range fixturePaths(t) {
		original := token.FindAllString(readFile(t, path), -1)
		for range 400 {
			tokens := slices.Clone(original)
			for range 1 + random.IntN(12) {
				switch at, other := random.IntN(len(tokens)), original[random.IntN(len(original))]; random.IntN(4) {
				case 0:
					tokens[at] = ""
				case 1:
					tokens[at] = other
				case 2:
					tokens[at] += other
				default:
					tokens[at] += string([]byte{byte(random.Uint32())})
				}
			}
			text := strings.Join(tokens, "")
			checkSound(t, text)
			checkSound(t, text[:random.IntN(len(text))])
		}
	}
}

func FuzzResolve(f *testing.F) {
	for _, path := range fixturePaths(f) {
		f.Add(readFile(f, path))
	}
	for _, hostile := range hostileSources {
		f.Add(expand(hostile.pattern, 3))
	}
	f.Fuzz(checkSound)
}

// expand repeats each «part» of a pattern n times, with # counting from 1 and @ from 0. Elsewhere # is n.
func expand(pattern string, n int) string {
	return strings.ReplaceAll(regexp.MustCompile("(?s)«.*?»").ReplaceAllStringFunc(pattern, func(part string) string {
		var text strings.Builder
		for i := range n {
			text.WriteString(strings.ReplaceAll(strings.ReplaceAll(strings.Trim(part, "«»"), "#", strconv.Itoa(i+1)), "@", strconv.Itoa(i)))
		}
		return text.String()
	}), "#", strconv.Itoa(n))
}

// hostileSources would each take quadratic time or worse if done naively. A limit that one meets must be reported.
var hostileSources = map[string]struct{ pattern, complaint string }{
	"functions":       {"contract C { «uint v#; function f#(uint a) public { v# += a; f#(v#); }» }", ""},
	"locals":          {"function f(uint a) { «uint v# = a + msg.value;» }", ""},
	"hoisted locals":  {"pragma solidity ^0.4.0; contract C { function f(uint a) { «{ var v# = a; }» } }", ""},
	"yul locals":      {"function f(uint a) { assembly { «let v# := add(a, 1) function g#() {}» } }", ""},
	"fields":          {"struct S { «uint v#;» } function f(S memory s) { «s.v#;» }", ""},
	"getters":         {"struct S { «uint v#;» } contract C { S public s; function f() public { «this.s();» } }", ""},
	"named arguments": {"function f(«uint v#,» uint z) { f({«v#: 1,» z: 1}); } function f() {}", ""},
	"overloads":       {"contract A { «function f(uint[#] memory a) public { f(a); }» } contract B is A { function f() public { «f();» } }", "declarations of 'f'"},
	"namesakes":       {"«contract C { function f#(C c) public { c.f1(c); } }»", "declarations of 'C'"},
	"usings":          {"«library L# { function f#(uint) internal {} } using L# for uint;» function g(uint a) { «a.f#();» }", "'using' directives"},
	"heirs":           {"contract C0 {} «contract C# is C@ { function f#() public { msg.sender; } }»", "ancestors"},
	"heirs first":     {"«contract C@ is C# {}» contract C# {}", "ancestors"},
	"bases":           {"«contract C# {}» contract D is «C#,» E {} contract E {}", "ancestors"},
	"doubling":        {"uint constant c0 = 1; «uint constant c# = c@ * c@; struct S# { uint[c#] a; }»", ""},
	"constant cycle":  {"«uint constant c@ = c# + c#;» uint constant c# = c0; contract C { uint[c0] a; }", "length of this array"},
	"type chain":      {"contract C { «uint[v#] v@;» uint v#; }", "length of this array"},
	"struct tower":    {"struct S0 { uint a; } «struct S# { S@ a; S@ b; }» contract C { S# s; function f(S# memory) public {} }", ""},
	"powers":          {"function f() { «9 ** 999 ** 999 * 1e999 << 4000;» }", ""},
	"value chains":    {"contract C { function value() public returns (C) { «this" + strings.Repeat(".value()()", 40) + ";» } }", ""},
	"open comments":   {"«/* a\n»", "never closed"},
	"open headings":   {"contract C { «function ( event » }", "expected"},
	"open tuples":     {"function f() { «(a[ {} » }", "expected"},
	"open blocks":     {"function f() «{»", "levels deep"},
	"failing nest":    {"function f() {" + strings.Repeat("do {", 900) + "«a;»" + strings.Repeat("}", 901), "expected"},
	"stray braces":    {"contract C { «} uint a#;» }", "closes the contract"},
}

func TestHostileSourcesEndAndReportTheirLimits(t *testing.T) {
	for name, hostile := range hostileSources {
		got := strings.Join(complaints(exercise(declareOne(expand(hostile.pattern, 2500)))), "; ")
		if !strings.Contains(got, hostile.complaint) || hostile.complaint == "" && got != "" {
			t.Errorf("%s: got %.200q, want %q", name, got, hostile.complaint)
		}
	}
}

// BenchmarkHostile should show about the same MB/s at both sizes.
func BenchmarkHostile(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(hostileSources)) {
		for _, n := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				text := expand(hostileSources[name].pattern, n)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					exercise(declareOne(text))
				}
			})
		}
	}
}

// BenchmarkImportCycle has each file see the names of all the others.
func BenchmarkImportCycle(b *testing.B) {
	const count = 1000
	texts := map[string]string{}
	for i := range count {
		texts[strconv.Itoa(i)] = fmt.Sprintf(`import "%d"; import "%d"; contract C%d { C0 first; }`, max(i-1, 0), min(i+1, count-1), i)
	}
	for b.Loop() {
		declare(texts)
	}
}
