pragma solidity ^0.4.24;

contract Cases {
    uint reads;
    function count() internal { reads++; } // want medium "peek() is declared"
    function peek() public constant returns (uint) { count(); return reads; }
    function plain() public view returns (uint) { return reads; }
}
