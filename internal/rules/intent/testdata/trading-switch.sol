import "./lib/Base.sol";

contract Pause is Base {
    uint256 mode;
    function f(uint256 x) external inner { mode = x; } // want medium "can stop all transfers"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(mode != 2 || from == boss); }
}

contract OnlyOpens is Base {
    bool live;
    function f() external inner { live = true; } // want low "can only be opened"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (!live) revert(); }
}

contract StartBlock is Base {
    uint256 start;
    function f() external inner { require(start == 0); start = block.number; } // want low "can only be opened"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (from == pool || to == pool) require(start != 0); }
}

contract Silent is Base {
    bool shut;
    function f(bool x) external inner { shut = x; } // want medium
    function move(address from, address to, uint256 amount) internal override { if (!shut) super.move(from, to, amount); }
}

contract SwitchesOnlyACap is Base {
    bool tradingLimited = true;
    function f() external inner { tradingLimited = false; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (tradingLimited) require(amount < 1e22); }
}

contract PauseThatTransfersIgnore is Base {
    bool paused;
    function pause() external inner { paused = true; }
}

contract NeverLifted is Base {
    bool paused;
    function f() external inner { require(!paused); paused = true; } // want medium "can stop all transfers"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(!paused); }
}

contract EndsPresale is Base {
    bool presale = true;
    bool live;
    function f() external inner {
        require(presale);
        presale = false; // want low "can only be opened"
        live = true; // want low "can only be opened"
    }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (!presale) require(live); }
}
