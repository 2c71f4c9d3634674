pragma solidity ^0.8.20;

contract Cases {
    address boss = msg.sender;
    uint fee;
    uint moved;
    function setFee(uint next) external { require(tx.origin == boss); fee = next; } // want medium "setFee()"
    function both(uint next) external { require(tx.origin == boss && msg.sender == tx.origin); fee = next; }
    function noContracts(uint amount) external { require(tx.origin == msg.sender); moved += amount; }
    function spareDeployer(uint amount) external { if (tx.origin != boss) amount -= fee; moved += amount; }
}
