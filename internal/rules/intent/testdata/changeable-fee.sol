import "./lib/Base.sol";

contract Unbounded is Base {
    uint256 a = 3;
    function f(uint256 x) external inner { a = x; } // want high "The owner can raise the sell fee to 100% through f"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (to == pool) fee = amount * a / 100; }
}

contract CappedTogether is Base {
    uint256 a;
    uint256 b;
    function f(uint256 x, uint256 y) external inner {
        a = x; // want low "capped at 12.5%"
        b = y;
        require(a + b <= 125);
    }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { fee = amount * a / 1000 + amount * b / 1000; }
}

contract CappedApart is Base {
    uint256 a;
    uint256 b;
    function f(uint256 x) external inner { require(x <= 20); a = x; } // want high "to 35%"
    function g(uint256 x) external inner { if (x > 15) revert(); b = x; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { fee = amount * (a + b) / 100; }
}

contract CappedByItsDenominator is Base {
    uint256 a = 100;
    uint256 b = 10000;
    function f(uint256 x, uint256 y) external inner { require(x <= y / 5); a = x; b = y; } // want low "capped at 20%"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { fee = amount * a / b; }
}

contract NarrowType is Base {
    uint8 a;
    function f(uint8 x) external inner { a = x; } // want low "capped at 2.55%"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { fee = amount * a / 10000; }
}

contract Switched is Base {
    bool on;
    function f(bool x) external inner { on = x; } // want low "capped at 5%"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { if (on) fee = amount / 20; }
}

contract ForOneAccount is Base {
    mapping(address => uint256) a;
    function f(address who, uint256 x) external inner { a[who] = x; } // want high "of chosen accounts"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { fee = amount * a[from] / 100; }
}

contract ClearedForTheExempt is Base {
    uint256 a = 2;
    uint256 b = 3;
    mapping(address => bool) free;
    function f(uint256 x) external inner { require(x <= 7); a = x; } // want low "the fee through f; it is capped at 10%"
    function g(address who) external inner { free[who] = true; }
    function clear() private { if (a == 0 && b == 0) return; a = 0; b = 0; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) {
        (uint256 keptA, uint256 keptB) = (a, b);
        if (free[from] || free[to]) clear();
        fee = amount * (a + b) / 100;
        (a, b) = (keptA, keptB);
    }
}

contract FirstSetAtDeployment is Base {
    uint256 a;
    constructor(uint256 x) { a = x; }
    function f(uint256 x) external inner { require(x <= 25); a = x; } // want low "capped at 25%"
    function check(address, address, uint256 amount) internal override returns (uint256 fee) { fee = amount * a / 100; }
}

contract LeftOpen is Base {
    uint256 a;
    function f(uint256 x) external { require(x < 4); a = x; } // want high "Anyone can change the fee"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { fee = amount * a / 100; }
}

contract FixedWithExemptions is Base {
    mapping(address => bool) free;
    address payee;
    uint256 unusedFee;
    function setFee(uint256 x) external inner { unusedFee = x; }
    function f(address who) external inner { free[who] = true; payee = who; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) {
        if (!free[from]) fee = amount / 50;
        balanceOf[payee] += fee;
    }
}
