package sema_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
)

// In these sources, /*=a*/ after a declared name labels it, /*>a*/ after an expression says
// that it refers to that declaration, and /*:t*/ gives the expression's type.
var annotation = regexp.MustCompile(`/\*([>:])(.*?)\*/`)

func checkAnnotations(t *testing.T, texts map[string]string) {
	t.Helper()
	for _, unit := range declare(texts) {
		if list := complaints(resolve(unit)); list != nil {
			t.Errorf("%s: %q", unit.Source.Path, list)
		}
		endingAt := map[int]*syntax.Expr{} // the innermost
		walk{expression: func(e *syntax.Expr, _, _ bool) { endingAt[int(e.End)] = e }}.file(unit.File.Tree)
		text := unit.Source.Text
		for _, match := range annotation.FindAllStringSubmatchIndex(text, -1) {
			e, want := endingAt[match[0]], text[match[4]:match[5]]
			got := spell(unit.Info(e).Type)
			if text[match[2]] == '>' {
				got = labelOf(unit.Info(e).Ref)
			}
			if line, _ := unit.Source.Position(e.Start); got != want {
				t.Errorf("%s:%d: %s: got %q, want %q", unit.Source.Path, line, unit.Source.Slice(e.Span), got, want)
			}
		}
	}
}

func labelOf(symbol sema.Symbol) string {
	if builtin, ok := symbol.(*sema.Builtin); ok {
		return builtin.Name
	}
	file, name := declarationOf(symbol)
	if file == nil || !strings.HasPrefix(file.Text[name.End:], "/*=") {
		return "something with no label"
	}
	label, _, _ := strings.Cut(file.Text[name.End+3:], "*/")
	return label
}

