pragma solidity ^0.5.0;

contract Base {
    uint rate;
    uint spare;
    uint private secret;
    function quote(uint n) public view returns (uint) { return n * rate + secret; }
}
contract Heir is Base {
    uint rate = 5; // want medium "quote in Base"
    uint spare;
    uint private secret;
}
contract Replaces is Base {
    uint rate = 5;
    function quote(uint n) public view returns (uint) { return n * rate; }
}
