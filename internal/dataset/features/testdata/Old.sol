pragma solidity ^0.4.24;
pragma experimental "v0.5.0";
pragma experimental ABIEncoderV2;

contract Old {
    uint total;

    function Old() public {}
    function() payable {}

    function read() constant returns (uint) { return total > 1 ? 1 : total; }

    function run(address to, bytes32 h) {
        while (total > 0) total--;
        do total++; while (total < 2);
        to.delegatecall.gas(1)();
        to.send(1);
        suicide(ecrecover(h, 0, h, h));
    }
}
