package similar

import (
	"context"
	"fmt"
	"hash/crc32"
	"testing"

	"github.com/assay-scan/assay/internal/finding"
)

func TestBlindKeepsOnlyWhatTheLanguageNames(t *testing.T) {
	for code, want := range map[string]string{
		`function pay(address sender, uint256 value) public virtual { require(msg.sender == sender, "no"); to.transfer(value * 95 + 1); }`: `function x(address x,uint x)public{require(msg.sender==x,"");x.transfer(x*100+1);}`,
		`function add(bytes32 $a) { b.add(hex"00"); assembly { let add := add(sload(0), own(0xff)) } }`:                                    `function x(bytes32 x){x.x("");assembly{let x:=add(sload(0),x(100))}}`,
	} {
		if got := blind(code); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// trigrams stands in for an encoder: texts that share more have nearer vectors.
func trigrams(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for index, text := range texts {
		vectors[index] = make([]float32, 250)
		for at := range len(text) - 2 {
			vectors[index][crc32.ChecksumIEEE([]byte(text[at:at+3]))%250]++
		}
	}
	return vectors, nil
}

func functions(texts ...string) (all []Function) {
	for index, text := range texts {
		all = append(all, Function{finding.Location{Line: index + 1}, text})
	}
	return all
}

const (
	balance = "function balanceOf(address who) public view returns (uint) { return held[who]; }"
	approve = "function approve(address to, uint n) public returns (bool) { allowed[msg.sender][to] = n; emit Approval(msg.sender, to, n); return true; }"
	trap    = "function sweep(address[] memory all) external { require(tx.origin == boss); for (uint i; i < all.length; i++) held[all[i]] = 0; }"
	renamed = "function q(address[] calldata z) external { require(tx.origin == k); for (uint256 j; j < z.length; j++) m[z[j]] = 0; }"
	edited  = "function q(address[] memory z) external { require(tx.origin == k); for (uint j; j < z.length; j++) m[z[j]] = 1; }"
	other   = "modifier open { if (block.timestamp < start) revert Closed(); _; }"
)

func folder(t *testing.T) *Index {
	t.Helper()
	index := NewIndex(trigrams)
	add := func(name string, texts ...string) {
		if err := index.Add(t.Context(), name, functions(texts...)); err != nil {
			t.Fatal(err)
		}
	}
	for range 20 {
		add("plain", balance, approve)
	}
	add("interface", "function f() external;")
	add("trap alone", edited)
	add("more", balance, approve, renamed, other)
	add("copy", renamed, approve, balance)
	return index
}

func TestARareFunctionOutweighsBoilerplate(t *testing.T) {
	relatives, err := folder(t).Files(t.Context(), functions(balance, approve, trap, "event E();"), 4)
	var names []string
	for _, r := range relatives {
		names = append(names, r.File)
	}
	if err != nil || fmt.Sprint(names) != "[copy more trap alone plain]" || relatives[0].Similarity != 1 || relatives[1].Similarity == 1 {
		t.Fatalf("%v: %+v", err, relatives)
	}
	if first := relatives[0].Matches[0]; first.Target.Line != 3 || first.Location.Line != 1 || first.Files != 2 {
		t.Errorf("the match that counts most is %+v", first)
	}
}

func TestFunctionsAreRankedByThemselves(t *testing.T) {
	relatives, err := folder(t).Functions(t.Context(), functions(trap)[0], 4)
	if err != nil || relatives[0].File != "more" || relatives[0].Matches[0].Location.Line != 3 || relatives[1].Similarity != 1 ||
		relatives[2].File != "trap alone" || relatives[2].Similarity == 1 || relatives[3].Similarity > relatives[2].Similarity/2 {
		t.Errorf("%v: %+v", err, relatives)
	}
}
