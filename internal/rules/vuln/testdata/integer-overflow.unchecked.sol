pragma solidity ^0.8.20;

contract Cases {
    uint total;
    mapping(address => uint) balance;
    function callersNumber(uint amount) external {
        unchecked { total += amount; } // want medium "through amount"
    }
    function checked(uint amount) external { total += amount; }
    function counter(uint[] calldata all) external { for (uint i; i < all.length;) { total += all[i]; unchecked { ++i; } } }
    function withinSupply(address to, uint amount) external { total += amount; unchecked { balance[to] += amount; } }
    function comparedFirst(uint amount) external {
        uint held = balance[msg.sender];
        if (held < amount) revert();
        unchecked { balance[msg.sender] = held - amount; total -= amount; }
    }
    function limitedByGas(uint count) external {
        unchecked {
            uint end = total + count;
            for (uint id = total; id != end; id++) balance[msg.sender]++;
            total = end;
        }
    }
}