func TestReferencesAndTypes(t *testing.T) {
	var manyLocals, manyFields, manyOverloads strings.Builder
	for i := range 100 {
		fmt.Fprintf(&manyLocals, "uint v%d;", i)
		fmt.Fprintf(&manyFields, "uint v%d/*=v%d*/;", i, i)
		fmt.Fprintf(&manyOverloads, "function f/*=base%d*/(uint[%d] memory) internal virtual {}", i+1, i+1)
	}
	for name, text := range map[string]string{
		"blocks": `pragma solidity ^0.8.0; uint constant x/*=file*/ = 1;
			contract A { uint private x; }
			contract B is A { uint y/*=state*/; function f(uint now/*=param*/) public {
				x/*>file*/; y/*>state*/; now/*>param*/; msg.sender/*>msg.sender*/;
				{ uint y/*=inner*/ = y/*>state*/; y/*>inner*/; }
				for (uint y/*=loop*/; y/*>loop*/ < 1; y/*>loop*/++) {}
				try this.f(1) {} catch (bytes memory y/*=caught*/) { y/*>caught*/; }
				y/*>state*/; } }`,
		"many locals and fields": `pragma solidity ^0.8.0; struct S {` + manyFields.String() + `}
			contract C { uint y/*=state*/; function f(uint x/*=param*/, S memory s) public {
				{ uint x/*=outer*/; ` + manyLocals.String() + ` { uint x/*=inner*/; uint y; x/*>inner*/; } x/*>outer*/; y/*>state*/; }
				x/*>param*/; s.v77/*>v77*/; } }`,
		"hoisting before 0.5": `pragma solidity ^0.4.24; contract C { uint y;
			function f() { y/*>local*/; if (true) { uint y/*=local*/; } var i = 0; i/*:uint8*/; var (, b) = g(); b/*:bool*/; }
			function g() returns (uint, address, bool); }`,
		"a variable named as its type": `contract T/*=type*/ {} contract C { T/*>type*/ T/*=variable*/; function f() public { T/*>variable*/; } }`,
		"overloads": `pragma solidity ^0.8.0; contract A { function f/*=none*/() public {} function f/*=old*/(uint) public virtual {} }
			contract B is A {
				function f/*=uint*/(uint) public override {} function f/*=int*/(int8) public {} function f/*=text*/(string memory) public {}
				function f/*=base*/(A) public {} function f/*=ab*/(uint a, bool b) public {} function f/*=ba*/(bool a, uint b) public {}
				function g(uint8 small) public {
					f/*>none*/(); f/*>uint*/(small); f/*>uint*/(128); f/*>int*/(-128); f/*>text*/(""); f/*>base*/(this);
					f/*>ab*/({b: true, a: 1}); super.f/*>old*/(1); A.f/*>old*/(1); this.f/*>ba*/{gas: 1}(true, 1); } }`,
		"many overloads": `contract A {` + manyOverloads.String() + `} contract B is A {
			function f/*=heir*/(uint[7] memory a) internal override { f/*>heir*/(a); super.f/*>base7*/(a); uint[90] memory b; f/*>base90*/(b); } }`,
		"a getter that implements a function": `interface I { function n() external view returns (uint); }
			contract C is I { uint public override n/*=getter*/; function f() public { this.n/*>getter*/(); } }`,
		"external functions have no plain name": `interface I { function name() external; } function name/*=free*/(uint) {}
			abstract contract C is I { function f() public { name/*>free*/(1); } }`,
		"using for": `pragma solidity ^0.6.0; interface T { function transfer/*=own*/(address, uint) external; }
			library L { function add/*=uint*/(uint, uint) internal {} function add/*=int*/(int, int) internal {}
				function transfer/*=attached*/(T, uint) internal {} function length/*=length*/(uint[] storage) internal {} }
			contract A { using L for *; }
			contract B is A { uint[] list; function f(T t, int i, address payable a) public {
				i.add/*>int*/(1); list[0].add/*>uint*/(1); t.transfer/*>own*/(a, 1); t.transfer/*>attached*/(1); a.transfer/*>address.transfer*/(1);
				list.length/*>length*/(); list.length/*>array.length*/; } }`,
		"operators": `type P is int; using {neg as -, sub as -, same as ==} for P global;
			function neg(P) pure returns (P) {} function sub(P, P) pure returns (P) {} function same(P, P) pure returns (bool) {}
			function f(P p) { (p == p)/*:bool*/; (-p - p)/*:P*/; P.unwrap(p)/*:int256*/; }`,
		"arithmetic": `pragma solidity ^0.8.0; function f(uint8 a, uint16 b, int8 c, bytes4 d, bytes32 e) {
			(a + b)/*:uint16*/; (a + 1)/*:uint8*/; (a + 256)/*:uint16*/; (c * -129)/*:int16*/; (2 ** a)/*:uint256*/; (a ** b)/*:uint8*/;
			(-1 << a)/*:int256*/; (d ^ e)/*:bytes32*/; (a > 0 ? 1 : 256)/*:uint16*/; (5 / 2 * 2 ** 3)/*:const 20*/; (7.5 % 2)/*:const 3/2*/;
			[1, b]/*:uint16[2]*/; (a > 0 ? (1, true) : (b, false))/*:tuple(uint16,bool)*/; }`,
		"old arithmetic and calls": `pragma solidity ^0.4.24; contract T { function value/*=own*/() returns (T); }
			contract C { function f(uint8 a, uint b, address to, T t) {
				(10 ** a)/*:uint8*/; (a ** b)/*:uint256*/; to.call.value(1)()/*:bool*/; t.balance/*>address.balance*/; t.value/*>own*/().value(); } }`,
		"assembly": `contract C { uint s/*=state*/; function f(uint p/*=param*/) public { assembly {
			let a/*=a*/ := g(p/*>param*/) function g(b/*=b*/) -> c { c := b/*>b*/ } sstore(s.slot/*>state*/, a/*>a*/) } } }`,
		"files joined into one": `import {Own as Original} from "gone.sol"; import "gone.sol" as Gone;
			interface I/*=first*/ { function a/*=a*/() external; } contract X is I/*>first*/ {}
			interface I/*=second*/ { function b() external; } contract Y is I/*>second*/ { function f(I i) public { i.a/*>a*/(); } }
			contract Own/*=inner*/ {} contract Z is Own/*>outer*/ {} contract Own/*=outer*/ is Gone.Own/*>inner*/ {}
			contract S {} function h(S/*>struct*/ memory) {} struct S/*=struct*/ { uint a; }
			type P is int; type Q is int; function get(P) {} function get/*=q*/(Q) {} using {Gone.get} for Q global; function g(Q q) { q.get/*>q*/(); }`,
	} {
		t.Run(name, func(t *testing.T) { checkAnnotations(t, map[string]string{"a.sol": text}) })
	}
}

