pragma solidity ^0.8.20;

contract Cases {
    struct Set { address[] members; mapping(address => uint) index; }
    struct Team { uint score; Set people; }
    struct Plain { uint score; }
    Team[] teams;
    mapping(uint => Plain) plain;
    function f(address member) external {
        delete teams; // want low "index"
        delete teams[0].people.index[member];
        delete plain[0];
    }
}
