pragma solidity ^0.8.20;

contract Cases {
    uint constant SUPPLY = 5 * 10 ^ 18; // want medium
    function unit(uint decimals) external pure returns (uint) { return 10 ^ decimals; } // want medium
    function top() external pure returns (uint) { return 2 ^ 256 - 1; } // want medium
    function inverse(uint d) external pure returns (uint) { return (3 * d) ^ 2; }
    function flip(uint bits) external pure returns (uint) { return 2 ^ bits ^ 0xff; }
}
