package facts_test

import (
	"slices"
	"testing"

	"github.com/assay-scan/assay/internal/facts"
	"github.com/assay-scan/assay/internal/ir"
	"github.com/assay-scan/assay/internal/solidity/lower/lowertest"
)

const administered = `
interface Registry {
    function allows(address) external returns (bool);
    function demand(address) external view;
    function keeper() external view returns (address);
}
abstract contract C {
    address boss = msg.sender;
    address heir;
    Registry registry;
    bytes32 root;
    bool done;
    bool due;
    bool paused;
    uint quorum;
    uint x;
    address[] council;
    mapping(address => bool) staff;
    mapping(address => bool) members;
    mapping(address => bool) banned;
    mapping(uint => address) holder;
    mapping(address => uint) balance;
    function configure(address account, Registry r, bytes32 h, bool p, uint q) external {
        require(msg.sender == boss && q != 0);
        (staff[account], banned[account], registry, root, paused, quorum) = (true, true, r, h, p, q);
        council.push(account);
    }
    function join(uint id) external payable { due = true; members[msg.sender] = true; holder[id] = msg.sender; balance[msg.sender] += msg.value; }
    function authorize() internal virtual;
`

// writeToX lowers a function with the given body, and returns its write to x.
func writeToX(t *testing.T, body string) (*facts.Contract, *ir.Op) {
	t.Helper()
	contract := lowertest.Contract(t, administered+"function f(uint n, address a, bytes32 h) external {"+body+"}}")
	ops := lowertest.Entry(t, contract, "f").Ops
	return facts.New(contract), ops[slices.IndexFunc(ops, func(op *ir.Op) bool { return op.Kind == ir.Write && op.Place.Var.Name == "x" })]
}

func TestAccess(t *testing.T) {
	for body, want := range map[string]facts.Who{
		"x = n;":                                                        facts.Anyone,
		"require(msg.sender == boss); x = n;":                           facts.Owner,
		"x = n; require(msg.sender == boss);":                           facts.Owner,
		"if (msg.sender != boss) return; x = n;":                        facts.Owner,
		"if (msg.sender == boss) paused = true; x = n;":                 facts.Anyone,
		"require(msg.sender != boss); x = n;":                           facts.Anyone,
		"require(msg.sender == boss || n < 5); x = n;":                  facts.Anyone,
		"require(msg.sender == a); x = n;":                              facts.Anyone,
		"require(msg.sender == tx.origin); x = n;":                      facts.Anyone,
		"require(ecrecover(h, 27, h, h) == boss); x = n;":               facts.Owner,
		"require(msg.sender == address(0xbeef)); x = n;":                facts.FixedAddress,
		"require(msg.sender == address(this)); x = n;":                  facts.Itself,
		"require(staff[msg.sender]); x = n;":                            facts.Role,
		"require(msg.sender == boss || staff[msg.sender]); x = n;":      facts.Role,
		"require(members[msg.sender]); x = n;":                          facts.Anyone,
		"require(!banned[msg.sender]); x = n;":                          facts.Anyone,
		"require(balance[msg.sender] > 0); x = n;":                      facts.Anyone,
		"require(holder[n] == msg.sender); x = n;":                      facts.Holder,
		"require(keccak256(abi.encode(msg.sender, h)) == root); x = n;": facts.Holder,
		"require(registry.allows(msg.sender)); x = n;":                  facts.Delegated,
		"registry.demand(msg.sender); x = n;":                           facts.Delegated,
		"require(registry.keeper() == msg.sender); x = n;":              facts.Delegated,
		"require(Registry(a).keeper() == msg.sender); x = n;":           facts.Anyone,
		"authorize(); x = n;":                                           facts.Undetermined,
		"x = n; revert();":                                              facts.Nobody,
		"bool found; for (uint i; i < council.length; i++) if (council[i] == msg.sender) found = true; require(found); x = n;": facts.Role,
	} {
		if contract, write := writeToX(t, body); contract.Access(write).Who != want {
			t.Errorf("%s: got %d, want %d", body, contract.Access(write).Who, want)
		}
	}
}

func TestAccessNamesTheCheckAndTheAuthority(t *testing.T) {
	contract, write := writeToX(t, "require(n > 1); require(tx.origin == boss); x = n;")
	access := contract.Access(write)
	if got := access.Authorities; len(got) != 1 || got[0].Variable.Name != "boss" || got[0].Via != ir.FromTxOrigin {
		t.Errorf("authorities: %+v", got)
	}
	if got, want := access.Check.Site.Frame.File.Slice(access.Check.Site.Span), "require(tx.origin == boss)"; got != want {
		t.Errorf("the check is %s, want %s", got, want)
	}
}

func TestOnce(t *testing.T) {
	for body, want := range map[string]bool{
		"require(!done); done = true; x = n;":                    true,
		"if (!done) { done = true; x = n; }":                     true,
		"require(heir == address(0)); heir = a; x = n;":          true,
		"require(quorum == 0); quorum = n; x = n;":               true, // it is set elsewhere too, but never to zero
		"require(!done); x = n;":                                 false,
		"require(due); due = false; x = n;":                      false, // joining sets it again
		"require(quorum > 0); quorum += quorum * n; x = n;":      false,
		"done = true; x = n;":                                    false,
		"require(!done); done = true; x = n; done = false;":      false,
		"require(!paused); paused = true; x = n;":                false, // the boss can lower it again
		"require(block.timestamp > x + 1); x = block.timestamp;": false,
	} {
		if contract, write := writeToX(t, body); contract.Once(write) != want {
			t.Errorf("%s: got %t", body, !want)
		}
	}
}

func TestConditions(t *testing.T) {
	for body, want := range map[string][]string{
		"require(n == 1 && !paused); x = n;":                                     {"(arg 0 == 1)", "!paused"},
		"x = n; require(paused);":                                                {"paused"},
		"if (done) { x = n; require(paused); } else { require(n == 1); }":        {"done", "paused"},
		"if (done) { x = n; } if (n == 1) { require(paused); } require(n != 2);": {"done", "!(arg 0 == 2)"},
		"require(done || paused); x = n;":                                        {"(done || paused)"},
	} {
		contract, write := writeToX(t, body)
		var got []string
		for guard := range facts.Conditions(write.Block) {
			if !guard.Holds {
				guard.Cond = contract.Not(guard.Cond)
			}
			got = append(got, guard.Cond.String())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", body, got, want)
		}
	}
}
