import "./lib/Base.sol";

contract Fixed is Base {
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (to == pool) require(amount <= 1e21); } // want low "0.1% of the supply"
}

contract ShareOfBalance is Base {
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (from != pool) require(amount <= balanceOf[from] / 10); } // want low
}

contract Wait is Base {
    mapping(address => uint256) last;
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) {
        if (to != pool) return 0;
        require(block.timestamp > last[from] + 1 hours); // want low "must wait"
        last[from] = block.timestamp;
    }
}

contract BuysAndSellsAlike is Base {
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (to == pool || from == pool) require(amount <= 1e21); }
}
