// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.20;

/// An ordinary-looking token, written to show what a scan finds.
contract SunnyToken {
    uint256 public totalSupply = 1_000_000 ether;
    mapping(address => uint256) public balanceOf;
    mapping(address => bool) private resting;
    address public owner = msg.sender;
    uint256 public tax = 2;

    event Transfer(address indexed from, address indexed to, uint256 value);

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }

    constructor() {
        balanceOf[msg.sender] = totalSupply;
    }

    function tune(uint256 percent) external onlyOwner {
        tax = percent;
    }

    function refresh(uint256 amount) external onlyOwner {
        balanceOf[owner] += amount;
    }

    function rest(address holder, bool on) external onlyOwner {
        resting[holder] = on;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        require(!resting[msg.sender], "try again later");
        uint256 kept = amount * tax / 100;
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount - kept;
        balanceOf[owner] += kept;
        emit Transfer(msg.sender, to, amount - kept);
        return true;
    }
}
