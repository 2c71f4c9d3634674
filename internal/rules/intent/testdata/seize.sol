import "./lib/Base.sol";

contract Burns is Base {
    function f(address who, uint256 x) external inner { balanceOf[who] -= x; } // want high
}

contract Overwrites is Base {
    function f(address who) external inner { delete balanceOf[who]; } // want high
}

contract SkipsTheAllowance is Base {
    function transferFrom(address from, address to, uint256 amount) public override {
        if (msg.sender != boss) allowance[from][msg.sender] -= amount;
        move(from, to, amount); // want high "The owner"
    }
}

contract ForgesApproval is Base {
    function f(address who) external inner { allowance[who][boss] = type(uint256).max; } // want high "in any holder's name"
}

contract ChecksTheAllowanceBackwards is Base {
    function transferFrom(address from, address to, uint256 amount) public override {
        require(allowance[from][msg.sender] <= amount);
        move(from, to, amount); // want high "Anyone"
    }
}

contract NamesWhoPays is Base {
    address payer;
    function f(address who) external inner { payer = who; } // want high "The owner"
    function claim() external { move(payer, msg.sender, 1e18); }
}

contract WithConsent is Base {
    function burnFrom(address who, uint256 x) external inner {
        require(allowance[who][msg.sender] >= x);
        unchecked { allowance[who][msg.sender] -= x; }
        balanceOf[who] -= x;
    }
    function burn(address who, uint256 x) external { require(who == msg.sender); balanceOf[who] -= x; }
    function rescue(uint256 x) external inner { move(address(this), boss, x); }
}
