pragma solidity ^0.4.24;

contract Renamed {
    address creator;
    function FormerName() public { creator = msg.sender; } // want high "become creator, which opens collect()"
    function collect() public { require(msg.sender == creator); creator.transfer(this.balance); }
}

contract Named {
    address creator;
    function Named() public { creator = msg.sender; }
    function collect() public { if (msg.sender != creator) throw; creator.transfer(this.balance); }
}
