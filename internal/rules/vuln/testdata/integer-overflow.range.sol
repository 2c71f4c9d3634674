// Tools build with the newest compiler that a pragma allows, and that one checks.
pragma solidity >=0.6.0 <0.9.0;

contract Bank {
    mapping(address => uint) balance;
    function spend(uint amount) external { balance[msg.sender] -= amount; }
}
