pragma solidity ^0.4.24;

contract Cases {
    int total;
    function f(int n) public {
        total =+ n; // want medium "+= seems meant"
        total =- n; // want medium "-= seems meant"
        total = -n;
        total=-1;
        total=++n;
        total -= n;
    }
}
