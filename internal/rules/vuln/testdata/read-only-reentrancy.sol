pragma solidity ^0.8.0;

contract Pool {
    uint256 shares;
    bool busy;

    function price() external view returns (uint256) { return address(this).balance * 1e18 / shares; }

    function leave(uint256 amount) external {
        require(!busy);
        busy = true;
        (bool ok, ) = msg.sender.call{value: amount}(""); // want medium "the ether balance is already updated"
        require(ok);
        shares -= amount;
        busy = false;
    }
}

contract LockedViews {
    uint256 shares;
    bool busy;

    function price() external view returns (uint256) {
        require(!busy);
        return address(this).balance * 1e18 / shares;
    }

    function leave(uint256 amount) external {
        require(!busy);
        busy = true;
        (bool ok, ) = msg.sender.call{value: amount}("");
        require(ok);
        shares -= amount;
        busy = false;
    }
}

interface Hook {
    function sending(uint256 amount) external;
}

contract HookedToken {
    mapping(address => uint256) public balanceOf;

    function transfer(address to, uint256 amount) external returns (bool) {
        Hook(msg.sender).sending(amount); // want medium "before the tokens move"
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        return true;
    }
}
