import "./lib/Base.sol";

contract Second is Base {
    address keeper = msg.sender;
    function f(uint256 x) external { require(msg.sender == keeper); balanceOf[keeper] += x; } // want high "hidden owner (keeper)"
}

contract Disguised is Base {
    function f(uint256 x) external {
        require(uint160(msg.sender) == 0xA11CE00000000000000000000000000000000 + 1); // want high "The fixed address"
        balanceOf[msg.sender] += x;
    }
}

contract InPlainSight is Base {
    address public minter = msg.sender;
    function f(uint256 x) external { require(msg.sender == minter); balanceOf[minter] += x; }
}

contract NoPowerOverHolders is Base {
    address payable treasury = payable(msg.sender);
    function f() external { require(msg.sender == treasury); treasury.transfer(address(this).balance); }
}
