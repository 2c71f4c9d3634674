// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.4.24;

/// An old raffle: its draw can be foreseen, its refunds blocked and its price overflowed.
contract Raffle {
    uint256 constant PRICE = 0.1 ether;
    address[] players;
    mapping(address => uint256) public tickets;

    function enter(uint256 count) public payable {
        require(msg.value == count * PRICE);
        players.push(msg.sender);
        tickets[msg.sender] += count;
    }

    function draw() public {
        uint256 winner = uint256(keccak256(abi.encodePacked(now, block.difficulty))) % players.length;
        players[winner].transfer(address(this).balance / 2);
    }

    function refundAll() public {
        for (uint256 i = 0; i < players.length; i++) {
            uint256 owed = tickets[players[i]] * PRICE;
            tickets[players[i]] = 0;
            players[i].transfer(owed);
        }
    }
}