func TestOperatorsReferToTheirFunctions(t *testing.T) {
	unit := resolve(declareOne(`type P is int; using {neg as -, sub as -} for P global;
		function f(P p) { -p - p; } function neg/*=neg*/(P) pure returns (P) {} function sub/*=sub*/(P, P) pure returns (P) {}`))
	e := unit.Functions[0].Body.List[0].X
	if outer, inner := labelOf(unit.Info(e).Ref), labelOf(unit.Info(e.X).Ref); outer != "sub" || inner != "neg" {
		t.Error(outer, inner)
	}
}

func TestImports(t *testing.T) {
	checkAnnotations(t, map[string]string{
		"a.sol": `import "b.sol"; import "d.sol" as D; contract A/*=a*/ { B/*>b*/ b; Renamed/*>d*/ r; D.Token/*>d*/ d; Token/*>own*/ t; } contract Token/*=own*/ {}`,
		"b.sol": `import "c.sol"; contract B/*=b*/ is C/*>c*/ {}`,
		"c.sol": `import "b.sol"; import "a.sol"; import {Token as Renamed} from "d.sol"; contract C/*=c*/ { A/*>a*/ a; D.Token/*>d*/ d; }`,
		"d.sol": `import {A as Back} from "b.sol"; contract Token/*=d*/ { Back/*>a*/ a; }`,
	})
}

func TestAFileNeedsTheCompilerThatItsImportsNeed(t *testing.T) {
	units := declare(map[string]string{"a.sol": `pragma solidity >=0.4.0; import "b.sol";`, "b.sol": `pragma solidity ^0.8.4; import "a.sol";`})
	if units[0].Version != syntax.V(8, 4) {
		t.Error(units[0].Version)
	}
}

func TestNewestCompilerFollowsImportsAndImporters(t *testing.T) {
	const wide = "pragma solidity >=0.5.0 <0.9.0;"
	var got []string
	for _, unit := range declare(map[string]string{
		"a": wide + `import "b"; import "c"; import "d";`, "b": "pragma solidity ^0.6.0;", "c": wide, "d": wide, "e": wide + `import "d";`,
	}) {
		got = append(got, unit.Newest.String())
	}
	if want := []string{"0.6.999", "0.6.999", "0.6.999", "0.8.999", "0.8.999"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestProblems(t *testing.T) {
	for text, want := range map[string]string{
		"contract C is Gone {\nGone.S s; function f() public { Gone(s.a).b();\nlost(); } }": "1: 'Gone' is not declared; 3: 'lost' is not declared",
		"struct S { uint a; }\nfunction f(S memory s) { s.b; }":                             "2: member 'b' is not declared",
		"contract A is B {}\ncontract B is A {}":                                            "2: B inherits from itself",
		"contract C { uint constant A = B; uint constant B = A + A;\nuint[A] a; }":          "2: the length of this array could not be worked out",
		"contract C layout at 1 / 0 {}":                                                     "1: the base of this layout could not be worked out",
	} {
		if got := strings.Join(complaints(resolve(declareOne(text))), "; "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func fixturePaths(tb testing.TB) []string {
	tb.Helper()
	paths, _ := filepath.Glob("testdata/*/*.sol")
	if paths == nil {
		tb.Fatal("no fixtures")
	}
	return paths
}

// Run with -race, this shows that bodies share nothing that they write.
func TestConcurrentResolutionGivesTheSameTypes(t *testing.T) {
	texts := map[string]string{}
	for _, path := range fixturePaths(t) {
		texts[filepath.ToSlash(path)] = readFile(t, path)
	}
	typesWith := func(workers int) (types []string) {
		units := declare(texts)
		var group sync.WaitGroup
		for _, unit := range units {
			for _, function := range slices.Repeat(functionsOf(unit), workers) {
				if workers == 1 {
					function.Resolve()
				} else {
					group.Go(func() { function.Resolve(); function.Selector() })
				}
			}
		}
		group.Wait()
		for _, unit := range units {
			if list := complaints(unit); list != nil {
				t.Errorf("%s: %q", unit.Source.Path, list)
			}
			walk{expression: func(e *syntax.Expr, _, _ bool) { types = append(types, spell(unit.Info(e).Type)) }}.file(unit.File.Tree)
		}
		return types
	}
	if !slices.Equal(typesWith(1), typesWith(4)) {
		t.Error("they differ")
	}
}
