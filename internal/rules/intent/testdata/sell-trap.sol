import "./lib/Base.sol";

contract AsDeployed is Base {
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(to != pool || from == boss); } // want high "their sells fail"
}

contract BySwitch is Base {
    bool rewards;
    function f(bool x) external inner { rewards = x; } // want high "stop sells while buys go on"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (rewards) require(from == pool || from == boss); }
}

contract RemembersThePool is Base {
    address first;
    function transferFrom(address from, address to, uint256 amount) public override {
        if (first == address(0)) first = to;
        else require(to != first); // want high
        super.transferFrom(from, to, amount);
    }
}

contract ForDust is Base {
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (to == pool && from != boss) require(amount <= 1); } // want high "next to nothing"
}

contract TaxedAway is Base { // want high "taxed nearly all"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (to == pool && from != boss) fee = amount * 99 / 100; }
}

contract ListsEveryBuyer is Base {
    mapping(address => bool) seen;
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) {
        require(!seen[from]);
        if (from == pool) seen[to] = true; // want high "at any time"
    }
}

contract FreezesWhoeverBoughtEnough is Base {
    function check(address from, address, uint256) internal override returns (uint256) {
        if (from != boss && from != pool) require(balanceOf[from] < 1e20); // want high "buys enough"
    }
}

contract ByOverflow is Base {
    uint256 lever;
    mapping(address => uint256) bought;
    function f(uint256 x) external inner { lever = x; } // want high "stop sells"
    function check(address from, address to, uint256 amount) internal override returns (uint256) {
        if (from == pool) bought[to] = amount;
        else require(bought[from] + lever >= 0);
    }
}

contract TaxedAwayInSecret is Base {
    address keeper = msg.sender;
    uint256 rate;
    function f() external { require(msg.sender == keeper); rate = 99; } // want high "tax away nearly all"
    function check(address, address to, uint256 amount) internal override returns (uint256 fee) { if (to == pool) fee = amount * rate / 100; }
}

contract OnlyTheOwnerApproves is Base {
    function approve(address spender, uint256 amount) public override {
        require(msg.sender == boss); // want high "cannot approve"
        super.approve(spender, amount);
    }
}

contract PausesEverything is Base {
    bool paused;
    function f(bool x) external inner { paused = x; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(!paused); }
}

contract OrdinarySellCap is Base {
    uint256 most = 1e21;
    function f(uint256 x) external inner { most = x; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (to == pool) require(amount <= most); }
}

contract NoLiquidityBeforeLaunch is Base {
    bool live;
    function f() external inner { live = true; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (to == pool && from != boss) require(live); }
}
