import "./lib/Base.sol";

contract Numbers is Base {
    mapping(address => uint256) epoch;
    function f(address[] calldata who) external inner {
        for (uint256 i; i < who.length; i++) epoch[who[i]] = 7; // want medium "can block any account"
    }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(epoch[from] < 3); }
}

contract FromAssembly is Base {
    mapping(address => bool) marks;
    function f(address who) external inner {
        assembly {
            mstore(0, who)
            mstore(32, marks.slot)
            sstore(keccak256(0, 64), 1) // want medium
        }
    }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(!marks[from]); }
}

contract HoldsBack is Base {
    mapping(address => uint256) held;
    function f(address who, uint256 x) external inner { held[who] = x; } // want medium
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(balanceOf[from] - held[from] >= amount); }
}

contract Confiscates is Base {
    mapping(address => bool) marks;
    function f(address who) external inner { marks[who] = true; } // want medium "are confiscated"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (marks[from]) fee = amount * 99 / 100; }
}

contract EarlyBuyers is Base {
    mapping(address => bool) marks;
    uint256 born = block.number;
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) {
        require(!marks[from]);
        if (from == pool && block.number < born + 2) marks[to] = true; // want medium "A trade can get an account blocked"
    }
}

contract NobodyReadsIt is Base {
    mapping(address => bool) blacklist;
    function ban(address who) external inner { blacklist[who] = true; }
}

contract Exempts is Base {
    mapping(address => bool) blacklist;
    function ban(address who) external inner { blacklist[who] = true; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(amount < 1e22 || blacklist[from]); }
}
