import "./lib/Base.sol";

contract ToNothing is Base {
    uint256 a = 1e22;
    function f(uint256 x) external inner { a = x; } // want medium "nothing keeps it from stopping trades"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(amount <= a); }
}

contract WithAFloor is Base {
    uint256 a = 1e22;
    function f(uint256 permille) external inner { require(permille >= 5); a = totalSupply * permille / 1000; } // want low "below 0.5% of the supply"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (to != pool) require(balanceOf[to] + amount <= a); }
}

contract OnlyLifts is Base {
    uint256 a = 1e22;
    function f() external inner { a = totalSupply; } // want low "can lift the cap on buys"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (from == pool) require(amount <= a); }
}

contract OnSellsAlone is Base {
    uint256 a = 1e22;
    function f(uint256 x) external inner { a = x; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (to == pool) require(amount <= a); }
}

contract Fixed is Base {
    uint256 maxTx = 1e22;
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(amount <= maxTx); }
}
