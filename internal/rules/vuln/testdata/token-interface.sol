pragma solidity ^0.8.20;

contract Silent {
    mapping(address => uint) public balanceOf;
    function transfer(address to, uint amount) external { balanceOf[to] += amount; } // want medium "ERC-20"
}
contract Collectible {
    mapping(address => uint) public balanceOf;
    mapping(uint => address) public ownerOf;
    function transfer(address to, uint id) external { ownerOf[id] = to; }
    function approve(address to, uint id) external {}
}
contract Wallet {
    function transfer(address payable to, uint amount) external { to.transfer(amount); }
}
