package sema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/sema"
)

func lastContract(t *testing.T, text string) *sema.Contract {
	t.Helper()
	unit := declareOne(text)
	if list := complaints(unit); list != nil {
		t.Fatalf("%s: %q", text, list)
	}
	return unit.Contracts[len(unit.Contracts)-1]
}

func TestLinearization(t *testing.T) {
	const bases = "contract O {} contract A is O {} contract B is O {} contract C is O {} contract K is B, A {} contract L is C, A {}"
	for heading, want := range map[string]string{
		"Z": "Z", "Z is A": "ZAO", "Z is A, B": "ZBAO", "Z is O, B, A": "ZABO", "Z is K, L": "ZLKACBO",
		"Z is A, O": "ZOA", // no order is consistent, yet each base is there once
	} {
		var got strings.Builder
		for _, base := range lastContract(t, bases+"contract "+heading+" {}").Linearization {
			got.WriteString(base.Name.Text)
		}
		if got.String() != want {
			t.Errorf("%s: got %s, want %s", heading, &got, want)
		}
	}
}

func TestDispatchFollowsTheDeployedContract(t *testing.T) {
	d := lastContract(t, `contract A { function f(uint) public {} function p() private {} } contract B is A { function f(uint) public {} }
		contract C is A { function f(bool) public {} function f(uint) public {} function p() private {} } contract D is B, C {}`)
	c, b, a := d.Linearization[1], d.Linearization[2], d.Linearization[3]
	if f := a.Functions[0]; d.Override(f) != c.Functions[1] || d.Super(c, f) != b.Functions[0] || c.Super(c, f) != f {
		t.Error("f is dispatched wrongly")
	}
	if d.Override(a.Functions[1]) != c.Functions[2] {
		t.Error("a private function was not overridden, as it is before 0.6")
	}
}

func TestInterface(t *testing.T) {
	functions, getters := lastContract(t, `type P is uint64; enum E { X } struct S { E e; P[2] p; }
		contract A { function total() public returns (uint); function transfer(address, uint) public; function hidden() internal {} }
		contract B is A { uint public total; mapping(address => S[]) public all; function transfer(address, uint) public {}
			function take(S[] memory, A, function() external, byte) public {} function fallback() public {} function() external {} }`).Interface()
	var got []string
	for _, function := range functions {
		got = append(got, function.Contract.Name.Text+"."+function.Signature())
	}
	for _, getter := range getters {
		got = append(got, getter.Signature())
	}
	const want = "B.transfer(address,uint256) B.take((uint8,uint64[2])[],address,function,bytes1) B.fallback() B.fallback() total() all(address,uint256)"
	if strings.Join(got, " ") != want || functions[0].Selector() != 0xa9059cbb {
		t.Errorf("got %s with selector %x, want %s", got, functions[0].Selector(), want)
	}
}

func TestStorageLayout(t *testing.T) {
	const types = "struct S { uint8 a; uint b; bool c; } struct R { R r; } enum E { X } type P is uint96; contract B { uint8 base; }"
	for contract, want := range map[string]string{
		"{ uint128 a; address b; P c; bool d; E e; }":                                   "0+0 1+0 1+20 2+0 2+1",
		"is B { bool a; uint constant k = 1; uint immutable i; B b; }":                  "0+0 0+1 0+2",
		"{ bool a; S s; bool b; mapping(uint => S) m; string t; S[] list; bool c; }":    "0+0 1+0 4+0 5+0 6+0 7+0 8+0",
		"{ uint8[33] a; bytes20[3] b; S[2][2] c; bool d; }":                             "0+0 2+0 5+0 17+0",
		"{ uint[N / 2 * 2 + -M] a; bool b; uint constant N = 7; int constant M = -1; }": "0+0 7+0",
		"{ function() external a; function() b; bool c; }":                              "0+0 0+24 1+0",
		"{ uint[2 ** 64] a; bool b; }":                                                  "0+0 18446744073709551616+0",
		"layout at 10 { bool transient a; bool b; uint transient c; }":                  "0+0 10+0 1+0",
		"{ R endless; bool a; }":                                                        "0+0 1+0",
	} {
		var got []string
		for _, placed := range lastContract(t, types+"contract C "+contract).StorageLayout() {
			got = append(got, fmt.Sprintf("%s+%d", placed.Slot.Dec(), placed.Offset))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", contract, got, want)
		}
	}
}

func TestNamespacedLayout(t *testing.T) {
	const want = "0x183a6125c38840424c4a85fa12bab2ab606c4b6d0e7cc73c0c06ba5300eab500" // the example in ERC-7201
	layout := lastContract(t, `string constant ID = "example.main"; contract C layout at erc7201(ID) { uint a; }`).StorageLayout()
	if got := layout[0].Slot.Hex(); got != want {
		t.Error(got)
	}
}
