package lower_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/lower/lowertest"
)

const declarations = `
interface Other {
    function get() external view returns (uint);
    function set(uint) external;
}
library Twice { function twice(uint n) internal pure returns (uint) { return n * 2; } }
contract Base {
    uint x;
    uint y;
    function hook() internal virtual { x = 1; }
}
contract C is Base {
    using Twice for uint;
    struct Pair { uint left; uint right; }
    event Seen(uint);
    Other other;
    uint[] list;
    mapping(uint => Pair) pairs;
    modifier around() { x = 7; _; x = 9; }
    function hook() internal override { super.hook(); y = 2; }
    function at(uint key) internal view returns (Pair storage) { return pairs[key]; }
    function fill(Pair memory pair) internal pure { pair.left = 5; }
    function early(uint n) internal around { if (n == 0) return; y = n; }
    function factorial(uint n) internal returns (uint) { return n == 0 ? 1 : n * factorial(n - 1); }
    function sender() internal view returns (address who) {
        if (msg.sender != address(other)) return msg.sender;
        assembly { who := shr(96, calldataload(sub(calldatasize(), 20))) }
    }
`

// effects spells out what a function does, leaving out reads, branches and arithmetic.
func effects(entry *ir.Entry) string {
	var lines []string
	for _, op := range entry.Ops {
		if op.Kind != ir.Read && op.Kind != ir.Branch && op.Kind != ir.Compute {
			lines = append(lines, op.String())
		}
	}
	return strings.Join(lines, "; ")
}

func TestEffects(t *testing.T) {
	for _, test := range []struct{ name, body, want string }{
		{"a read sees an earlier write", "x = a; y = x + 1;", "x = arg 0; y = (arg 0 + 1)"},
		{"branches join", "if (a == 1) b = 3; x = b;", "x = ((arg 0 == 1) ? 3 : arg 1)"},
		{"require fails on the opposite", "require(a >= b);", "fail if (arg 0 < arg 1)"},
		{"nothing follows a revert", "revert(); x = 1;", "fail if 1"},
		{"virtual and super calls", "hook();", "x = 1; y = 2"},
		{"a modifier goes on after return", "early(0);", "x = 7; x = 9"},
		{"using for", "x = a.twice();", "x = (arg 0 * 2)"},
		{"a returned storage pointer", "at(a).right = b;", "pairs.right[arg 0] = arg 1"},
		{"a copy in memory", "Pair memory p = pairs[a]; p.left = b; x = p.left; y = p.right;", "x = arg 1; y = pairs.right[arg 0]"},
		{"a callee changes shared memory", "Pair memory p; fill(p); x = p.left;", "x = 5"},
		{"delete clears each field", "delete pairs[a];", "pairs.left[arg 0] = 0; pairs.right[arg 0] = 0"},
		{"push", "list.push(a);", "list.length = (list.length + 1); list[list.length] = arg 0"},
		{"a swap", "(x, y) = (y, x);", "x = y; y = x"},
		{"postfix gives the old value", "y = x++;", "x = (x + 1); y = x"},
		{"recursion ends", "factorial(a);", ""},
		{"a view call is static", "other.get();", "staticcall other.get[] ether 0"},
		{"a payment", "payable(msg.sender).transfer(a);", "call caller.[] ether arg 0"},
		{"encoded input is split", `address(other).call{value: b}(abi.encodeWithSignature("set(uint256)", a));`, "call other.set[arg 0] ether arg 1"},
		{"a slot in assembly", "assembly { sstore(y.slot, a) }", "y = arg 0"},
		{"a hashed slot in assembly", "assembly { mstore(0, a) mstore(32, pairs.slot) sstore(keccak256(0, 64), b) }", "pairs[arg 0] = arg 1"},
		{"return in assembly ends the call", "assembly { stop() } x = 1;", "halt"},
		{
			"the ecrecover precompile",
			"assembly { mstore(0, a) mstore(32, 27) mstore(64, b) mstore(96, b) sstore(0, mload(staticcall(gas(), 1, 0, 128, 1, 32))) }",
			"x = signer(arg 0, 27, arg 1, arg 1)",
		},
		{
			"a call built over the free memory pointer",
			"assembly { let m := mload(64) mstore(0, shl(224, 7)) mstore(4, a) mstore(36, b) pop(call(gas(), 9, 0, 0, 68, 0, 0)) mstore(64, m) }",
			"call 9.[arg 0 arg 1] ether 0",
		},
		{"a relayed sender is the caller", "x = uint160(sender());", "x = caller"},
		{"an event's selector is a whole hash", `x = Seen.selector == keccak256("Seen(uint256)") ? 1 : 2;`, "x = 1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			contract := lowertest.Contract(t, declarations+"function f(uint a, uint b) external {"+test.body+"}}")
			if got := effects(lowertest.Entry(t, contract, "f")); got != test.want || len(contract.Gaps) > 0 {
				t.Errorf("got  %s\nwant %s\ngaps %v", got, test.want, contract.Gaps)
			}
		})
	}
}

func TestArithmeticIsCheckedAsTheNewestAllowedCompilerDoes(t *testing.T) {
	for _, test := range []struct {
		pragma, body string
		checked      bool
	}{
		{"^0.7.0", "x += a;", false},
		{">=0.6.0 <0.9.0", "x += a;", true},
		{"^0.8.0", "x += a;", true},
		{"^0.8.0", "unchecked { x += a; }", false},
		{"^0.8.0", "unchecked { add(a); }", true},
	} {
		contract := lowertest.Contract(t, fmt.Sprintf(`pragma solidity %s;
			contract C { uint x; function add(uint a) internal { x += a; } function f(uint a) external { %s } }`, test.pragma, test.body))
		ops := lowertest.Entry(t, contract, "f").Ops
		if sum := ops[slices.IndexFunc(ops, func(op *ir.Op) bool { return op.Kind == ir.Compute })]; sum.Checked != test.checked {
			t.Errorf("%s, %s: checked is %t", test.pragma, test.body, sum.Checked)
		}
	}
}

func TestConstructorsRunFromTheBaseOn(t *testing.T) {
	contract := lowertest.Contract(t, `
		contract A { uint x = 1; constructor(uint n) { x += n; } }
		contract B is A(10) { address boss = msg.sender; constructor() { x *= 2; } }`)
	if got, want := effects(contract.Constructor), "x = 1; boss = deployer; x = 11; x = 22"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMissingCodeIsAGap(t *testing.T) {
	contract := lowertest.Contract(t, "contract C is Lost { uint x; function f() external onlyOwner { x = 1; } }")
	entry := lowertest.Entry(t, contract, "f")
	if got := effects(entry); got != "opaque; x = 1" || !entry.Incomplete || len(contract.Gaps) != 1 {
		t.Errorf("got %s, incomplete %t, gaps %v", got, entry.Incomplete, contract.Gaps)
	}
}

func TestExponentialExpansionStopsAndSaysSo(t *testing.T) {
	var text strings.Builder
	text.WriteString("contract C { uint x; function g0() internal { x++; }")
	for i := 1; i <= 50; i++ {
		fmt.Fprintf(&text, "function g%d() internal { if (x != 0) g%d(); g%[2]d(); }", i, i-1)
	}
	contract := lowertest.Contract(t, text.String()+"function f() external { g50(); } }")
	if !lowertest.Entry(t, contract, "f").Incomplete || len(contract.Gaps) == 0 {
		t.Error("the function looks fully followed")
	}
}
