// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.0;

// The test publishes each contract as a source of its own, cut at the rules of dashes.
// ----
contract Bank {
    mapping(address => uint256) public balances;

    constructor(uint256 gift) payable {
        balances[msg.sender] = gift;
    }

    function deposit() external payable {
        balances[msg.sender] += msg.value;
    }

    function withdraw() external {
        (bool sent,) = msg.sender.call{value: balances[msg.sender]}("");
        require(sent);
        balances[msg.sender] = 0;
    }
}
// ----
contract Counter {
    uint256 public count;

    function bump() external {
        count += 1;
    }
}
// ----
contract Locker {
    address private immutable keeper = tx.origin;

    receive() external payable {}

    function release(address payable to) external {
        require(tx.origin == keeper);
        to.transfer(address(this).balance);
    }
}

contract Factory {
    function make() external {
        new Locker();
    }
}
